"""Splits a row of a derivation into its maths and its remarks."""

from collections.abc import Iterator

from msgspec import Struct

from sphinx_docalc.notation.derivations.leads import end_of_lead, hangs
from sphinx_docalc.notation.derivations.numbering import without_label, without_list_item
from sphinx_docalc.notation.derivations.prose import Prose
from sphinx_docalc.notation.formulas.context import Context
from sphinx_docalc.notation.text.rows import PUNCTUATION, without_punctuation
from sphinx_docalc.notation.text.signs import IMPLIES, OPERATORS, RELATIONS
from sphinx_docalc.notation.text.tokens import (
    CLOSERS,
    OPENERS,
    Gap,
    Kind,
    Tokens,
    closer_of,
    outside_brackets,
)


class Maths(Struct, frozen=True):
    tokens: Tokens
    # It follows a comma or the like, or stands in a column of its own, so it starts a new chain.
    apart: bool = False
    # It follows ⇒.
    implied: bool = False


class Remark(Struct, frozen=True):
    tokens: Tokens
    # It is about the step after it.
    leads: bool = False


def split_row(row: Tokens, context: Context, *, goes_on: bool) -> Iterator[Maths | Remark]:
    """`goes_on` says that the next row starts with a relation."""
    row = without_list_item(without_label(row, context.names), context.names)
    if not row:
        return
    prose = Prose(row, context)
    if start := end_of_lead(prose, goes_on=goes_on):
        yield Remark(row[:start], leads=start < len(row) or row[-1].text in (":", ",") or not hangs(row))
    apart = False
    while start < len(row):
        end = _end_of_maths(prose, start)
        if maths := without_label(without_punctuation(row[start:end]), context.names):
            yield Maths(maths, apart, implied=prose.text(start - 1) == IMPLIES)
        start = end
        while prose.text(start) in PUNCTUATION or prose.text(start) == IMPLIES:
            start += 1
        apart = start < len(row) and not _is_reason(prose, start, after_stop=start > end)
        if start < len(row) and not apart:
            end = _end_of_reason(prose, start)
            yield Remark(row[start:end])
            start = end


def _end_of_maths(prose: Prose, start: int) -> int:
    row, related = prose.tokens, False
    for at in outside_brackets(row, start):
        text = row[at].text
        related |= text in RELATIONS
        if text == IMPLIES or (text in PUNCTUATION and not _joins(row, at)):
            return at
        if at > start and (_interrupts(prose, at) or (related and _starts_second_equation(prose, at))):
            return at
    return len(row)


def _joins(row: Tokens, at: int) -> bool:
    """The comma of `sum_x,z`, and the dot of `P(x).P(y)`."""
    if at + 1 == len(row):
        return False
    before, after = row[at - 1], row[at + 1]
    if row[at].text == ".":
        return before.text in CLOSERS and bool(row[at].gap) == bool(after.gap) and after.text != "("
    return row[at].text == "," and before.kind is Kind.WORD and after.kind is Kind.WORD and not after.gap


def _interrupts(prose: Prose, at: int) -> bool:
    """Whether a reason starts here. Where a sign calls for maths, it must be plain that one does."""
    before = prose.text(at - 1)
    if before in RELATIONS:
        return prose.is_remark(at)
    return (
        before not in ("_", "^")
        and (before not in OPERATORS or prose.is_opening(at))
        and prose.starts_reason(at)
    )


def _starts_second_equation(prose: Prose, at: int) -> bool:
    """In the next column, after a formula that is complete."""
    token, before = prose.tokens[at], prose.text(at - 1)
    if token.gap < Gap.COLUMN or token.text in RELATIONS or token.text in OPERATORS:
        return False
    is_complete = prose.is_number(at - 1) or (before in CLOSERS and not _ends_subscript(prose, at - 1))
    return is_complete and at < prose.last_relation


def _ends_subscript(prose: Prose, closer: int) -> bool:
    if prose.text(closer) != "}":
        return False
    opener = next((at for at in reversed(range(closer)) if prose.text(at) in ("{", "}")), 0)
    return prose.text(opener - 1) == "_"


def _is_reason(prose: Prose, at: int, *, after_stop: bool) -> bool:
    if not after_stop:
        return prose.starts_reason(at)
    starts_words = prose.is_word(at) or prose.starts_reason(at) or prose.starts_separation(at)
    return starts_words and prose.text(at + 1) != "="


def _end_of_reason(prose: Prose, start: int) -> int:
    r"""A reason takes the rest of the row, unless the chain goes on after its bracket or its `\text`."""
    row = prose.tokens
    closer = closer_of(row, start) if row[start].text in OPENERS else None
    if closer and _resumes_after_bracket(prose, closer + 1):
        return closer + 1
    return next(
        (at for at in outside_brackets(row, start) if at > start and _resumes_after_text(prose, at)), len(row)
    )


def _resumes_after_bracket(prose: Prose, at: int) -> bool:
    text = prose.text(at)
    if not text or text in PUNCTUATION or text == "_":
        return False
    return not (prose.is_word(at) or prose.starts_reason(at) or prose.starts_separation(at))


def _resumes_after_text(prose: Prose, at: int) -> bool:
    token = prose.tokens[at]
    if token.upright or not prose.tokens[at - 1].upright:
        return False
    if token.text in RELATIONS or token.text in OPERATORS:
        return token.gap >= Gap.WIDE or at < prose.last_term
    # A row that has wrapped goes on in a column of its own.
    is_wrapped = token.gap >= Gap.COLUMN and token.row > prose.tokens[at - 1].row
    return is_wrapped and prose.starts_formula(at)
