"""Which terms the rules can turn into which, worked out on bit masks and with no values."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from enum import IntEnum
from heapq import heappop, heappush
from itertools import count, permutations
from typing import NamedTuple

from sphinx_docalc.errors import Budget
from sphinx_docalc.graphs.graph import Graph
from sphinx_docalc.graphs.masks import indices
from sphinx_docalc.kernel.moves import Rule

ALL_RULES: frozenset[Rule] = frozenset((1, 2, 3))
# A route gives up after this many tries for each variable in the two terms.
_TRIES_PER_VARIABLE = 60
# Deciding a separation costs a unit of work for so many nodes.
_NODES_PER_UNIT = 8


class Role(IntEnum):
    """Rule 1 joins the first two, rule 2 the last two, and rule 3 the first and the last."""

    ABSENT = 0
    CONDITION = 1
    ACTION = 2


_ROLES = tuple(Role)
_RULES: dict[tuple[Role, Role], Rule] = {
    change: 1 if Role.ACTION not in change else 3 if Role.ABSENT in change else 2
    for change in permutations(Role, 2)
}


class Hop(NamedTuple):
    """One use of a rule: `nodes` go from one role to another."""

    nodes: int
    old: Role
    new: Role

    @property
    def rule(self) -> Rule:
        return _RULES[self.old, self.new]


class Shape(NamedTuple):
    outcomes: int
    actions: int
    conditions: int

    @property
    def given(self) -> int:
        return self.actions | self.conditions

    def having(self, role: Role) -> int:
        _, actions, conditions = self
        return (~(actions | conditions), conditions, actions)[role]

    def after(self, hop: Hop) -> Shape:
        return Shape(
            self.outcomes,
            self.actions | hop.nodes if hop.new is Role.ACTION else self.actions & ~hop.nodes,
            self.conditions | hop.nodes if hop.new is Role.CONDITION else self.conditions & ~hop.nodes,
        )


_DROP_ACTIONS = (Role.ACTION, Role.ABSENT)
_DROP_CONDITIONS = (Role.CONDITION, Role.ABSENT)
_ACT = (Role.CONDITION, Role.ACTION)
_OBSERVE = (Role.ACTION, Role.CONDITION)


class Calculus:
    """Some of the three rules, on one graph."""

    def __init__(
        self, graph: Graph, rules: Collection[Rule] = ALL_RULES, budget: Budget | None = None
    ) -> None:
        self._masks = graph.masks
        self._budget, self._cost = budget, len(graph.nodes) // _NODES_PER_UNIT
        self._rules = rules
        self._essences: dict[Shape, Shape] = {}
        self._smallest: dict[Shape, Shape] = {}
        self._routes: dict[tuple[Shape, Shape, int], tuple[Hop, ...] | None] = {}

    def allows(self, shape: Shape, hop: Hop) -> bool:
        rule = hop.rule
        return rule in self._rules and self._holds(rule, shape, hop.nodes)

    def _holds(self, rule: Rule, shape: Shape, z: int) -> bool:
        if self._budget and self._cost:
            self._budget.spend(self._cost)
        y, actions, conditions = shape
        x, w = actions & ~z, conditions & ~z
        over = x | z & ~self._masks.ancestors(w, x) if rule == 3 else x
        return self._masks.separated(y, z, x | w, over, z if rule == 2 else 0)

    def _sweep(self, shape: Shape, *changes: tuple[Role, Role], any_rule: bool = False) -> Shape:
        """Make each kind of change in turn, on as many nodes as possible."""
        for old, new in changes:
            rule, before = _RULES[old, new], None
            while shape is not before and (any_rule or rule in self._rules):
                before = shape
                for index in indices(shape.having(old)):
                    if self._holds(rule, shape, 1 << index):
                        shape = shape.after(Hop(1 << index, old, new))
        return shape

    def essence(self, shape: Shape) -> Shape:
        """What all the terms have in common that the three rules together make equal to this one."""
        if shape not in self._essences:
            self._essences[shape] = self._sweep(shape, _ACT, _DROP_ACTIONS, any_rule=True)
        return self._essences[shape]

    def smallest(self, shape: Shape) -> Shape:
        """An equal term with few variables, and among those with few actions."""
        if shape not in self._smallest:
            found = self._sweep(shape, _DROP_ACTIONS, _OBSERVE, _DROP_CONDITIONS)
            # Some variables can go only once others have become actions.
            if found.given != self.essence(shape).given:
                found = self._sweep(found, _ACT, _DROP_ACTIONS, _OBSERVE, _DROP_CONDITIONS)
            self._smallest[shape] = found
        return self._smallest[shape]

    def route(self, start: Shape, goal: Shape, renewed: int = 0) -> tuple[Hop, ...] | None:
        """Hops between two terms. The nodes `renewed` change value, so they must leave and return."""
        if start == goal and not renewed:
            return ()
        key = (start, goal, renewed)
        if key not in self._routes:
            self._routes[key] = self._search(*key)
        return self._routes[key]

    def _search(self, start: Shape, goal: Shape, renewed: int) -> tuple[Hop, ...] | None:
        if not renewed and len(changes := [*_towards(start, goal, 0)]) == 1 and self.allows(start, *changes):
            return (*changes,)
        essence = self.essence(start)
        if essence != self.essence(goal) or renewed & essence.given:
            return None
        nodes = start.given | goal.given
        tie, seen = count(), set()
        waiting: list[tuple[int, int, int, Shape, Shape, int, tuple[Hop, ...]]]
        waiting = [(0, 0, 0, start, start, renewed, ())]
        for _ in range(_TRIES_PER_VARIABLE * nodes.bit_count()):
            if not waiting:
                break
            *_, before, shape, stale, hops = heappop(waiting)
            if (shape, stale) in seen or (hops and not self.allows(before, hops[-1])):
                continue
            if shape == goal and not stale:
                return self._merged(start, hops)
            seen.add((shape, stale))
            for hop in (*_towards(shape, goal, stale), *_single_hops(shape, nodes)):
                if hop.rule in self._rules:
                    after = shape.after(hop)
                    left = stale & after.given
                    distance = (
                        after.actions ^ goal.actions | after.conditions ^ goal.conditions | left
                    ).bit_count()
                    turns = not hops or hops[-1][1:] != hop[1:]
                    entry = (
                        distance + 2 * left.bit_count(),
                        turns,
                        next(tie),
                        shape,
                        after,
                        left,
                        (*hops, hop),
                    )
                    heappush(waiting, entry)
        return None

    def _merged(self, shape: Shape, hops: tuple[Hop, ...]) -> tuple[Hop, ...]:
        """Join neighbouring hops that one rule can make together."""
        merged: list[Hop] = []
        before = shape
        for hop in hops:
            if merged and (both := _joined(merged[-1], hop)) and self.allows(before, both):
                merged[-1] = both
            else:
                before = shape
                merged.append(hop)
            shape = shape.after(hop)
        return tuple(merged)


def _joined(first: Hop, second: Hop) -> Hop | None:
    if first[1:] == second[1:]:
        return first._replace(nodes=first.nodes | second.nodes)
    if first.nodes == second.nodes and first.old is not second.new and first.new is not Role.ABSENT:
        return first._replace(new=second.new)
    return None


def _towards(shape: Shape, goal: Shape, stale: int) -> Iterator[Hop]:
    """For each kind of change that is still to be made, all its nodes at once."""
    target = Shape(goal.outcomes, goal.actions & ~stale, goal.conditions & ~stale)
    have, want = [*map(shape.having, _ROLES)], [*map(target.having, _ROLES)]
    for old, new in _RULES:
        if nodes := have[old] & want[new]:
            yield Hop(nodes, old, new)


def _single_hops(shape: Shape, nodes: int) -> Iterator[Hop]:
    for old, new in _RULES:
        for index in indices(nodes & shape.having(old)):
            yield Hop(1 << index, old, new)
