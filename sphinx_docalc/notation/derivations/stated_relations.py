"""The equations and inequalities in a reason.

Maths that belongs to the step itself is refused, not left as a comment.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise, repeat

from sphinx_docalc.errors import InvalidInput
from sphinx_docalc.kernel.formula import Equation
from sphinx_docalc.notation.derivations.denials import is_supposed, with_denial
from sphinx_docalc.notation.derivations.prose import GROUNDS, Prose
from sphinx_docalc.notation.derivations.syntax import Relation, StatedRelation
from sphinx_docalc.notation.formulas.context import Context
from sphinx_docalc.notation.formulas.reading import formula_of
from sphinx_docalc.notation.formulas.scopes import Scope
from sphinx_docalc.notation.text.rows import has_relation
from sphinx_docalc.notation.text.signs import FRACTION, OPERATORS, RELATIONS
from sphinx_docalc.notation.text.tokens import (
    DEPTH_CHANGE,
    OPENERS,
    Kind,
    Token,
    Tokens,
    closer_of,
    outside_brackets,
)
from sphinx_docalc.notation.text.typesetting import MAX_NESTING, TOO_DEEP

_SIGNS = OPERATORS.union(RELATIONS)
_NAMING = (*GROUNDS, ":", "with", "for", "at", "assuming", "so")

Found = Iterator[tuple[range, StatedRelation]]


def stated_relations(tokens: Tokens, context: Context, offset: int = 0, depth: int = 0) -> Found:
    """Each relation between probabilities or numbers, with the positions that are no longer a comment."""
    if _SIGNS.isdisjoint(token.text for token in tokens) and not context.has_term(tokens):
        return
    if depth > MAX_NESTING:
        raise InvalidInput(TOO_DEEP, tokens[0].place)
    prose = Prose(tokens, context)
    for stretch in prose.stretches():
        maths = tokens[stretch.start : stretch.stop]
        if _goes_on_with_step(prose, stretch):
            raise _runs_on(maths[0])
        signs = [at for at in outside_brackets(maths) if maths[at].text in RELATIONS]
        if signs and (_is_about_probabilities(maths, context) or _is_arithmetic(maths)):
            for span, stated in _stated(prose, stretch, signs):
                yield range(offset + span.start, offset + span.stop), stated
    for at in outside_brackets(tokens):
        if tokens[at].text in OPENERS:
            inside = tokens[at + 1 : closer_of(tokens, at)]
            if prose.is_remark(at) or (has_relation(inside) and not _has_bar(inside)):
                yield from stated_relations(inside, context, offset + at + 1, depth + 1)


def _stated(prose: Prose, stretch: range, signs: list[int]) -> Found:
    """An inequality stays in the comment too, since only some settings can check one."""
    maths = prose.tokens[stretch.start : stretch.stop]
    relations = [RELATIONS[maths[at].text] for at in signs]
    span, denied = with_denial(prose, stretch)
    if relations == [Relation.EQUAL] and denied:
        yield range(0), StatedRelation(_pairs(maths, signs, prose.context)[0], Relation.UNEQUAL)
    elif denied:
        advice = "write the opposite relation in its place"
        raise InvalidInput(f"it is unclear what these words deny; {advice}", prose.tokens[span.start].place)
    elif Relation.EQUAL in relations:
        whole = stretch if {*relations} == {Relation.EQUAL} else range(0)
        for stated in map(StatedRelation, _pairs(maths, signs, prose.context), relations):
            if stated.relation is Relation.EQUAL or not is_supposed(prose, stretch.start):
                yield whole, stated
    elif not is_supposed(prose, stretch.start):
        # A bound such as `epsilon` is a word.
        with suppress(InvalidInput):
            yield from zip(
                repeat(range(0)), map(StatedRelation, _pairs(maths, signs, prose.context), relations)
            )


def _is_arithmetic(maths: Tokens) -> bool:
    signs = (*_SIGNS, *DEPTH_CHANGE, FRACTION, "^")
    is_whole = maths[0].text not in RELATIONS and maths[-1].text not in RELATIONS
    return is_whole and all(token.kind is Kind.NUMBER or token.text in signs for token in maths)


def _has_bar(tokens: Tokens) -> bool:
    return any(tokens[at].text == "|" for at in outside_brackets(tokens))


def _is_about_probabilities(maths: Tokens, context: Context) -> bool:
    """`f(y | x) = f(y)` is too, though it will be refused. The bar of a separation stands in the open."""
    if context.has_term(maths):
        return True
    calls = (at + 1 for at in outside_brackets(maths) if maths[at].text.isalpha() and at + 1 < len(maths))
    return any(maths[at].text in OPENERS and _has_bar(maths[at + 1 : closer_of(maths, at)]) for at in calls)


def _goes_on_with_step(prose: Prose, stretch: range) -> bool:
    """`by rule 3 + P(y)`, `by rule 3 = 1`, `by symmetry ≈ 0.5` or `which equals P(y)`."""
    start = stretch.start
    has_term = prose.context.has_term(prose.tokens[start : stretch.stop])
    sign = start + _ends_citation(prose, start)
    number = sign + 1 + (prose.text(sign + 1) == "-")
    has_number = prose.is_number(number) or prose.text(number) == FRACTION
    if prose.text(sign) in RELATIONS:
        return has_term or has_number
    if prose.text(sign) in OPERATORS:
        # Not the sign in "step-1", "rules 2 + 3" or "rule 2 - 3 times".
        is_apart = prose.tokens[sign].gap > 0 and not prose.is_number(sign - 1)
        ends_row = sign > 0 and has_number and stretch.stop == len(prose.tokens)
        return (has_term and sign == start) or (ends_row and (is_apart or prose.text(sign) == "*"))
    before = " ".join(prose.text(at).lower() for at in range(start - 4, start + 1))
    return has_term and any(each in before for each in ("which equals", "which is equal to"))


def _ends_citation(prose: Prose, at: int) -> bool:
    """Whether this word before a sign is prose. After "since" or the like, it may name a quantity."""
    token, context = prose.tokens[at], prose.context
    is_known = context.names.knows(token.text) or context.is_term(prose.tokens, at)
    is_word = at > 0 and token.kind is Kind.WORD and len(token.text) > 1 and not is_known
    return is_word and not any(prose.text(each).lower() in _NAMING for each in range(at))


def _runs_on(token: Token) -> InvalidInput:
    advice = "a reason runs to the end of its row, so go on with the formula on a new one"
    return InvalidInput(f"this maths stands in a reason, where it wouldn't be checked; {advice}", token.place)


def _pairs(maths: Tokens, signs: list[int], context: Context) -> list[Equation]:
    sides = [maths[a + 1 : b] for a, b in pairwise([-1, *signs, len(maths)])]
    if not all(sides):
        raise _runs_on(maths[signs[0]])
    scope = Scope(context)
    return [Equation(*pair) for pair in pairwise([formula_of(side, context, scope) for side in sides])]
