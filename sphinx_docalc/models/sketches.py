"""Made-up models in outline, and their tables."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from graphlib import TopologicalSorter
from itertools import count, pairwise, product
from math import prod
from random import Random

from msgspec import Struct

from sphinx_docalc.errors import Budget
from sphinx_docalc.graphs.graph import Graph, Nodes
from sphinx_docalc.kernel.formula import Expectation, Formula, Sum, own_values, terms, variables, walk
from sphinx_docalc.models.building import Ranges, cause_names, even_table, fidelity
from sphinx_docalc.models.expressions import State
from sphinx_docalc.models.routes import Links
from sphinx_docalc.models.tables import Row, Table, Tables

MAX_SUMMED = 7
"""If one term has more summed variables than this, those that aren't needed get a single value."""

# More go-betweens than this would drown a signal, if their probabilities were drawn at random.
_FEW_RELAYS = 3
_CELL_WORK = 10
_TABLE_WORK = 20


class Style(Struct, frozen=True):
    """How probabilities are drawn: in steps of `1 / grain`, and evenly for a root if `fair`.

    Where a parent has the value in `gate`, the other parents have no effect.
    """

    grain: int
    seed: int = 0
    fair: bool = False
    gate: tuple[str, State] | None = None


class Sketch(Struct, frozen=True):
    """Variables whose values aren't declared have at least `size` of them."""

    links: Links
    size: int
    style: Style


class Sketcher:
    """Makes tables for the variables of some formulas, and for the nodes that a sketch's links add."""

    def __init__(self, graph: Graph, formulas: Sequence[Formula]) -> None:
        self._graph = graph
        self._mentioned = graph.names(graph.mask(variables(*formulas)))
        self._made: dict[object, Table] = {}
        self.ranges = Ranges(graph, formulas)
        self.collapsible = _widely_summed(formulas)

    def tables(self, sketch: Sketch, budget: Budget) -> Tables:
        parents = self._parents(sketch.links)
        idle = self.collapsible.difference(node for link in sketch.links for node in link.ends)
        ranges = {name: self.ranges.of(name, 1 if name in idle else sketch.size) for name in parents}
        relays = {name for name, own in parents.items() if len(own) == 1}.difference(self._mentioned)
        tables = {}
        for name in TopologicalSorter(parents).static_order():
            own, is_relay = tuple(parents[name]), len(relays) > _FEW_RELAYS and name in relays
            sides = tuple(ranges[each] for each in (*own, name))
            key = (name, own, sides, len(relays) if is_relay else sketch.style)
            budget.spend(_TABLE_WORK)
            if key not in self._made:
                budget.spend(_CELL_WORK * prod(map(len, sides)))
                self._made[key] = (
                    _relay(own, ranges[own[0]], ranges[name], fidelity(len(relays)))
                    if is_relay
                    else _random_table(name, own, ranges, sketch.style)
                )
            tables[name] = self._made[key]
        return tables

    def _parents(self, links: Links) -> dict[str, list[str]]:
        causes = cause_names(self._graph, sorted(link.ends for link in links if link.hidden))
        parents: dict[str, list[str]] = {name: [] for name in (*causes.values(), *self._mentioned)}
        for link in sorted(links, key=lambda link: (link.hidden, link)):
            parents.setdefault(link.start, [])
            for head in link.heads:
                parents.setdefault(head, []).append(causes[link.ends] if link.hidden else link.start)
        return parents


def _random_table(name: str, parents: Nodes, ranges: Mapping[str, Row], style: Style) -> Table:
    """Strictly positive, and the same on every run."""
    states = ranges[name]
    if len(states) == 1 or (style.fair and not parents):
        return even_table(states)
    grain = style.grain * -(-len(states) // max(3, style.grain // 2))
    random = Random(f"{name} {style.seed}")
    draws = (sorted(random.sample(range(1, grain), len(states) - 1)) for _ in count())
    gated, last, weights = next(draws), None, {}
    for row in product(*(ranges[parent] for parent in parents)):
        # A row like the one before it would hide a parent's effect.
        cuts = last = next(each for each in draws if each != last)
        if style.gate and style.gate in zip(parents, row, strict=True):
            cuts = gated
        for state, (low, high) in zip(states, pairwise((0, *cuts, grain)), strict=True):
            weights[*row, state] = high - low
    return Table(parents, states, weights, grain)


def _relay(parents: Nodes, inputs: Row, states: Row, odds: int) -> Table:
    """A variable that nearly always repeats its one parent."""
    total = odds * len(states) // 2
    weights: dict[Row, int] = {
        (given, state): total - len(states) + 1 if at % len(states) == position else 1
        for at, given in enumerate(inputs)
        for position, state in enumerate(states)
    }
    return Table(parents, states, weights, total)


def _widely_summed(formulas: Sequence[Formula]) -> frozenset[str]:
    """The summed variables, if some term has too many of them to list their values."""
    sums = (part for formula in formulas for part in walk(formula) if isinstance(part, Sum | Expectation))
    summed = {symbol for each in sums for symbol in (each if isinstance(each, Sum) else each.as_sum()).over}
    widths = (len(summed.intersection(own_values(term))) for formula in formulas for term in terms(formula))
    if max(widths, default=0) <= MAX_SUMMED:
        return frozenset()
    return frozenset(symbol.variable for symbol in summed)
