"""Splits a block into rows. A row may take several lines."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from sphinx_docalc.notation.text.macros import Macros
from sphinx_docalc.notation.text.signs import RELATIONS, ROW_END, WRAP
from sphinx_docalc.notation.text.tokens import DEPTH_CHANGE, Gap, Token, Tokens, outside_brackets
from sphinx_docalc.notation.text.typesetting import visible_tokens

PUNCTUATION = frozenset(".,;")
_LINE_ENDS = ("\n", WRAP, ROW_END)
# A bracket that isn't closed within so many lines is taken to be a slip.
_LONGEST_BRACKET = 30


class _Line(Struct):
    tokens: list[Token]
    # The ends of lines and rows that stand before it.
    after: list[str]

    @property
    def opened(self) -> int:
        return sum(DEPTH_CHANGE.get(token.text, 0) for token in self.tokens)


def read_rows(text: str, macros: Macros) -> list[list[Token]]:
    lines = list(_lines(visible_tokens(text, macros)))
    has_row_ends = any(ROW_END in line.after for line in lines)
    rows: list[list[Token]] = []
    joined_until = 0
    for at, line in enumerate(lines):
        if rows and (at <= joined_until or _wraps(line, has_row_ends)):
            rows[-1] += [replace(line.tokens[0], gap=max(line.tokens[0].gap, Gap.SPACE)), *line.tokens[1:]]
        else:
            rows.append(line.tokens)
        if at >= joined_until and at + 1 < len(lines):
            joined_until = _end_of_brackets(lines, at)
    return rows


def one_row(text: str, macros: Macros) -> list[Token]:
    """For a body that holds one thing."""
    return without_punctuation([token for row in read_rows(text, macros) for token in row])


def without_punctuation(tokens: Tokens) -> list[Token]:
    end = len(tokens)
    while end and tokens[end - 1].text in PUNCTUATION:
        end -= 1
    return list(tokens[:end])


def has_relation(tokens: Tokens) -> bool:
    return any(tokens[at].text in RELATIONS for at in outside_brackets(tokens))


def _lines(tokens: Tokens) -> Iterator[_Line]:
    line = _Line([], [])
    for token in tokens:
        if token.text not in _LINE_ENDS:
            line.tokens.append(token)
        elif line.tokens:
            yield line
            line = _Line([], [token.text])
        else:
            line.after.append(token.text)
    if line.tokens:
        yield line


def _wraps(line: _Line, has_row_ends: bool) -> bool:
    r"""Where `\\` ends the rows, the end of a line is only a space."""
    first = line.tokens[0].text
    if ROW_END in line.after or first in RELATIONS or first.lower() == "assume":
        return False
    return WRAP in line.after or (has_row_ends and len(line.after) == 1 and not has_relation(line.tokens))


def _end_of_brackets(lines: list[_Line], start: int) -> int:
    """The line on which the brackets that this one leaves open are closed."""
    depth = lines[start].opened
    for at in range(start + 1, min(start + _LONGEST_BRACKET, len(lines))) if depth > 0 else ():
        if lines[at].tokens[0].text in RELATIONS:
            break
        depth += lines[at].opened
        if depth <= 0:
            return at
    return start
