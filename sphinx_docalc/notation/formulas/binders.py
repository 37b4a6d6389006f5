"""What stands under a sum, an integral, an expectation or a P, and after an integral's d."""

from msgspec.structs import replace

from sphinx_docalc.errors import InvalidInput
from sphinx_docalc.notation.formulas.context import PROBABILITY, Context
from sphinx_docalc.notation.formulas.events import EventReader
from sphinx_docalc.notation.formulas.symbols import (
    Written,
    misplaced_accent,
    read_run,
    read_symbol,
    starts_symbol,
)
from sphinx_docalc.notation.formulas.tree import Entry, Given, entries_set
from sphinx_docalc.notation.text.cursor import Cursor
from sphinx_docalc.notation.text.signs import SUM
from sphinx_docalc.notation.text.tokens import DEPTH_CHANGE, OPENERS, Kind, Token, spelled

# Words that books use for all the values of a variable.
_DOMAINS = frozenset(("dom", "val", "values", "range", "supp", "d", "ω"))


def _no_limits(token: Token) -> InvalidInput:
    advice = "it runs over every value, so write sum_z or ∫ ... dz, and declare the values in the graph"
    return InvalidInput(f"limits on a sum or integral have no meaning here; {advice}", token.place)


class BinderReader:
    def __init__(self, cursor: Cursor, context: Context, events: EventReader) -> None:
        self._cursor, self._context, self._events = cursor, context, events
        self._names = context.names

    def of_sum(self, sign: Token) -> tuple[Entry, ...]:
        cursor = self._cursor
        # `Σz` needs no underscore.
        bare = sign.text == SUM and not self._context.starts_formula(cursor.tokens, cursor.at)
        if not cursor.skip("_") and not (bare and starts_symbol(cursor)):
            if cursor.text == "^":
                raise _no_limits(sign)
            raise InvalidInput("a sum needs its variable, as in sum_z", sign.place)
        return self._bound(sign)

    def of_integral(self, sign: Token) -> tuple[Entry, ...]:
        if self._cursor.text == "^":
            raise _no_limits(sign)
        return self._bound(sign) if self._cursor.skip("_") else ()

    def of_probability(self) -> tuple[Entry, ...]:
        cursor = self._cursor
        place, braced = cursor.token.place, cursor.skip("{")
        entries = entries_set(self._events.given()) if braced else tuple(map(Entry, self._symbols()))
        if (braced and cursor.text == "|") or not all(entry.subject.meaning for entry in entries):
            advice = "drop it, or write what is set as P(y | do(x))"
            raise InvalidInput(f"a subscript on P lists the variables that are set; {advice}", place)
        if braced:
            cursor.expect("}", "a comma or }")
        return self._events.factual(entries)

    def of_expectation(self) -> tuple[tuple[Entry, ...], Given]:
        """`E_z`, `E_{z | x}`, `E_{P(z | x)}` or `E_{z ~ P(z | x)}`."""
        cursor, events = self._cursor, self._events
        place = cursor.token.place
        if not cursor.skip("{"):
            return tuple(map(Entry, self._symbols())), ()
        named = () if self._at_probability() else events.entries()
        cursor.skip("~")
        over, closer = named, None
        if self._at_probability():
            cursor.take()
            closer, over = OPENERS[cursor.take().text], events.entries()
        given = events.given() if cursor.skip("|") else ()
        if closer:
            cursor.expect(closer, f"a comma or {closer}")
        cursor.expect("}", "a comma or }")
        keys = [[entry.symbol and entry.symbol.key for entry in each] for each in (named or over, over)]
        if not over or None in keys[0] or keys[0] != keys[1]:
            raise InvalidInput("under E, name what it averages over, as in E_z or E_{z | x}", place)
        return events.factual(over), given

    def _at_probability(self) -> bool:
        return self._cursor.text in PROBABILITY and self._cursor.peek().text in OPENERS

    def _symbols(self) -> list[Written]:
        run = read_run(self._cursor, self._names)
        if run[-1].accent and run[-1].meaning not in self._names.sets:
            raise misplaced_accent(run[-1])
        return run

    def _bound(self, sign: Token) -> tuple[Entry, ...]:
        cursor = self._cursor
        closer = OPENERS[cursor.take().text] if cursor.text in ("{", "(") else None
        found: list[Entry] = []
        if closer and not self._names.find(cursor.text):
            cursor.skip_word(("∀", "all"))
        while True:
            if not starts_symbol(cursor) and cursor.text:
                raise _no_limits(sign)
            found += map(Entry, self._symbols())
            if not closer:
                # `sum_x,z` has no gap after its comma.
                if not (cursor.text == "," and not cursor.peek().gap and cursor.skip(",")):
                    break
                continue
            if cursor.skip("=") and starts_symbol(cursor):
                found[-1] = replace(found[-1], value=read_symbol(cursor, self._names))
            elif (cursor.skip("∈") or cursor.skip("in")) and not self._is_every_value(found[-1].subject):
                raise _no_limits(sign)
            if cursor.skip(closer):
                break
            cursor.skip(",")
        if cursor.text == "^":
            raise _no_limits(sign)
        return tuple(found)

    def _is_every_value(self, symbol: Written) -> bool:
        """Reads the set in `z ∈ Z`, `z ∈ dom(Z)` or, if those are its declared values, `z ∈ {0, 1}`."""
        cursor, depth, tokens = self._cursor, 0, []
        while cursor.text and (depth or cursor.text not in ",})"):
            depth += DEPTH_CHANGE.get(cursor.text, 0)
            tokens.append(cursor.take())
        if tokens and tokens[0].text == "{":
            listed = {each.strip() for each in spelled(tokens[1:-1]).split(",")}
            return listed == {*map(str, self._context.graph.levels.get(symbol.meaning or "", ()))}
        if len(tokens) > 2 and tokens[0].text.lower() in _DOMAINS:
            tokens = tokens[2:]
        name = "".join(token.text for token in tokens if token.text not in DEPTH_CHANGE)
        return symbol.meaning is not None and self._names.find(name) == symbol.meaning

    def at_differential(self) -> bool:
        cursor = self._cursor
        text = cursor.text
        if text == "d":
            cursor.at += 1
            named = starts_symbol(cursor) and not self._context.starts_formula(cursor.tokens, cursor.at)
            cursor.at -= 1
            return named
        is_word = cursor.token.kind is Kind.WORD and text[0] == "d"
        return is_word and not self._names.find(text) and not self._events.at_action()

    def differentials(self, most: int | None) -> tuple[Entry, ...]:
        cursor, found = self._cursor, list[Entry]()
        while len(found) != most and self.at_differential():
            if cursor.text != "d":
                cursor.split_word(1)
            cursor.take()
            # `dxdz`
            if cursor.text[1:2] == "d" and len(cursor.text) > 2 and not self._names.find(cursor.text):
                cursor.split_word(1)
            found.append(Entry(read_symbol(cursor, self._names, bare_star=False)))
        return tuple(found)
