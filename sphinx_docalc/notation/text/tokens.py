"""Plain text, Unicode and LaTeX as one stream of tokens, each with its place."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from functools import cache

from msgspec import Struct
from msgspec.structs import replace

from sphinx_docalc.errors import InvalidInput, Place
from sphinx_docalc.notation.text.signs import A_DECIMAL, FRACTION, TYPED

MAX_CHARACTERS = 500_000
MAX_DIGITS = 60

OPENERS = {"(": ")", "[": "]", "{": "}"}
CLOSERS = frozenset(OPENERS.values())
DEPTH_CHANGE = dict.fromkeys(OPENERS, 1) | dict.fromkeys(CLOSERS, -1)


class Kind(IntEnum):
    WORD = 0
    NUMBER = 1
    SIGN = 2
    COMMAND = 3
    # Words that stand on a sign, under a brace or in a tag.
    ASIDE = 4
    # Its text says what is wrong. It spoils only the step that it is in.
    FAULT = 5


class Gap(IntEnum):
    NONE = 0
    SPACE = 1
    WIDE = 2
    COLUMN = 3
    QUAD = 4


class Token(Struct, frozen=True):
    kind: Kind
    text: str
    row: int
    column: int
    # The space before it.
    gap: Gap = Gap.NONE
    # Inside `\text{...}`.
    upright: bool = False
    aside: tuple["Token", ...] = ()

    @property
    def place(self) -> Place:
        return Place(self.row, self.column)

    def becomes(self, kind: Kind, text: str) -> "Token":
        return Token(kind, text, self.row, self.column, self.gap, self.upright)

    def split(self, at: int) -> tuple["Token", "Token"]:
        rest = self.text[at:]
        kind = Kind.NUMBER if rest.isdecimal() else self.kind
        first = self.becomes(Kind.SIGN, ".") if self.text[:at] == "." else replace(self, text=self.text[:at])
        return first, Token(kind, rest, self.row, self.column + at)


Tokens = Sequence[Token]

_LOWERED, _RAISED = "₀-₉ₐ-ₜᵢ-ᵥⱼ", "⁰¹²³⁴-⁹⁻"
_FRACTIONS = "¼-¾⅐-⅟"
_LETTER = rf"[^\W\d_Σ{_LOWERED}{_RAISED}{_FRACTIONS}]"
_ABBREVIATION = r"i\.e\.|e\.g\.|[Qq]\.[Ee]\.[Dd]\b"
_SPACE = r"(?:[^\S\n]|[\u200b\u2060\u2061\ufeff])"
_AFTER_COMMANDS = rf"""
    | (?P<word>{_ABBREVIATION}|{_LETTER}(?:{_LETTER}|[0-9\u0300-\u036f])*(?:(?<=\wn)['’]t\b)?)
    | (?P<comment>\#(?=\s|\Z)[^\n]*|(?<![0-9])%[^\n]*)
    | (?P<fraction>[{_FRACTIONS}])
    | (?P<number>[0-9]+(?:\.[0-9]+)?|(?<![\w)\].])\.[0-9]+)
    | (?P<script>[{_LOWERED}]+|[{_RAISED}]+)
    | (?P<price>(?<=\w\ )\$(?=[0-9])(?![^$\n]*[^\s$]\$(?![0-9])))
    | (?P<sign>_\|\|?_|\|\||=/=|<-{{1,3}}>|-{{1,3}}>|<-{{1,3}}(?![-0-9.])
        |[<>!:=]=|=>|//|-{{2,80}}(?=\s)|\#[0-9]|\.{{3,}}|[\s\S])"""
_COMMAND_TOKEN = r"\\(?P<command>[a-zA-Z]+|[^\n]|)"
# Text that was copied out of JSON or a program has every backslash twice.
_DOUBLED_COMMAND_TOKEN = r"\\\\?(?P<command>[a-zA-Z]+|\\\\|[^\n]|)"
_DOUBLED_COMMAND = re.compile(r"(?<!\\)\\\\(?!assume|sum)[a-z]{3,}")
_SINGLE_COMMAND = re.compile(r"(?<!\\)(?:\\\\)*\\[a-zA-Z]")


_USUAL_GAPS = {"": Gap.NONE, " ": Gap.SPACE}


@cache
def _scanner(command: str) -> re.Pattern[str]:
    """A match is the space before a token, and the token. The commonest are tried first."""
    commonest = r"(?P<plain>[(){},])|(?P<letter>[a-zA-Z](?=[(){}, _]))"
    return re.compile(rf"({_SPACE}*+)(?:{commonest}|{command}{_AFTER_COMMANDS}|\Z)", re.VERBOSE)


def tokenise(text: str) -> list[Token]:
    if len(text) > MAX_CHARACTERS:
        raise InvalidInput(f"a block may have at most {MAX_CHARACTERS:,} characters; split it", Place(0))
    doubled = "\\\\" in text and (
        _DOUBLED_COMMAND.search(text) or ("\\\\sum" in text and not _SINGLE_COMMAND.search(text))
    )
    tokens: list[Token] = []
    row = row_start = 0
    for match in _scanner(_DOUBLED_COMMAND_TOKEN if doubled else _COMMAND_TOKEN).finditer(text):
        group, space = match.lastgroup, match[1]
        if group is None or group == "comment":
            continue
        if (gap := _USUAL_GAPS.get(space)) is None:
            gap = Gap.WIDE if len(space) > 1 or space == "\t" else Gap.SPACE
        column, written = match.end(1) - row_start, match[group]
        if group == "plain" or (group == "sign" and written != "%"):
            tokens.append(Token(Kind.SIGN, written, row, column, gap))
            if written == "\n":
                row, row_start = row + 1, match.end()
        elif group == "letter":
            tokens.append(Token(Kind.WORD, written, row, column, gap))
        elif group == "word":
            word = written if written.isascii() else plain_letters(written).replace("’", "'")
            tokens.append(Token(Kind.WORD, word, row, column, gap))
        elif group == "command":
            # Markdown often leaves only one of the two backslashes at the end of a row.
            command = "\\" + (written.replace("\\\\", "\\") or "\\")
            tokens.append(Token(Kind.COMMAND, command, row, column, gap))
        else:
            tokens += _rarer(group, Token(Kind.SIGN, written, row, column, gap))
    return tokens


def plain_letters(name: str) -> str:
    """As a formula has it, where `ℓ` is `l` and a bold `𝐙` is `Z`. A raised digit is no letter."""
    return re.sub(f"[^{_RAISED}]+", lambda run: unicodedata.normalize("NFKC", run[0]), name)


def _rarer(group: str, token: Token) -> Iterator[Token]:
    if group == "price":
        yield token.becomes(Kind.COMMAND, r"\$")
    elif group == "fraction":
        # The same tokens as for `\frac`, so that `1 ½` is as doubtful as `1 \frac12`.
        above, _, below = unicodedata.normalize("NFKC", token.text).partition("\N{FRACTION SLASH}")
        yield replace(token, text=FRACTION)
        yield from (
            replace(each, row=token.row, column=token.column) for each in tokenise(f"({above})({below})")
        )
    elif group == "script":
        yield replace(token, text="_" if re.match(f"[{_LOWERED}]", token.text) else "^")
        for each in tokenise("{" + unicodedata.normalize("NFKC", token.text) + "}"):
            yield replace(each, row=token.row, column=token.column)
    elif token.text == "%":
        advice = f"{A_DECIMAL}, or put a space before a comment"
        yield token.becomes(Kind.FAULT, f"% straight after a digit is unclear; {advice}")
    elif len(token.text) > MAX_DIGITS:
        yield token.becomes(Kind.FAULT, f"a number may have at most {MAX_DIGITS} digits")
    else:
        yield replace(token, kind=Kind.NUMBER)


def spelled(tokens: Iterable[Token]) -> str:
    """The tokens as plain text."""
    shown = (token for token in tokens if token.kind < Kind.ASIDE)
    return "".join(" " * bool(token.gap) + token.text.lstrip("\\") for token in shown).strip()


def quoted(tokens: Iterable[Token]) -> str:
    """The tokens much as they were typed, to show what couldn't be read."""
    shown = (token for token in tokens if token.kind < Kind.ASIDE)
    return "".join(" " * bool(token.gap) + TYPED.get(token.text, token.text) for token in shown).strip()


def closer_of(tokens: Tokens, opener: int) -> int | None:
    depth = 0
    for at in range(opener, len(tokens)):
        depth += DEPTH_CHANGE.get(tokens[at].text, 0)
        if not depth:
            return at
    return None


def outside_brackets(tokens: Tokens, start: int = 0) -> Iterator[int]:
    """The positions at depth 0. An outermost bracket counts once, where it opens."""
    depth = 0
    for at in range(start, len(tokens)):
        if not depth:
            yield at
        if (text := tokens[at].text) in DEPTH_CHANGE:
            depth = max(0, depth + DEPTH_CHANGE[text])


def text_at(tokens: Tokens, at: int) -> str:
    return tokens[at].text if 0 <= at < len(tokens) else ""
