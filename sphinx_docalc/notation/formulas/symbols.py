r"""One written symbol, such as `x`, `\tilde x_1'` or `\text{age}`."""

import re
import unicodedata

from msgspec import Struct
from msgspec.structs import replace

from sphinx_docalc.errors import InvalidInput, Place
from sphinx_docalc.notation.names import Names
from sphinx_docalc.notation.text.cursor import Cursor
from sphinx_docalc.notation.text.signs import HAT, OVER, TILDE, UNDER
from sphinx_docalc.notation.text.tokens import Kind, Tokens, closer_of

ACCENTS = (HAT, TILDE, OVER, UNDER)
_COMBINING = {**{accent: accent for accent in ACCENTS}, "\u0304": OVER, "\u0331": UNDER}


class Written(Struct, frozen=True):
    """`meaning` is the node or set that the name stands for, if it stands for one."""

    name: str
    meaning: str | None
    place: Place
    # What tells it from other values of its variable: a tilde, a number, primes and stars.
    mark: str = ""
    accent: str = ""

    @property
    def key(self) -> tuple[str, str]:
        """The same for `x` and `X`."""
        return self.meaning or f"={self.name}", self.mark

    @property
    def is_variable(self) -> bool:
        """Whether it is spelt as the variable and not as a value: `Z_1` for Z1, but not `z_1`."""
        return bool(
            self.meaning and (self.name == self.meaning or self.name[0].isupper() or self.meaning.islower())
        )


def starts_symbol(cursor: Cursor) -> bool:
    return cursor.token.kind is Kind.WORD or cursor.text in ACCENTS


def read_symbol(cursor: Cursor, names: Names, *, bare_star: bool = True) -> Written:
    """Among factors, `x*` is no starred x, so there `bare_star` is off."""
    place, accent, primes = cursor.token.place, "", ""
    if cursor.text in ACCENTS:
        accent = cursor.take().text
        cursor.expect("{", "a name under the accent")
        name, primes = _name(cursor, "", bare_star)
        cursor.expect("}", "one name under the accent")
        name, more = _name(cursor, name, bare_star)
        primes += more
    else:
        name, primes = _name(cursor, "", bare_star)
    meaning, number = names.find(name), ""
    if meaning is None and not name.isascii() and not accent:
        name, accent = _without_accent(name)
        meaning = names.find(name)
    if meaning is None and (numbered := names.find_numbered(name)):
        name, meaning, number = numbered[0], names.find(numbered[0]), f"_{numbered[1]}"
    tilde = accent == TILDE
    return Written(name, meaning, place, "~" * tilde + number + primes, "" if tilde else accent)


def read_run(cursor: Cursor, names: Names, *, bare_star: bool = True) -> list[Written]:
    """One symbol, or several that were written without a gap."""
    start, word = cursor.at, cursor.text
    symbol = read_symbol(cursor, names, bare_star=bare_star)
    if symbol.meaning or not (run := names.find_run(symbol.name)):
        return [symbol]
    tilde = "~" * symbol.mark.startswith("~")
    if (symbol.accent or tilde) and word not in ACCENTS:
        # In `x̂z` the accent is on one letter, so each name is read by itself.
        if not (head := re.match(rf"(?:\w[\u0300-\u036f]*+){{{len(run[0])}}}(?=\w)", word)):
            return [symbol]
        cursor.at = start
        cursor.split_word(head.end())
        return [read_symbol(cursor, names), *read_run(cursor, names, bare_star=bare_star)]
    first = (replace(symbol, name=name, meaning=names.find(name), mark=tilde) for name in run[:-1])
    return [*first, replace(symbol, name=run[-1], meaning=names.find(run[-1]))]


def _name(cursor: Cursor, name: str, bare_star: bool) -> tuple[str, str]:
    """A word with its subscripts, and its primes, which may stand before or after those."""
    if not name:
        if cursor.token.kind is not Kind.WORD:
            raise cursor.unexpected("the name of a variable")
        name = cursor.take().text
    primes = ""
    while True:
        text = cursor.text
        if text in ("'", "^*") or (text == "*" and bare_star and not cursor.token.gap):
            primes += cursor.take().text[-1]
        elif text == "_" and (subscript := _subscript(cursor.tokens, cursor.at + 1)):
            name += "_" + subscript[0]
            cursor.at = subscript[1]
        else:
            return name, primes


def _subscript(tokens: Tokens, start: int) -> tuple[str, int] | None:
    """Its text and its end. One with `=` or a prime in it is a counterfactual's world."""
    if tokens[start].kind <= Kind.NUMBER:
        return tokens[start].text, start + 1
    end = closer_of(tokens, start) if tokens[start].text == "{" else None
    if end and all(token.kind <= Kind.NUMBER or token.text in "+-" for token in tokens[start + 1 : end]):
        return "".join(token.text for token in tokens[start + 1 : end]), end + 1
    return None


def _without_accent(name: str) -> tuple[str, str]:
    letters = unicodedata.normalize("NFD", name)
    accent = next((_COMBINING[each] for each in letters if each in _COMBINING), "")
    kept = "".join(each for each in letters if _COMBINING.get(each) != accent)
    return unicodedata.normalize("NFC", kept), accent


def assigned_mark(symbol: Written, names: Names) -> str:
    """What tells the `k` of `X = k` from the other values of X."""
    return f"={names.value_name(symbol.meaning) if symbol.meaning else symbol.name}"


def require_meaning(symbol: Written, names: Names) -> str:
    if symbol.meaning is None:
        raise names.unknown(symbol.name, symbol.place)
    return symbol.meaning


def misplaced_accent(symbol: Written) -> InvalidInput:
    if symbol.accent == HAT:
        return InvalidInput("a hat marks an action, so it belongs after the | of a probability", symbol.place)
    advice = f"write {symbol.name}' for another value, or name the value, as in {symbol.meaning or 'X'} = 0"
    return InvalidInput(f"a bar on {symbol.name} has no meaning here; {advice}", symbol.place)
