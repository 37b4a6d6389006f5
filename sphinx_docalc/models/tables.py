"""From equations to tables of exact probabilities, which is where a model's mistakes show."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from fractions import Fraction
from itertools import pairwise, product
from math import lcm, prod

from msgspec import Struct

from sphinx_docalc.errors import Budget, InvalidInput, WorkLimit
from sphinx_docalc.graphs.graph import Nodes
from sphinx_docalc.models.definitions import Assignment, Bernoulli, Categorical, Definition, Uniform
from sphinx_docalc.models.expressions import (
    Comparison,
    Inputs,
    Literal,
    Name,
    Operation,
    Span,
    State,
    Straddled,
    computation,
    number,
    operands_of,
    pieces,
    state_of,
)

MAX_STATES = 65_536
"""Combinations of values that one equation's inputs may have."""
MAX_TABULATION = 2_500_000
"""Rows times the length of the equation, over a whole model."""
MAX_DIGITS = 60

_TOO_LONG = 10**MAX_DIGITS
# Arithmetic in fractions costs about this many plain operations.
_FRACTION_WORK = 6

Row = tuple[State, ...]
Chances = Mapping[State, int | Fraction]


class Table(Struct, frozen=True):
    """Each key of `weights` is the parents' values and then the variable's. Zeros are left out.

    The weights are whole numbers, which add to `total` for any values of the parents.
    The states of a `continuous` variable number the stretches between its thresholds.
    """

    parents: Nodes
    states: Row
    weights: Mapping[Row, int]
    total: int
    continuous: bool = False

    @classmethod
    def of(cls, parents: Nodes, states: Row, rows: Mapping[Row, Chances], continuous: bool = False) -> Table:
        total = lcm(*{chance.denominator for chances in rows.values() for chance in chances.values()})
        weights = {
            (*row, state): chance.numerator * (total // chance.denominator)
            for row, chances in rows.items()
            for state, chance in chances.items()
            if chance
        }
        return cls(parents, states, weights, total, continuous)


Tables = Mapping[str, Table]
"""Each variable comes after its parents."""


def in_order(states: Iterable[State]) -> Row:
    """Numbers from the least, and then words as they came."""
    return tuple(sorted(dict.fromkeys(states), key=lambda s: (1, 0) if isinstance(s, str) else (0, s)))


def tabulate(definitions: Sequence[Definition], forced: Mapping[str, Row]) -> Tables:
    """`definitions` have parents first. `forced` are further values that actions may give."""
    return _Tabulation(definitions, forced).tables


class _Tabulation:
    """A uniform variable is cut at every threshold, so its children are tabulated last."""

    def __init__(self, definitions: Sequence[Definition], forced: Mapping[str, Row]) -> None:
        self._budget = Budget(MAX_TABULATION, "working through this model's equations")
        self._inputs: dict[str, Sequence[State | Span]] = {}
        self._cuts: dict[str, set[Fraction]] = {}
        tables, states = {}, {}
        for definition in definitions:
            name = definition.variable
            with _located(definition):
                if isinstance(definition.mechanism, Uniform):
                    self._cuts[name] = _ends(definition)
                    self._inputs[name] = self._spans(name)
                    continue
                if self._cuts.keys().isdisjoint(definition.parents):
                    tables[name] = self._table(definition)
                    states[name] = tables[name].states
                else:
                    _require_thresholds(definition, self._cuts)
                    states[name] = in_order(s for each in self._cut_at_thresholds(definition) for s in each)
            self._inputs[name] = in_order((*states[name], *forced.get(name, ())))
        for name in self._cuts:
            spans = self._inputs[name] = self._spans(name)
            width = spans[-1].high - spans[0].low
            chances: Chances = {index: (span.high - span.low) / width for index, span in enumerate(spans)}
            tables[name] = Table.of((), tuple(chances), {(): chances}, continuous=True)
        for definition in definitions:
            if definition.variable not in tables:
                with _located(definition):
                    tables[definition.variable] = self._table(definition)
        self.tables = {each.variable: tables[each.variable] for each in definitions}

    def _spans(self, name: str) -> list[Span]:
        return [Span(name, *ends) for ends in pairwise(sorted(self._cuts[name]))]

    def _rows(self, definition: Definition) -> Iterator[Inputs]:
        parents = definition.parents
        count = prod(len(self._inputs[parent]) for parent in parents)
        if count > MAX_STATES:
            raise WorkLimit(
                f"the inputs of {definition.variable} have more than {MAX_STATES:,} combinations of values, "
                "which is the limit on states; build it up in steps, each from a few variables"
            )
        self._budget.spend(count * self._row_work(definition))
        return (
            dict(zip(parents, row, strict=True)) for row in product(*map(self._inputs.__getitem__, parents))
        )

    def _row_work(self, definition: Definition) -> int:
        parts = [*pieces(*definition.expressions)]
        sums = [part for part in parts if isinstance(part, Operation | Comparison)]
        numbers = (
            *(part.value for part in parts if isinstance(part, Literal)),
            *(value for parent in definition.parents for value in self._inputs[parent]),
        )
        divides = any(isinstance(part, Operation) and part.operator == "/" for part in sums)
        if divides or not all(isinstance(value, int | str) for value in numbers):
            return len(parts) + _FRACTION_WORK * (len(sums) + 4 * len(definition.expressions))
        return len(parts)

    def _table(self, definition: Definition) -> Table:
        parents, chances = definition.parents, _chances(definition)
        rows = self._rows(definition)
        keys = product(*(self._keys(parent) for parent in parents))
        found = dict(zip(keys, map(chances, rows), strict=True))
        table = Table.of(parents, in_order(state for each in found.values() for state in each), found)
        sizes = (max(abs(s.numerator), s.denominator) for s in table.states if not isinstance(s, str))
        if max(sizes, default=0) >= _TOO_LONG or table.total >= _TOO_LONG**10:
            raise WorkLimit(f"the numbers in the equation of {definition.variable} have too many digits")
        return table

    def _keys(self, name: str) -> list[State]:
        return [at if isinstance(each, Span) else each for at, each in enumerate(self._inputs[name])]

    def _cut_at_thresholds(self, definition: Definition) -> Iterator[Chances]:
        chances, waiting = _chances(definition), [*self._rows(definition)]
        work = 2 * self._row_work(definition)
        while waiting:
            inputs = waiting.pop()
            try:
                yield chances(inputs)
            except Straddled as straddled:
                self._budget.spend(work)
                span, threshold = straddled.span, straddled.threshold
                self._cuts[span.variable].add(threshold)
                for ends in pairwise((span.low, threshold, span.high)):
                    waiting.append({**inputs, span.variable: Span(span.variable, *ends)})


@contextmanager
def _located(definition: Definition) -> Iterator[None]:
    try:
        yield
    except (InvalidInput, WorkLimit) as error:
        error.place = definition.place
        raise


def _ends(definition: Definition) -> set[Fraction]:
    if definition.parents:
        raise InvalidInput(
            "the ends of a Uniform are fixed numbers; let the threshold depend on other variables"
        )
    try:
        low, high = (Fraction(number(computation(end)({}))) for end in definition.expressions)
    except ZeroDivisionError:
        raise InvalidInput(f"the equation of {definition.variable} divides by zero") from None
    if low >= high:
        raise InvalidInput("the first end of a Uniform must be less than the second")
    return {low, high}


def _require_thresholds(definition: Definition, uniform: Mapping[str, object]) -> None:
    misused = [*definition.expressions]
    for piece in pieces(*definition.expressions):
        if isinstance(piece, Comparison):
            misused += (
                b for a, b in pairwise(piece.operands) if isinstance(a, Name) and a.variable in uniform
            )
        else:
            misused += operands_of(piece)
    for each in misused:
        if isinstance(each, Name) and (name := each.variable) in uniform:
            raise InvalidInput(
                f"{name} is continuous, so it can only be compared with a threshold, as in {name} < 0.3; "
                "for a few equally likely values, use Categorical"
            )


def _chances(definition: Definition) -> Callable[[Inputs], Chances]:
    """The distribution of the variable, as a function of its inputs."""
    mechanism, name = definition.mechanism, definition.variable
    parts = [computation(each) for each in definition.expressions]

    def unchecked(inputs: Inputs) -> Chances:
        if isinstance(mechanism, Assignment):
            return {state_of(parts[0](inputs)): 1}
        found = [number(part(inputs)) for part in parts]
        if wrong := [chance for chance in found if not 0 <= chance <= 1]:
            raise InvalidInput(f"{name} gets the probability {_short(wrong[0])}, which isn't between 0 and 1")
        if isinstance(mechanism, Bernoulli):
            return {0: 1 - found[0], 1: found[0]}
        assert isinstance(mechanism, Categorical)
        if sum(found) != 1:
            raise InvalidInput(f"the probabilities of {name} add up to {_short(sum(found))} instead of 1")
        return {state: chance for (state, _), chance in zip(mechanism.chances, found, strict=True)}

    def checked(inputs: Inputs) -> Chances:
        try:
            return unchecked(inputs)
        except ZeroDivisionError:
            problem = f"the equation of {name} divides by zero"
        except InvalidInput as error:
            problem = error.message
        known = [f"{parent} = {value}" for parent, value in inputs.items() if not isinstance(value, Span)]
        raise InvalidInput(f"when {', '.join(known)}, {problem}" if known else problem)

    return checked


def _short(value: int | Fraction) -> str:
    if max(abs(value.numerator), value.denominator) >= _TOO_LONG:
        return "a very long number"
    return f"{float(value):.15g}" if 10**12 % value.denominator == 0 else str(value)
