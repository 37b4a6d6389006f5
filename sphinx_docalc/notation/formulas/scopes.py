"""Gives each symbol to its variable. In its scope, a symbol belongs to one."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from fractions import Fraction
from functools import lru_cache

from sphinx_docalc.errors import InvalidInput
from sphinx_docalc.kernel import formula as f
from sphinx_docalc.kernel.looks import USUAL, Look, Spelling
from sphinx_docalc.notation.formulas.context import Context
from sphinx_docalc.notation.formulas.symbols import Written, assigned_mark, require_meaning
from sphinx_docalc.notation.formulas.tree import (
    Amount,
    Doing,
    Entry,
    Key,
    Mean,
    Operation,
    Term,
    Total,
    Tree,
    free_uses,
    keys_of,
)
from sphinx_docalc.notation.names import word_level

Owners = Mapping[Key, str]
"""The node or set that each symbol is a value of."""


class Scope:
    """The free symbols of one chain."""

    def __init__(self, context: Context) -> None:
        self._context, self._names = context, context.names
        self._owners: dict[Key, str] = {}

    def formula(self, tree: Tree) -> f.Formula:
        owners = self._claimed(free_uses(tree), self._owners, free=True)
        formula = self._formula(tree, owners)
        self._owners = owners
        return formula

    def _claimed(self, uses: Iterable[Entry | Amount], known: Owners, *, free: bool) -> dict[Key, str]:
        """`x` in a term claims x for X, and `Y = x` claims it for Y. A factor `x` claims nothing."""
        owners = dict(known)
        for use in uses:
            if isinstance(use, Amount) or not (symbol := use.symbol) or not (owner := use.subject.meaning):
                continue
            if symbol.meaning != owner and symbol.is_variable:
                advice = f"for any value of {owner}, write a symbol that isn't a variable's name"
                raise InvalidInput(f"{owner} = {symbol.name} compares two variables; {advice}", symbol.place)
            # A word such as `yes` may be a value of several variables, since nothing sums over it.
            if free and symbol.meaning is None and len(symbol.name) > 1 and symbol.name.isalpha():
                continue
            if (other := owners.setdefault(symbol.key, owner)) != owner:
                raise InvalidInput(
                    f"{symbol.name} is a value of both {other} and {owner} here; give each its own symbol, "
                    f"or declare a named value in the graph, as in {owner} in {{low, high}}",
                    symbol.place,
                )
        return owners

    def _inside(self, owners: Owners, bound: tuple[Entry, ...], uses: Iterable[Entry | Amount]) -> Owners:
        keys = keys_of(bound)
        named = (entry for entry in bound if entry.value is not None)
        ours = (use for use in uses if isinstance(use, Entry) and use.symbol and use.symbol.key in keys)
        outer = {key: owner for key, owner in owners.items() if key not in keys}
        return self._claimed((*named, *ours), outer, free=False)

    def _formula(self, tree: Tree, owners: Owners) -> f.Formula:
        match tree:
            case Term():
                return self._term(tree, owners)
            case Operation():
                return tree.make(tuple(self._formula(each, owners) for each in tree.operands))
            case Amount():
                return self._magnitude(tree.entry.subject, owners)
            case Total():
                inside = self._inside(owners, tree.over, free_uses(tree.body))
                values = [value for entry in tree.over for value in self._values(entry, inside)]
                over = tuple(value for value in values if isinstance(value, f.Symbol))
                if len(set(over)) < len(values):
                    raise InvalidInput("a sum runs over each symbol once", tree.over[-1].subject.place)
                body = self._formula(tree.body, inside)
                return f.Sum(over, body, Look(integral=True) if tree.integral else USUAL) if over else body
            case Mean():
                inside = self._inside(owners, tree.weight.outcomes, free_uses(tree.body))
                body, weight = self._formula(tree.body, inside), self._term(tree.weight, inside)
                if not isinstance(weight, f.Probability):
                    return body
                return f.Expectation(body, weight, Look(subscripted=tree.subscripted))

    def _magnitude(self, symbol: Written, owners: Owners) -> f.Magnitude:
        values = self._values(Entry(symbol), owners)
        if len(values) != 1:
            raise InvalidInput(f"{symbol.name} is a set, so it isn't a number", symbol.place)
        variable = values[0].variable
        if any(isinstance(level, str) for level in self._context.graph.levels.get(variable, ())):
            raise InvalidInput(f"the values of {variable} are words, so it isn't a number", symbol.place)
        return f.Magnitude(values[0])

    def _term(self, term: Term, owners: Owners) -> f.Probability | f.Number:
        outcomes = tuple(event for entry in term.outcomes for event in self._events(entry, owners))
        given: list[f.Event | f.Action] = []
        for each in term.given:
            if isinstance(each, Doing):
                given.append(
                    f.Action(tuple(v for entry in each.entries for v in self._values(entry, owners)))
                )
            else:
                given += self._events(each, owners)
        if term.starred:
            if not (selection := self._context.graph.selection):
                raise InvalidInput(
                    "P^* needs a selection node; add a line “selection S” to the graph", term.place
                )
            given += map(f.Symbol, selection)
        if not outcomes:
            return f.Number(Fraction(1))
        probability = f.Probability(outcomes, tuple(given), Look(starred=True) if term.starred else USUAL)
        mentioned = probability.values
        has_repeat = len({value.variable for value in mentioned}) < len(mentioned)
        if has_repeat and (twice := _repeated((*outcomes, *probability.actions, *probability.conditions))):
            raise InvalidInput(
                f"{twice} stands twice in this term; each variable can have one value", term.place
            )
        return probability

    def _events(self, entry: Entry, owners: Owners) -> Iterable[f.Event]:
        values = self._values(entry, owners)
        if not entry.world:
            return values
        world = tuple(value for each in entry.world for value in self._values(each, owners))
        if twice := _repeated(world):
            raise InvalidInput(f"{twice} is set twice in this world", entry.subject.place)
        return [f.Counterfactual(value, world) for value in values]

    def _values(self, entry: Entry, owners: Owners) -> list[f.Value]:
        names, subject, symbol = self._names, entry.subject, entry.value
        if symbol is None:
            symbol, owner = subject, owners.get(subject.key) or require_meaning(subject, names)
            levels = self._context.graph.levels.get(owner, ()) if subject.mark[:1] == "_" else ()
            if level := word_level(levels, subject.name + subject.mark):
                return [f.Constant(owner, level)]
        else:
            owner = require_meaning(subject, names)
        if not isinstance(symbol, Written):
            return [self._constant(subject, owner, symbol)]
        mark, members = symbol.mark, names.members[owner]
        if symbol.meaning != owner:
            self._require_symbol(symbol, owner, owners)
            mark = assigned_mark(symbol, names) + mark
        spelling = Spelling(symbol.name, members, None if entry.value is None else owner, owner in names.sets)
        return [*_symbols(spelling, mark)]

    def _require_symbol(self, symbol: Written, owner: str, owners: Owners) -> None:
        words = [level for level in self._context.graph.levels.get(owner, ()) if isinstance(level, str)]
        # In a model, `X = treated` as any value of X would make `!=` true.
        if (words or self._context.in_model) and symbol.key not in owners:
            raise self._not_a_value(symbol, symbol.name, owner)

    def _constant(self, subject: Written, owner: str, level: Fraction | str) -> f.Constant:
        if owner in self._names.sets:
            raise InvalidInput(f"{owner} is a set; give each of its members a value", subject.place)
        levels = self._context.graph.levels.get(owner, ())
        any_number = self._context.in_model or not levels
        if level not in levels and not (any_number and isinstance(level, Fraction)):
            raise self._not_a_value(subject, str(level), owner)
        return f.Constant(owner, level)

    def _not_a_value(self, at: Written, written: str, owner: str) -> InvalidInput:
        levels = [*map(str, self._context.graph.levels.get(owner, ()))]
        hint = f"its values are {', '.join(levels)}" if levels else f"declare its values: {owner} in {{...}}"
        if nearest := get_close_matches(written, levels, n=1):
            hint = f"did you mean {nearest[0]}?"
        return InvalidInput(f"{written} isn't a value of {owner}; {hint}", at.place)


@lru_cache(maxsize=4096)
def _symbols(spelling: Spelling, mark: str) -> tuple[f.Symbol, ...]:
    return tuple(f.Symbol(member, mark, Look(spelling=spelling)) for member in spelling.variables)


def _repeated(events: Iterable[f.Event]) -> str | None:
    """A variable that has two values in one world."""
    seen = set()
    for event in events:
        value, world = (event.value, event.world) if isinstance(event, f.Counterfactual) else (event, ())
        if (key := (value.variable, frozenset(world))) in seen:
            return value.variable
        seen.add(key)
    return None
