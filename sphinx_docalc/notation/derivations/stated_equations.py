"""The equations in a reason. Maths that belongs to the step itself is refused, not left as a comment."""

from collections.abc import Iterator
from itertools import pairwise

from sphinx_docalc.errors import InvalidInput
from sphinx_docalc.kernel.formula import Equation
from sphinx_docalc.notation.derivations.prose import Prose
from sphinx_docalc.notation.formulas.context import Context
from sphinx_docalc.notation.formulas.reading import formula_of
from sphinx_docalc.notation.formulas.scopes import Scope
from sphinx_docalc.notation.text.rows import has_relation
from sphinx_docalc.notation.text.signs import OPERATORS, RELATIONS
from sphinx_docalc.notation.text.tokens import OPENERS, Token, Tokens, closer_of, outside_brackets
from sphinx_docalc.notation.text.typesetting import MAX_NESTING, TOO_DEEP

Found = Iterator[tuple[range, Equation]]


def stated_equations(tokens: Tokens, context: Context, offset: int = 0, depth: int = 0) -> Found:
    """Each equation that has a probability in it, with the positions that it takes."""
    if not any(token.text in RELATIONS for token in tokens) and not context.has_term(tokens):
        return
    if depth > MAX_NESTING:
        raise InvalidInput(TOO_DEEP, tokens[0].place)
    prose = Prose(tokens, context)
    for stretch in prose.stretches():
        maths = tokens[stretch.start : stretch.stop]
        if _goes_on_with_step(prose, stretch):
            raise _runs_on(maths[0])
        signs = [at for at in outside_brackets(maths) if maths[at].text in RELATIONS]
        if any(maths[at].text == "=" for at in signs) and _is_about_probabilities(maths, context):
            span = range(offset + stretch.start, offset + stretch.stop)
            yield from ((span, equation) for equation in _chain(maths, signs, context))
    for at in outside_brackets(tokens):
        if tokens[at].text in OPENERS:
            inside = tokens[at + 1 : closer_of(tokens, at)]
            if prose.is_remark(at) or (has_relation(inside) and not _has_bar(inside)):
                yield from stated_equations(inside, context, offset + at + 1, depth + 1)


def _has_bar(tokens: Tokens) -> bool:
    return any(tokens[at].text == "|" for at in outside_brackets(tokens))


def _is_about_probabilities(maths: Tokens, context: Context) -> bool:
    """`f(y | x) = f(y)` is too, though it will be refused. The bar of a separation stands in the open."""
    if context.has_term(maths):
        return True
    calls = (at + 1 for at in outside_brackets(maths) if maths[at].text.isalpha() and at + 1 < len(maths))
    return any(maths[at].text in OPENERS and _has_bar(maths[at + 1 : closer_of(maths, at)]) for at in calls)


def _goes_on_with_step(prose: Prose, stretch: range) -> bool:
    """`by rule 3 + P(y)`, `by rule 3 = 1` or `which equals P(y)`."""
    start = stretch.start
    has_term = prose.context.has_term(prose.tokens[start : stretch.stop])
    if prose.text(start) in OPERATORS:
        return has_term
    if prose.text(start) == "=":
        return has_term or prose.is_number(start + 1)
    before = " ".join(prose.text(at).lower() for at in range(start - 4, start + 1))
    return has_term and any(each in before for each in ("which equals", "which is equal to"))


def _runs_on(token: Token) -> InvalidInput:
    advice = "a reason runs to the end of its row, so go on with the formula on a new one"
    return InvalidInput(f"this maths stands in a reason, where it wouldn't be checked; {advice}", token.place)


def _chain(maths: Tokens, signs: list[int], context: Context) -> Iterator[Equation]:
    sides = [maths[a + 1 : b] for a, b in pairwise([-1, *signs, len(maths)])]
    if not all(sides):
        raise _runs_on(maths[signs[0]])
    if other := next((maths[at] for at in signs if maths[at].text != "="), None):
        raise InvalidInput(
            f"a reason can state an equation, but not one with {other.text} in it", other.place
        )
    scope = Scope(context)
    formulas = [formula_of(side, context, scope) for side in sides]
    return (Equation(*pair) for pair in pairwise(formulas))
