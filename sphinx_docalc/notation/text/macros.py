"""TeX macros, from the project's MathJax settings and from the block itself."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from sphinx_docalc.errors import InvalidInput
from sphinx_docalc.notation.text.cursor import Cursor
from sphinx_docalc.notation.text.tokens import Kind, Token, Tokens, spelled, tokenise

MAX_EXPANSION = 200_000
MAX_MACRO_DEPTH = 40

_DEFINERS = frozenset(
    (r"\newcommand", r"\renewcommand", r"\providecommand", r"\DeclareMathOperator", r"\def", r"\let")
)


class Macro(NamedTuple):
    body: Tokens
    arguments: int = 0
    # With a default, the first argument is optional and stands in square brackets.
    default: Tokens | None = None


Macros = tuple[tuple[str, str, int, str | None], ...]
"""Each macro's name, text, number of arguments and default. It is plain data, so it can be digested."""
NO_MACROS: Macros = ()


def from_mathjax(settings: Mapping[str, object]) -> Macros:
    """MathJax takes `"text"`, `["text", arguments]` or `["text", arguments, "default"]`."""
    found: list[tuple[str, str, int, str | None]] = []
    for name, setting in sorted(settings.items()):
        match [setting] if isinstance(setting, str) else setting:
            case [str(text)]:
                found.append((name, text, 0, None))
            case [str(text), int() | str() as count, *more] if str(count).isdecimal():
                # A list in the third place gives delimited arguments. Such a macro stays unknown.
                if all(isinstance(each, str) for each in more):
                    found.append((name, text, int(count), str(more[0]) if more else None))
    return tuple(found)


@lru_cache(maxsize=4)
def _table(macros: Macros) -> dict[str, Macro]:
    return {
        "\\" + name.lstrip("\\"): Macro(tokenise(text), count, None if default is None else tokenise(default))
        for name, text, count, default in macros
    }


def expand(tokens: Tokens, macros: Macros) -> Tokens:
    texts = {token.text for token in tokens}
    if texts.isdisjoint(_DEFINERS) and texts.isdisjoint(_table(macros)):
        return tokens
    return _Expander(macros).expand(tokens)


class _Expander:
    def __init__(self, macros: Macros) -> None:
        self._macros = dict(_table(macros))
        self._work = 0

    def expand(self, tokens: Tokens) -> list[Token]:
        cursor, result = Cursor(tokens), list[Token]()
        # Where each expansion that is still being read ends, counted from the end of the tokens.
        ends: list[int] = []
        while cursor.text:
            while ends and len(cursor.tokens) - cursor.at <= ends[-1]:
                ends.pop()
            token = cursor.take()
            if token.text in _DEFINERS:
                self._define(token, cursor)
            elif token.kind is Kind.COMMAND and token.text in self._macros:
                body = self._call(token, cursor)
                ends.append(len(cursor.tokens) - cursor.at)
                self._work += len(body) + 1
                if self._work > MAX_EXPANSION or len(ends) > MAX_MACRO_DEPTH:
                    limits = f"{MAX_MACRO_DEPTH} deep or to {MAX_EXPANSION:,} tokens"
                    raise InvalidInput(f"{token.text} never ends: macros may expand {limits}", token.place)
                # What follows may be an argument of the body's last macro, so the body is read again.
                cursor.splice(body)
            else:
                result.append(token)
        return result

    def _call(self, call: Token, cursor: Cursor) -> list[Token]:
        def here(tokens: Tokens) -> list[Token]:
            return [replace(each, row=call.row, column=call.column) for each in tokens if each.text != "\n"]

        macro, arguments = self._macros[call.text], []
        if macro.default is not None:
            arguments.append(cursor.enclosed("]") if cursor.text == "[" else here(macro.default))
        while len(arguments) < macro.arguments:
            arguments.append(cursor.argument())
        parameters = {f"#{number}": argument for number, argument in enumerate(arguments, 1)}
        body: list[Token] = []
        for token in here(macro.body):
            body += _after_gap(parameters[token.text], token) if token.text in parameters else [token]
            if len(body) > MAX_EXPANSION:
                break
        return _after_gap(body, call)

    def _define(self, definer: Token, cursor: Cursor) -> None:
        cursor.skip("*")
        name = cursor.argument()
        if [token.kind for token in name] != [Kind.COMMAND]:
            raise InvalidInput(rf"{definer.text} needs a name such as \given", definer.place)
        count, default = 0, None
        if definer.text == r"\def":
            while cursor.skip(f"#{count + 1}"):
                count += 1
            if cursor.text != "{":
                raise cursor.unexpected("the macro's text in braces")
        elif definer.text == r"\let":
            cursor.skip("=")
        elif cursor.text == "[":
            written = spelled(cursor.enclosed("]"))
            if written not in list("0123456789"):
                raise InvalidInput("a macro takes from 0 to 9 arguments", definer.place)
            count = int(written)
            default = cursor.enclosed("]") if cursor.text == "[" else None
        macro = Macro(cursor.argument(), count, default)
        if definer.text != r"\providecommand" or name[0].text not in self._macros:
            self._macros[name[0].text] = macro


def _after_gap(tokens: Tokens, replaced: Token) -> list[Token]:
    return [replace(tokens[0], gap=replaced.gap), *tokens[1:]] if tokens else []
