"""Observed distributions: listing one, and telling two apart."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from fractions import Fraction
from itertools import product
from math import prod

from msgspec import Struct

from sphinx_docalc.errors import Budget
from sphinx_docalc.graphs.graph import Nodes
from sphinx_docalc.models.elimination import Factor, eliminate, restrict
from sphinx_docalc.models.evaluation import evaluation_budget
from sphinx_docalc.models.expressions import State
from sphinx_docalc.models.model import Model
from sphinx_docalc.models.tables import Row, in_order
from sphinx_docalc.models.worlds import Worlds, ancestry

# Larger distributions are compared without listing them.
_LISTED_CELLS = 1_024


class Discrepancy(Struct, frozen=True):
    """An event, and its probability in each of two models."""

    event: tuple[tuple[str, State], ...]
    first: Fraction
    second: Fraction


def cell_count(model: Model) -> int:
    return prod(len(model.tables[name].states) for name in model.observed)


def observed_distribution(model: Model, names: Nodes) -> defaultdict[Row, Fraction]:
    """A probability for every row of values of `names`."""
    weights, total = Worlds(model.tables, evaluation_budget()).joint(names)
    rows = product(*(model.tables[name].states for name in names))
    return defaultdict(Fraction, {row: Fraction(weights.get(row, 0), total) for row in rows})


def same_distribution(first: Model, second: Model, budget: Budget) -> bool:
    """The models must have the same observed variables."""
    return not _Pair(first, second, budget).differ(first.observed, {})


def find_discrepancy(first: Model, second: Model, budget: Budget) -> Discrepancy | None:
    """An event about few variables on which the models disagree, if there is any."""
    pair, names = _Pair(first, second, budget), first.observed
    if not pair.differ(names, {}):
        return None
    # Dropping halves first keeps this quick for a long chain.
    size = len(names)
    while size := size // 2:
        for dropped in [names[at : at + size] for at in range(0, len(names), size)][::-1]:
            if (rest := tuple(name for name in names if name not in dropped)) and pair.differ(rest, {}):
                names = rest
    event: dict[str, State] = {}
    for name in names:
        states = in_order((*first.tables[name].states, *second.tables[name].states))[::-1]
        event[name] = next(state for state in states if pair.differ(names, event | {name: state}))
    facts = [(name, (), state) for name, state in event.items()]
    return Discrepancy(tuple(event.items()), *(worlds.chance(facts) for worlds in pair.worlds))


class _Pair:
    def __init__(self, first: Model, second: Model, budget: Budget) -> None:
        self._budget = budget
        self.worlds = (Worlds(first.tables, budget), Worlds(second.tables, budget))

    def differ(self, names: Nodes, fixed: Mapping[str, State]) -> bool:
        """Whether the distributions of `names` differ in some row that agrees with `fixed`."""
        first, second = self.worlds
        if all(
            prod(len(each.tables[name].states) for name in names) <= _LISTED_CELLS for each in self.worlds
        ):
            (one, one_total), (other, other_total) = first.joint(names), second.joint(names)
            one, other = (restrict(Factor(names, each), fixed, self._budget).weights for each in (one, other))
            return any(
                one.get(row, 0) * other_total != other.get(row, 0) * one_total for row in {*one, *other}
            )
        # The sum of (p - q)² over all rows, as three sums of products that elimination can do.
        pp, pq, qq = (
            self._overlap(pair, names, fixed) for pair in ((first, first), (first, second), (second, second))
        )
        return pp - 2 * pq + qq != 0

    def _overlap(self, pair: tuple[Worlds, Worlds], names: Nodes, fixed: Mapping[str, State]) -> Fraction:
        """The probability that a draw from each model gives the same values to `names`."""
        factors, total, shared = [], 1, set(names)
        for side, worlds in enumerate(pair):
            needed = ancestry(worlds.tables, names)
            for name, table in worlds.tables.items():
                if name in needed:
                    scope = tuple(each if each in shared else (side, each) for each in (*table.parents, name))
                    factors.append(restrict(Factor(scope, table.weights), fixed, self._budget))
                    total *= table.total
        return Fraction(eliminate(factors, (), self._budget).get((), 0), total)
