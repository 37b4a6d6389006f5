"""What counterexamples and witnesses share: choosing values, and writing tables as equations."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import chain, count, islice, product
from random import Random

from sphinx_docalc.graphs.graph import Edge, Graph
from sphinx_docalc.kernel.formula import Constant, Formula, Symbol, values
from sphinx_docalc.models.definitions import Assignment, Bernoulli, Categorical, Definition
from sphinx_docalc.models.evaluation import Values
from sphinx_docalc.models.expressions import Choice, Comparison, Expression, Literal, Name, State, state_of
from sphinx_docalc.models.model import Model
from sphinx_docalc.models.tables import Row, Table, Tables, in_order

BINARY: Row = (0, 1)

# How many assignments of the free symbols are tried in one model.
_ASSIGNMENTS_TRIED = 32


class Ranges:
    """The values that a made-up model gives to each variable."""

    def __init__(self, graph: Graph, formulas: Iterable[Formula]) -> None:
        self._declared = graph.levels
        self.named: dict[str, Row] = {}
        for value in values(*formulas):
            if isinstance(value, Constant):
                self.named[value.variable] = (*self.named.get(value.variable, ()), state_of(value.level))

    def of(self, name: str, size: int = 2) -> Row:
        """Unless they are declared: at least `size`, and one more than the constants named."""
        if declared := self._declared.get(name):
            return in_order(map(state_of, declared))
        named = self.named.get(name, ())
        others = (number for number in count() if number not in named)
        return in_order((*named, *islice(others, max(1, size - len(named)))))


def even_table(states: Row) -> Table:
    return Table((), states, {(state,): 1 for state in states}, len(states))


def fidelity(length: int) -> int:
    """A relay errs once in this many times, so that a signal survives a route of that length."""
    return int(10 ** len(str(max(1, length - 1) * 2)))


def as_definitions(tables: Tables) -> tuple[Definition, ...]:
    return tuple(_as_definition(name, tables) for name in tables)


def _as_definition(name: str, tables: Tables) -> Definition:
    table = tables[name]

    def chance(state: State, row: Row = ()) -> Expression:
        if len(row) == len(table.parents):
            return Literal(state_of(Fraction(table.weights.get((*row, state), 0), table.total)))
        parent = table.parents[len(row)]
        first, *others = tables[parent].states
        expression = otherwise = chance(state, (*row, first))
        for other in others:
            if (case := chance(state, (*row, other))) != otherwise:
                expression = Choice(case, has_value(parent, other, tables[parent].states), expression)
        return expression

    if len(table.states) == 1:
        return Definition(name, Assignment(Literal(table.states[0])))
    if table.states == BINARY:
        return Definition(name, Bernoulli(chance(1)))
    return Definition(name, Categorical(tuple((state, chance(state)) for state in table.states)))


def has_value(name: str, state: State, states: Row) -> Expression:
    return Name(name) if (state, states) == (1, BINARY) else Comparison(("==",), (Name(name), Literal(state)))


def completed(graph: Graph, definitions: Sequence[Definition], ranges: Ranges) -> Model:
    """A model of the whole graph, in which every other observed variable is pure noise."""
    defined = dict.fromkeys(each.variable for each in definitions)
    rest = (name for name in graph.nodes if name not in defined and name not in graph.latent)
    noise = as_definitions({name: even_table(ranges.of(name)) for name in rest})
    latent = frozenset(name for name in defined if name in graph.latent or name not in graph.bits)
    return Model((*definitions, *noise), latent)


def cause_names(graph: Graph, edges: Sequence[Edge]) -> dict[Edge, str]:
    """A name for the hidden cause behind each bidirected edge, unlike any that the graph has."""
    taken = {name.casefold().replace("_", "") for name in (*graph.nodes, *graph.sets)}
    names = chain(["U"] if len(edges) == 1 else [], (f"U_{number}" for number in count(1)))
    return dict(
        zip(edges, (name for name in names if name.lower().replace("_", "") not in taken), strict=False)
    )


def some_assignments(symbols: Sequence[Symbol], tables: Tables) -> Iterator[Values]:
    """All of them, greatest values first, or a sample if there are many."""
    ranges = [tables[symbol.variable].states[::-1] for symbol in symbols]
    rows = [*islice(product(*ranges), _ASSIGNMENTS_TRIED + 1)]
    if len(rows) > _ASSIGNMENTS_TRIED:
        random = Random(0)
        rows[1:] = [tuple(map(random.choice, ranges)) for _ in range(_ASSIGNMENTS_TRIED // 4)]
    return (dict(zip(symbols, row, strict=True)) for row in rows)
