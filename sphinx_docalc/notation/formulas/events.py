"""What stands inside a probability: `y, Z = 1 | do(x), w`."""

from fractions import Fraction
from itertools import takewhile

from msgspec.structs import replace

from sphinx_docalc.errors import InvalidInput
from sphinx_docalc.notation.formulas.context import Context
from sphinx_docalc.notation.formulas.symbols import (
    Written,
    misplaced_accent,
    read_run,
    read_symbol,
    starts_symbol,
)
from sphinx_docalc.notation.formulas.tree import Doing, Entry, Given, entries_set
from sphinx_docalc.notation.text.cursor import Cursor
from sphinx_docalc.notation.text.signs import EMPTY_SET, FRACTION, HAT, OVER, RELATIONS
from sphinx_docalc.notation.text.tokens import OPENERS, Kind, spelled

_COMMAS = (",", ";", "∩", "and")
_TRUTHS = ("false", "true")
_PRIMES = ("'", "^*", "*")
_ENDS = (",", ")", "|")


class EventReader:
    def __init__(self, cursor: Cursor, context: Context) -> None:
        self._cursor, self._context, self._names = cursor, context, context.names
        self._in_world = False

    def at_action(self) -> bool:
        return self._cursor.text.lower() == "do" and self._cursor.peek().text in OPENERS

    def entries(self) -> tuple[Entry, ...]:
        found: list[Entry] = []
        while True:
            if self.at_action():
                raise InvalidInput(
                    "an action is no event, so it belongs after the |", self._cursor.token.place
                )
            found += map(self._unaccented, self._run())
            if not self._more():
                return tuple(found)

    def given(self) -> Given:
        cursor, found = self._cursor, list[Entry | Doing]()
        while True:
            if self.at_action():
                cursor.take()
                closer = OPENERS[cursor.take().text]
                found.append(Doing(() if cursor.text == closer else self.factual(self.entries())))
                cursor.expect(closer, f"a comma or the {closer} that closes do")
            elif cursor.text in ("do", "set") and not self._names.find(cursor.text):
                raise InvalidInput("write an action as do(x) or do(X = 1)", cursor.token.place)
            else:
                for entry in self._run():
                    is_action = entry.subject.accent == HAT
                    found.append(Doing(self.factual((entry,))) if is_action else self._unaccented(entry))
            if not self._more():
                return tuple(found)

    def factual(self, entries: tuple[Entry, ...]) -> tuple[Entry, ...]:
        for entry in entries:
            if entry.world:
                raise InvalidInput("an action sets a variable, not a counterfactual", entry.subject.place)
        return entries

    def _more(self) -> bool:
        cursor = self._cursor
        if cursor.text in _COMMAS:
            cursor.take()
            return True
        if cursor.text in _ENDS:
            return False
        return (starts_symbol(cursor) and cursor.peek().text not in ("(", "[")) or self.at_action()

    def _unaccented(self, entry: Entry) -> Entry:
        # Some books put a bar on a set, such as a history of treatments.
        accent = entry.subject.accent
        if accent and not (accent == OVER and entry.subject.meaning in self._names.sets):
            raise misplaced_accent(entry.subject)
        return entry

    def _run(self) -> list[Entry]:
        cursor = self._cursor
        if cursor.skip(EMPTY_SET):
            return []
        *first, subject = read_run(cursor, self._names)
        if cursor.text in _ENDS and subject.meaning and not first:
            return [Entry(subject)]
        entry = self.with_world(subject)
        if cursor.skip("="):
            if entry.subject.mark:
                raise InvalidInput(
                    f"write the variable itself before =, as in {entry.subject.meaning} = 1", subject.place
                )
            entry = replace(entry, value=self._value(entry.subject))
        if cursor.text in RELATIONS or cursor.text == "∈":
            raise InvalidInput("an event gives a variable one value; add up the cases", cursor.token.place)
        return [*map(Entry, first), entry]

    def with_world(self, subject: Written) -> Entry:
        """`Y[X=0]`, `Y_{X=0}` and `Y_x` are Y in another world."""
        cursor, names = self._cursor, self._names
        base, _, index = subject.name.rpartition("_")
        if subject.meaning is None and names.find(base) and names.find(index):
            own, of_index = self._marks_of(subject, base)
            world: tuple[Entry, ...] = (Entry(Written(index, names.find(index), subject.place, of_index)),)
            subject = Written(base, names.find(base), subject.place, own, subject.accent)
        elif subject.meaning and self._at_world():
            if self._in_world:
                raise InvalidInput("a counterfactual inside another has no meaning here", cursor.token.place)
            cursor.skip("_") or cursor.skip("^")
            closer, self._in_world = OPENERS[cursor.take().text], True
            world = entries_set(self.given())
            cursor.expect(closer, f"a comma or {closer}")
            self._in_world = False
        elif subject.meaning and cursor.text in ("^", "(") and not cursor.token.gap:
            advice = "for the outcome under an action write do(X = 1), or in a model Y[X=1]"
            advice += "; for a product, write *" * (cursor.text == "(")
            raise InvalidInput(f"{subject.name}{cursor.text}… has no meaning here; {advice}", subject.place)
        else:
            return Entry(subject)
        if not self._context.in_model:
            advice = "write P(y | do(x)) for an effect, or give this block a :model:"
            raise InvalidInput(f"a counterfactual has a meaning only in a model; {advice}", subject.place)
        return Entry(subject, world=self.factual(world))

    def _marks_of(self, written: Written, base: str) -> tuple[str, str]:
        """Those of the outcome and of the action. `y'_x` marks the y, and `Y_x'` can only mark the x."""
        if not self._context.in_model or self._cursor.peek(-1).text not in _PRIMES:
            return written.mark, ""
        marks = (self._cursor.peek(-back).text for back in range(1, len(written.mark) + 1))
        if base.islower() or not all(mark in _PRIMES for mark in marks):
            advice = "write y'_x for another outcome, or y_{x'} for another action"
            raise InvalidInput(f"it is unclear what this prime is on; {advice}", written.place)
        return "", written.mark

    def _at_world(self) -> bool:
        cursor = self._cursor
        if cursor.text == "_":
            return cursor.peek().text == "{"
        start = 1 if cursor.text == "^" else 0
        opens = cursor.peek(start).text in ("{" if start else "[(") and not cursor.token.gap
        named = cursor.peek(start + 1).kind is Kind.WORD
        ahead = (cursor.peek(start + at).text for at in (2, 4))
        return opens and named and ("=" in ahead or (cursor.text == "[" and self._context.in_model))

    def _value(self, subject: Written) -> Written | Fraction | str:
        cursor, start = self._cursor, self._cursor.token
        levels = self._context.graph.levels.get(subject.meaning or "", ())
        if start.text == '"':
            return self._quoted()
        upright = list(takewhile(lambda token: token.upright, cursor.tokens[cursor.at : cursor.at + 20]))
        if spelled(upright) in levels:
            cursor.at += len(upright)
            return spelled(upright)
        if start.kind is Kind.WORD and start.text in levels and cursor.peek().text not in ("_", "'"):
            return cursor.take().text
        if self._context.in_model and start.text.lower() in _TRUTHS and not self._names.find(start.text):
            return Fraction(_TRUTHS.index(cursor.take().text.lower()))
        value = read_symbol(cursor, self._names) if starts_symbol(cursor) else self._number()
        if cursor.text in ("(", "+", "-", "*", "/", "^"):
            advice = "a variable is set to one value, as in do(X = 1); for a policy, sum over its cases"
            raise InvalidInput(f"a function or formula as a value has no meaning here; {advice}", start.place)
        if isinstance(value, Written) and value.name + value.mark in levels:
            return value.name + value.mark
        return self._unaccented(Entry(value)).subject if isinstance(value, Written) else value

    def _quoted(self) -> str:
        cursor, words = self._cursor, []
        opening = cursor.take()
        while not cursor.skip('"'):
            if not cursor.text:
                raise InvalidInput("this value has no closing quote", opening.place)
            words.append(cursor.take())
        return spelled(words)

    def _number(self) -> Fraction:
        cursor = self._cursor

        def digits() -> Fraction:
            if cursor.token.kind is not Kind.NUMBER:
                raise cursor.unexpected("a value, such as 1 or x")
            return Fraction(cursor.take().text)

        sign, place = -1 if cursor.skip("-") else 1, cursor.token.place
        cursor.skip("+")
        if cursor.skip(FRACTION):
            parts = []
            for _ in range(2):
                cursor.expect("{")
                parts.append(digits())
                cursor.expect("}", "a number")
        else:
            parts = [digits(), digits() if cursor.skip("/") else Fraction(1)]
        if not parts[1]:
            raise InvalidInput("this value divides by zero", place)
        return sign * parts[0] / parts[1]
