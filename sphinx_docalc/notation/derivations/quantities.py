"""The name that a chain may open with, as in `ATE = ...`. A slip in a formula must never pass for one."""

import re

from sphinx_docalc.notation.derivations.citations import is_citation
from sphinx_docalc.notation.formulas.context import LONGEST_NAME, Context
from sphinx_docalc.notation.text.signs import STATISTICS
from sphinx_docalc.notation.text.tokens import Tokens, spelled

_QUANTITY = re.compile(
    r"(?P<name>[^\W\d_][^\W_]*(?:[ -][^\W_]+){0,3}(?:_(?:[^\W_]+|\{[\w, =>'-]+\}))*)(?:'|\^\*)*"
    r"(?P<arguments> ?[(\[][\w, =>'^*-]+[)\]])?"
)


def is_new_name(tokens: Tokens, context: Context) -> bool:
    found = _QUANTITY.fullmatch(spelled(tokens)) if len(tokens) <= LONGEST_NAME else None
    if not found or context.starts_formula(tokens, 0) or context.has_term(tokens[1:]):
        return False
    name, known = found["name"], context.quantity_at(tokens, 0)
    # `ATE` again, `ATE-x` or `beta x`.
    rest = range(len(known or ()), len(tokens))
    has_factors = all(context.names.knows(tokens[at].text) or context.quantity_at(tokens, at) for at in rest)
    is_known = known is not None and (has_factors or "-" in name)
    is_variable = context.names.knows(name) or context.names.knows(tokens[0].text)
    # `f(y)` and `Var(Y)` have a meaning of their own, so an equation about them is no definition.
    is_function = found["arguments"] and (name in ("f", "p", "q") or name.lower() in STATISTICS)
    return not (is_known or is_variable or is_function or is_citation(name))
