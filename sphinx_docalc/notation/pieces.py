"""Splits a row of a derivation into its maths and its remarks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from sphinx_docalc.notation.context import Context
from sphinx_docalc.notation.grammar import EQUATION_NUMBER
from sphinx_docalc.notation.prose import GROUNDS, OPENINGS, Prose
from sphinx_docalc.notation.rows import PUNCTUATION, has_relation, without_punctuation
from sphinx_docalc.notation.signs import OPERATORS, RELATIONS
from sphinx_docalc.notation.tokens import (
    CLOSERS,
    Gap,
    Kind,
    Tokens,
    closer_of,
    outside_brackets,
    spelled,
    text_at,
)

_LABEL = re.compile(rf"[(\[] ?(?:{EQUATION_NUMBER.pattern}|\*+|[ivx]+\)?) ?[)\]]")
_LIST_NUMBER = re.compile(r"\d+[.):]|[a-z]\)")
_LONGEST_NAME = 4


@dataclass(frozen=True)
class Maths:
    tokens: Tokens
    # It follows a comma, an arrow or the like, so it starts a new chain.
    apart: bool = False


@dataclass(frozen=True)
class Remark:
    tokens: Tokens
    # It is about the step after it.
    leads: bool = False


def split_row(row: Tokens, context: Context, *, goes_on: bool) -> Iterator[Maths | Remark]:
    """`goes_on` says that the next row starts with a relation."""
    row = _without_list_number(without_label(row))
    if not row:
        return
    prose, start = Prose(row, context), 0
    if _opens_with_words(prose):
        start = _end_of_lead(prose, context, goes_on)
        yield Remark(row[:start], leads=start < len(row) or _leads_next_row(row))
    apart = False
    while start < len(row):
        end = _end_of_maths(prose, start)
        if maths := without_label(without_punctuation(row[start:end])):
            yield Maths(maths, apart)
        start = end
        while text_at(row, start) in PUNCTUATION or text_at(row, start) == "⇒":
            start += 1
        apart = start < len(row) and not _is_reason(prose, start, after_stop=start > end)
        if start < len(row) and not apart:
            end = _end_of_reason(row, start, context)
            yield Remark(row[start:end])
            start = end


def without_label(tokens: Tokens) -> Tokens:
    """Without an equation number that is set apart at the end."""
    kept = without_punctuation(tokens)
    if not kept or kept[-1].text not in CLOSERS:
        return tokens
    for start in range(len(kept) - 3, max(len(kept) - 9, -1), -1):
        if kept[start].text in ("(", "["):
            before = text_at(kept, start - 1)
            apart = kept[start].gap >= Gap.WIDE or before in PUNCTUATION
            follows = before not in RELATIONS and before not in OPERATORS and before != "_"
            is_number = start or kept[start].gap >= Gap.COLUMN
            if apart and follows and is_number and _is_label(kept[start:]):
                return kept[:start]
            break
    return tokens


def _is_label(tokens: Tokens) -> bool:
    """`(x)` is a factor, unless it is one of the Roman numerals that no graph uses as a name."""
    text = spelled(tokens)
    return bool(_LABEL.fullmatch(text)) and text[1:-1].strip() not in ("x", "v", "i")


def _without_list_number(row: Tokens) -> Tokens:
    if (
        len(row) > 2
        and row[2].gap
        and row[0].text not in ("(", "[")
        and _LIST_NUMBER.fullmatch(spelled(row[:2]))
    ):
        return row[2:]
    if len(row) > 3 and row[3].gap >= Gap.WIDE and row[3].text not in RELATIONS and _is_label(row[:3]):
        return row[3:]
    return row


def _opens_with_words(prose: Prose) -> bool:
    row = prose.tokens
    words = next((at for at, token in enumerate(row) if token.kind is not Kind.WORD), len(row))
    is_opening = row[0].text.lower() in OPENINGS
    # `causal effect = ...` opens with a name.
    if words <= _LONGEST_NAME and text_at(row, words) == "=" and not is_opening:
        return False
    if prose.is_word(0):
        after = text_at(row, 1)
        return is_opening or (after not in ("_", "^", "^*", "'", "+", "*", "/") and not _is_arithmetic(prose))
    return prose.starts_reason(0) or (row[0].kind is Kind.WORD and prose.is_word(1) and prose.is_word(2))


def _is_arithmetic(prose: Prose) -> bool:
    """An unknown word that is multiplied or subtracted is a slip, and no remark."""
    row = prose.tokens
    if len(row) == 1:
        return not row[0].upright and row[0].gap < Gap.WIDE
    return row[1].text == "-" and bool(row[1].gap)


def _end_of_lead(prose: Prose, context: Context, goes_on: bool) -> int:
    row = prose.tokens
    starts = [
        each.start
        for each in prose.stretches()
        if each.start
        and (
            (has_relation(row[each.start : each.stop]) and _is_step(row[each.start : each.stop], context))
            or (goes_on and each.stop == len(row) and context.starts_formula(row, each.start))
        )
    ]
    grounds = [at for at in starts if row[at - 1].text.lower() in GROUNDS]
    if (
        _hangs(row)
        and (grounds or row[0].gap >= Gap.WIDE)
        and not (starts and row[starts[0]].text in RELATIONS)
    ):
        return len(row)
    return next((at for at in starts if at not in grounds), starts[0] if starts else len(row))


def _is_step(tokens: Tokens, context: Context) -> bool:
    """`X = 1` among words is a part of them."""
    return context.has_term(tokens) or tokens[0].kind is not Kind.WORD


def _hangs(row: Tokens) -> bool:
    """Whether a row of words reads as the end of the row above."""
    return not row[0].text[0].isupper() or row[0].gap >= Gap.WIDE


def _leads_next_row(row: Tokens) -> bool:
    return row[-1].text in (":", ",") or not _hangs(row)


def _end_of_maths(prose: Prose, start: int) -> int:
    row, related = prose.tokens, False
    for at in outside_brackets(row, start):
        token, before = row[at], text_at(row, at - 1)
        related |= token.text in RELATIONS
        if token.text == "⇒" or (token.text in PUNCTUATION and not _joins(row, at)):
            return at
        if at == start or before in RELATIONS or before in ("_", "^"):
            continue
        if prose.starts_reason(at) and (before not in OPERATORS or token.text.lower() in OPENINGS):
            return at
        # A second equation stands in the next column.
        finished = (before in CLOSERS and not _is_subscript(row, at - 1)) or row[at - 1].kind is Kind.NUMBER
        starts_factor = token.text not in RELATIONS and token.text not in OPERATORS
        if related and token.gap >= Gap.COLUMN and finished and starts_factor and has_relation(row[at:]):
            return at
    return len(row)


def _is_subscript(row: Tokens, closer: int) -> bool:
    opener = next((at for at in range(closer, -1, -1) if row[at].text == "{"), 0)
    return row[closer].text == "}" and text_at(row, opener - 1) == "_"


def _joins(row: Tokens, at: int) -> bool:
    """The comma of `sum_x,z`, and the dot of `P(x).P(y)`."""
    if at + 1 == len(row):
        return False
    before, after = row[at - 1], row[at + 1]
    if row[at].text == ".":
        return before.text in CLOSERS and bool(row[at].gap) == bool(after.gap) and after.text != "("
    return row[at].text == "," and before.kind is Kind.WORD and after.kind is Kind.WORD and not after.gap


def _is_reason(prose: Prose, at: int, *, after_stop: bool) -> bool:
    if after_stop and text_at(prose.tokens, at + 1) == "=":
        return False
    return prose.starts_reason(at) or (after_stop and (prose.is_word(at) or prose.starts_separation(at)))


def _end_of_reason(row: Tokens, start: int, context: Context) -> int:
    r"""A reason in brackets or in `\text` can have more of the chain after it."""
    closer = closer_of(row, start) if row[start].text in ("(", "[") else None
    for at in outside_brackets(row, start):
        token = row[at]
        after_bracket = at - 1 == closer
        if at > start and (after_bracket or (row[at - 1].upright and not token.upright)):
            goes_on = token.text in RELATIONS or token.text in OPERATORS
            goes_on |= after_bracket and context.starts_formula(row, at)
            if goes_on and (after_bracket or token.gap >= Gap.WIDE or context.has_term(row[at:])):
                return at
    return len(row)
