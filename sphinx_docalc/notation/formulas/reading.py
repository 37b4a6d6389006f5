"""From text, or from its tokens, to a formula."""

from sphinx_docalc.errors import InvalidInput, Place
from sphinx_docalc.graphs.graph import Graph
from sphinx_docalc.kernel.formula import Formula
from sphinx_docalc.notation.formulas.context import Context
from sphinx_docalc.notation.formulas.grammar import parse
from sphinx_docalc.notation.formulas.scopes import Scope
from sphinx_docalc.notation.text.macros import NO_MACROS, Macros
from sphinx_docalc.notation.text.rows import one_row
from sphinx_docalc.notation.text.tokens import Tokens, text_at
from sphinx_docalc.notation.text.typesetting import TOO_DEEP

MAX_PARTS = 3_000
_MAX_DEPTH = 90


def read_formula(text: str, graph: Graph, macros: Macros = NO_MACROS, *, in_model: bool = False) -> Formula:
    context = Context(graph, in_model=in_model)
    return formula_of(one_row(text, macros), context, Scope(context))


def formula_of(tokens: Tokens, context: Context, scope: Scope) -> Formula:
    # LaTeX uses `{}` to adjust its spacing.
    pairs = {at for at, token in enumerate(tokens) if token.text == "{" and text_at(tokens, at + 1) == "}"}
    empty = {at for at in pairs if not at or tokens[at - 1].text not in ("⁄", "}")}
    kept = (
        [each for at, each in enumerate(tokens) if at not in empty and at - 1 not in empty]
        if empty
        else tokens
    )
    formula = scope.formula(parse(kept, context))
    if context.quantities or len(tokens) > _MAX_DEPTH:
        _require_modest(formula, tokens[0].place)
    return formula


def _require_modest(formula: Formula, place: Place) -> None:
    """Names can stand for names, so a short text can be a vast formula."""
    waiting = [(formula, 0)]
    for _ in range(MAX_PARTS):
        if not waiting:
            return
        part, depth = waiting.pop()
        if depth > _MAX_DEPTH:
            raise InvalidInput(TOO_DEEP, place)
        waiting += ((each, depth + 1) for each in part.parts)
    raise InvalidInput(f"a formula may have at most {MAX_PARTS:,} parts, with its names written out", place)
