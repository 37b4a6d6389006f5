"""The equations and inequalities in a reason.

Maths that belongs to the step itself is refused, not left as a comment.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, pairwise, repeat

from sphinx_docalc.errors import InvalidInput
from sphinx_docalc.kernel.formula import Equation, Number
from sphinx_docalc.notation.derivations.citations import read_citation
from sphinx_docalc.notation.derivations.clauses import fills_clause, with_denial
from sphinx_docalc.notation.derivations.prose import Prose
from sphinx_docalc.notation.derivations.syntax import Citation, Relation, StatedRelation
from sphinx_docalc.notation.formulas.context import Context
from sphinx_docalc.notation.formulas.reading import formula_of
from sphinx_docalc.notation.formulas.scopes import Scope
from sphinx_docalc.notation.text.rows import has_relation
from sphinx_docalc.notation.text.signs import BETWEEN_FORMULAS, FRACTION, OPERATORS, RELATIONS
from sphinx_docalc.notation.text.tokens import (
    DEPTH_CHANGE,
    OPENERS,
    Kind,
    Token,
    Tokens,
    closer_of,
    outside_brackets,
    spelled,
)
from sphinx_docalc.notation.text.typesetting import MAX_NESTING, TOO_DEEP

_LONGEST_CITATION = 20

Found = Iterator[tuple[range, StatedRelation]]


def stated_relations(tokens: Tokens, context: Context, offset: int = 0, depth: int = 0) -> Found:
    """Each relation between probabilities or numbers, with the positions that are no longer a comment."""
    if BETWEEN_FORMULAS.isdisjoint(token.text for token in tokens) and not context.has_term(tokens):
        return
    if depth > MAX_NESTING:
        raise InvalidInput(TOO_DEEP, tokens[0].place)
    prose = Prose(tokens, context)
    for at in islice(outside_brackets(tokens), _LONGEST_CITATION):
        if _follows_citation(prose, at):
            raise _runs_on(tokens[at])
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
    """Only a plain equation leaves the comment, since not every setting can check the rest."""
    maths, context = prose.tokens[stretch.start : stretch.stop], prose.context
    relations = [RELATIONS[maths[at].text] for at in signs]
    span, denied = with_denial(prose, stretch)
    if Relation.EQUAL in relations and _is_about_probabilities(maths, context):
        pairs = _pairs(maths, signs, context)
        if denied and len(pairs) > 1:
            raise InvalidInput(
                "it is unclear which of these signs is denied; write != for it", maths[0].place
            )
        whole = stretch if {*relations} == {Relation.EQUAL} and not denied else range(0)
        yield from zip(repeat(whole), map(StatedRelation, pairs, [Relation.UNEQUAL] if denied else relations))
    elif not denied and fills_clause(prose, span):
        # A bound such as `epsilon` is a word.
        with suppress(InvalidInput):
            for sides, relation in zip(_pairs(maths, signs, context), relations, strict=True):
                # In passing, books write 81/87 = 0.93.
                rounds = (
                    relation is Relation.EQUAL and isinstance(sides.right, Number) and "." in maths[-1].text
                )
                yield range(0), StatedRelation(sides, Relation.APPROXIMATE if rounds else relation)


def _is_arithmetic(maths: Tokens) -> bool:
    """`(3.5) - (3.6) = (3.7)` is about equations."""
    texts = ["0" if token.kind is Kind.NUMBER else token.text for token in maths]
    calculates = not OPERATORS.isdisjoint(texts) or FRACTION in texts
    is_plain = {*texts} <= {*BETWEEN_FORMULAS, *DEPTH_CHANGE, FRACTION, "^", "0"}
    return calculates and is_plain and "".join(texts[-4:]) != "=(0)"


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
    if prose.text(start) in OPERATORS and has_term:
        return True
    if prose.text(start) == "=":
        return has_term or prose.is_number(start + 1)
    before = " ".join(prose.text(at).lower() for at in range(start - 4, start + 1))
    return has_term and any(each in before for each in ("which equals", "which is equal to"))


def _follows_citation(prose: Prose, sign: int) -> bool:
    """Whether a sign and a number stand straight after words that only cite: `by back-door ≈ 0.5`."""
    text, number = prose.text(sign), sign + 1 + (prose.text(sign + 1) == "-")
    if text not in BETWEEN_FORMULAS or not (prose.is_number(number) or prose.text(number) == FRACTION):
        return False
    # Not the sign of "rules 2 + 3" or "Pearl - 2009", nor that of "conditional probability > 0".
    is_whole, after_number = prose.text(number).isdecimal(), prose.is_number(sign - 1)
    is_join = (is_whole or after_number) if text == "-" else (text in "+/" and is_whole and after_number)
    if is_join or (text in (">", "!=") and prose.text(number) == "0"):
        return False
    words = spelled(prose.tokens[:sign])
    with suppress(InvalidInput):
        cited = read_citation(words, prose.context)
        return not cited.says_more and cited.citation not in (Citation(), Citation(probability=True))
    return False


def _runs_on(token: Token) -> InvalidInput:
    advice = "a reason runs to the end of its row, so go on with the formula on a new one"
    return InvalidInput(f"this maths stands in a reason, where it wouldn't be checked; {advice}", token.place)


def _pairs(maths: Tokens, signs: list[int], context: Context) -> list[Equation]:
    sides = [maths[a + 1 : b] for a, b in pairwise([-1, *signs, len(maths)])]
    if not all(sides):
        raise _runs_on(maths[signs[0]])
    scope = Scope(context)
    return [Equation(*pair) for pair in pairwise([formula_of(side, context, scope) for side in sides])]
