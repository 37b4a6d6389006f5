"""A position in some tokens, for the readers to move along."""

from collections.abc import Container

from msgspec.structs import replace

from sphinx_docalc.errors import InvalidInput
from sphinx_docalc.notation.text.signs import ADVICE
from sphinx_docalc.notation.text.tokens import Gap, Kind, Token, Tokens, quoted

_LONGEST_OPTION = 200


class Cursor:
    """`token` is the one at the position, and `text` is its text, which is empty at the end."""

    def __init__(self, tokens: Tokens, at: int = 0) -> None:
        last = tokens[-1] if tokens else Token(Kind.SIGN, "", 0, 0)
        # With an end marker, looking ahead needs no test.
        self.tokens = [*tokens, Token(Kind.SIGN, "", last.row, last.column + len(last.text))]
        self.at = at

    @property
    def at(self) -> int:
        return self._at

    @at.setter
    def at(self, at: int) -> None:
        self._at = at
        self.token = self.tokens[at]
        self.text = self.token.text

    def peek(self, offset: int = 1) -> Token:
        at = self._at + offset
        return self.tokens[at if at < len(self.tokens) else -1]

    def take(self) -> Token:
        taken = self.token
        if self.text:
            self._at += 1
            self.token = self.tokens[self._at]
            self.text = self.token.text
        return taken

    def skip(self, text: str) -> bool:
        return self.text == text and bool(self.take())

    def skip_word(self, words: Container[str]) -> bool:
        return self.text.lower() in words and bool(self.take())

    def splice(self, tokens: Tokens, replacing: int = 0) -> None:
        """These tokens come next."""
        self.tokens[self._at : self._at + replacing] = tokens
        self.at = self._at

    def expect(self, text: str, wanted: str = "") -> None:
        if not self.skip(text):
            raise self.unexpected(wanted or text)

    def expect_end(self, wanted: str) -> None:
        if self.text:
            raise self.unexpected(wanted)

    def unexpected(self, wanted: str) -> InvalidInput:
        token = self.token
        if token.kind is Kind.FAULT:
            return InvalidInput(token.text, token.place)
        if advice := ADVICE.get(token.text):
            return InvalidInput(f"{token.text} has no meaning here; {advice}", token.place)
        if token.kind is Kind.COMMAND:
            advice = r"if it is a macro, define it with \newcommand in this block, or in the MathJax settings"
            return InvalidInput(f"the command {token.text} is unknown; {advice}", token.place)
        found = f"found “{quoted([token])}”" if token.text else "the line ends"
        return InvalidInput(f"expected {wanted}, but {found}", token.place)

    def split_word(self, at: int) -> None:
        self.splice(self.token.split(at), replacing=1)

    def argument(self) -> list[Token]:
        """As TeX takes one: what a pair of braces holds, or else one character or command."""
        while self.text == "\n":
            self.at += 1
        if self.text == "{":
            return self.enclosed("}")
        if self.text in ("", "}"):
            raise self.unexpected("an argument in braces")
        if self.token.kind in (Kind.WORD, Kind.NUMBER) and len(self.text) > 1:
            self.split_word(1)
        return [replace(self.take(), gap=Gap.NONE)]

    def enclosed(self, closer: str) -> list[Token]:
        """What stands between this opener and its closer. Only braces nest, as in TeX."""
        opener, depth = self.take(), 0
        limit = len(self.tokens) if closer == "}" else min(len(self.tokens), self.at + _LONGEST_OPTION)
        for end in range(self.at, limit):
            text = self.tokens[end].text
            if text == closer and not depth:
                inside, self.at = self.tokens[self.at : end], end + 1
                return inside
            depth += (text == "{") - (text == "}")
        raise InvalidInput(f"this {opener.text} is never closed", opener.place)
