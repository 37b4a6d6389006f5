"""The numbers that label an equation or an item of a list, and how they are told from factors."""

import re

from sphinx_docalc.errors import InvalidInput
from sphinx_docalc.notation.names import Names
from sphinx_docalc.notation.text.cursor import Cursor
from sphinx_docalc.notation.text.rows import PUNCTUATION, without_punctuation
from sphinx_docalc.notation.text.signs import FRACTION, OPERATORS, RELATIONS
from sphinx_docalc.notation.text.tokens import CLOSERS, Gap, Kind, Token, Tokens, spelled, text_at

_LABEL = re.compile(r"(?:[1-9]\d*|[A-Z]\.\d+)(?:\.\d+)*[a-z']?|[*†]+")
_LETTERS = re.compile("[a-z]|[ivx]+")
_LONGEST_LABEL = 8
_LEADER = re.compile(r"\.{3,}|-{2,}")
_LIST_ITEM = re.compile(r"\d+[.):]|[a-z]\)")


def _is_label(tokens: Tokens, names: Names | None = None) -> bool:
    """`(3.1)` or `(*)`. With the names at hand, `(a)` and `(ii)` can be told from factors too."""
    if len(tokens) < 3 or tokens[0].text + tokens[-1].text not in ("()", "[]"):
        return False
    text = spelled(tokens[1:-1])
    return bool(_LABEL.fullmatch(text) or (names and _LETTERS.fullmatch(text) and not names.knows(text)))


def without_label(tokens: Tokens, names: Names) -> Tokens:
    """Without an equation number that is set apart at the end."""
    kept = without_punctuation(tokens)
    if not kept or kept[-1].text not in CLOSERS:
        return tokens
    starts = range(max(len(kept) - _LONGEST_LABEL, 0), len(kept))
    start = max((at for at in starts if kept[at].text in ("(", "[")), default=None)
    if start is None or not _is_label(kept[start:], names):
        return tokens
    before, gap = text_at(kept, start - 1), kept[start].gap
    if _LEADER.fullmatch(before):
        return kept[: start - 1]
    if before in RELATIONS or before in OPERATORS or before == "_":
        return tokens
    # On a row of its own, or after `(0.4)`, spaces alone don't tell it from a factor.
    after_number = text_at(kept, start - 3) == "(" and kept[start - 2].kind is Kind.NUMBER
    is_apart = before in PUNCTUATION or gap >= (Gap.COLUMN if after_number or not start else Gap.WIDE)
    return kept[:start] if is_apart else tokens


def without_list_item(row: Tokens, names: Names) -> Tokens:
    """Without the bullet, `1.`, `a)` or `(1)` that opens it."""
    if len(row) > 1 and row[0].text == "•":
        return row[1:]
    if len(row) > 2 and row[2].gap and row[0].kind <= Kind.NUMBER and _LIST_ITEM.fullmatch(spelled(row[:2])):
        return row[2:]
    if len(row) > 3 and row[3].text not in RELATIONS and _is_label(row[:3], names):
        is_apart = row[3].gap >= (Gap.WIDE if row[1].kind is Kind.NUMBER else Gap.SPACE)
        return row[3:] if is_apart else row
    return row


def require_plain_factor(cursor: Cursor) -> None:
    """The cursor is at a factor that has no sign before it. Refuses a number that may be something else."""
    if doubtful := _doubtful_number(cursor):
        advice = r"write * for a factor, or set an equation number apart, as in \quad (3)"
        raise InvalidInput(f"it is unclear whether this number is a factor; {advice}", doubtful.place)


def _doubtful_number(cursor: Cursor) -> Token | None:
    tokens, at, token = cursor.tokens, cursor.at, cursor.token

    def is_number(offset: int) -> bool:
        return cursor.peek(offset).kind is Kind.NUMBER and cursor.peek(offset - 1).text != "_"

    if token.kind is Kind.NUMBER:
        ends_row = not cursor.peek().text and (token.text.isdecimal() or token.gap >= Gap.WIDE)
        # `1 000` and `0.5 x 0.3`
        is_doubtful = ends_row or is_number(-1) or (tokens[at - 1].text == "x" and is_number(-2))
    elif token.text == FRACTION:
        # One and a half.
        is_doubtful = is_number(-1) and tokens[at - 1].text.isdecimal() and is_number(2) and is_number(5)
    elif token.text in ("(", "[") and not cursor.peek(3).text and _is_label(tokens[at : at + 3]):
        # `2(3)` and `(0.4)(2)` are products.
        is_doubtful = bool(token.gap) or any(each.kind is Kind.WORD for each in tokens[:at])
    else:
        return tokens[0] if at == 3 and token.gap and _is_label(tokens[:3]) else None
    return token if is_doubtful else None
