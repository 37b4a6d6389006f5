"""Two strictly positive models with the same observed distribution and different effects.

They follow the parity construction of Shpitser and Pearl (2006). Each node of the hedge adds up, modulo
2, its parents in a forest and its hidden causes in a spanning tree. In the second model the inner
nodes ignore the outer ones. Either way the data are uniform but for a bias in the parity of the
roots, and an action destroys that bias in the first model only. One noisy root makes both positive.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from itertools import pairwise
from random import Random

from msgspec import Struct, field

from sphinx_docalc.errors import Budget, WorkLimit
from sphinx_docalc.graphs.graph import Edge, Graph, Nodes
from sphinx_docalc.kernel.formula import Probability, free_symbols, variables
from sphinx_docalc.kernel.hedge import Hedge
from sphinx_docalc.models.building import (
    BINARY,
    Ranges,
    cause_names,
    completed,
    fidelity,
    has_value,
    some_assignments,
)
from sphinx_docalc.models.definitions import Assignment, Bernoulli, Categorical, Definition, Mechanism
from sphinx_docalc.models.distributions import same_distribution
from sphinx_docalc.models.evaluation import Case, Evaluator, evaluation_budget
from sphinx_docalc.models.expressions import Choice, Expression, Literal, Name, Operation, state_of
from sphinx_docalc.models.model import Model
from sphinx_docalc.models.routes import followed, next_steps
from sphinx_docalc.models.tables import Row

MAX_HEDGE = 12
"""Nodes in a hedge for which two models are sought."""

_CONDITIONAL_TRIES = 16


class Witnesses(Struct, frozen=True):
    """`difference` has the query's value in each model. Variables outside `relevant` are pure noise."""

    first: Model
    second: Model
    relevant: Nodes
    difference: Case


def find_witnesses(graph: Graph, query: Probability, hedge: Hedge) -> Witnesses | None:
    """`graph` has no latent nodes. Whatever is returned has been confirmed by exact evaluation."""
    if len(hedge.outer) > MAX_HEDGE:
        return None
    ranges, budget = Ranges(graph, [query]), evaluation_budget()
    with suppress(WorkLimit):
        for plan in _plans(graph, query, hedge):
            if found := _confirmed(plan, query, ranges, budget):
                return found
    return None


class _Plan(Struct):
    """What each node adds up. A source is a node, or a bidirected edge for its hidden cause.

    `sums` are the nodes of the hedge. `relays` carry the roots' parity on to the outcomes, with some
    noise. A node that does both has two bits. `extras` are added to inner nodes in both models.
    """

    graph: Graph
    inner: Nodes
    sums: dict[str, list[str | Edge]]
    noisy: str
    relays: dict[str, list[str | Edge]] = field(default_factory=dict)
    extras: dict[str, list[str | Edge]] = field(default_factory=dict)


def _plans(graph: Graph, query: Probability, hedge: Hedge) -> Iterator[_Plan]:
    sums, roots = _forest(graph, hedge)
    for edge in _spanning_tree(graph, hedge):
        for end in edge:
            sums[end].append(edge)
    free = ~graph.mask(hedge.actions)
    direct = next_steps(graph, hedge.outcomes, free & ~graph.mask(hedge.outer))
    steps = direct if all(root in direct for root in roots) else next_steps(graph, hedge.outcomes, free)
    relays: dict[str, list[str | Edge]] = {}
    for parent, child in dict.fromkeys(edge for root in roots for edge in pairwise(followed(steps, root))):
        relays.setdefault(child, []).append(parent)
    yield _Plan(graph, hedge.inner, sums, roots[0], relays)
    if query.conditions:
        random = Random(0)
        for _ in range(_CONDITIONAL_TRIES):
            yield _entangled(_Plan(graph, hedge.inner, sums, roots[0], relays), hedge, random)


def _forest(graph: Graph, hedge: Hedge) -> tuple[dict[str, list[str | Edge]], list[str]]:
    """Each node's parents, when every node but the roots keeps one child. Inner nodes keep an inner one."""
    parents: dict[str, list[str | Edge]] = {node: [] for node in hedge.outer}
    roots = []
    for node in hedge.outer:
        within = hedge.inner if node in hedge.inner else hedge.outer
        if children := [child for child in graph.children([node]) if child in within]:
            parents[min(children, key=lambda child: len(parents[child]))].append(node)
        else:
            roots.append(node)
    return parents, roots


def _spanning_tree(graph: Graph, hedge: Hedge) -> list[Edge]:
    """It spans the inner nodes by itself. It grows from its newest node, which keeps degrees low."""
    reached, tree = {hedge.inner[0]: 0}, []
    for nodes in (hedge.inner, hedge.outer):
        edges = [edge for edge in graph.bidirected if edge[0] in nodes and edge[1] in nodes]
        while leaving := [(a, b) for a, b in edges if (a in reached) != (b in reached)]:
            tree.append(max(leaving, key=lambda edge: max(reached.get(end, -1) for end in edge)))
            for end in tree[-1]:
                reached.setdefault(end, len(reached))
    return tree


def _entangled(plan: _Plan, hedge: Hedge, random: Random) -> _Plan:
    """With more of the graph's edges in use, so that a condition can tell something about an outcome."""
    graph = plan.graph
    relays = {node: [*sources] for node, sources in plan.relays.items()}
    extras: dict[str, list[str | Edge]] = {}
    matter = set(graph.ancestors(hedge.outcomes)).difference(hedge.actions)
    takers = {node for node in matter if node in hedge.inner or node not in hedge.outer}
    options: list[tuple[str | Edge, Nodes]] = [(a, (b,)) for a, b in graph.directed if b in takers]
    options += ((edge, edge) for edge in graph.bidirected if takers.issuperset(edge))
    for source, heads in random.sample(options, min(len(options), 24)):
        lists = [(extras if head in hedge.inner else relays).setdefault(head, []) for head in heads]
        used = source not in hedge.inner and any(source in plan.sums.get(head, ()) for head in heads)
        if not used and all(len(each) < 3 and source not in each for each in lists) and random.random() < 0.6:
            for each in lists:
                each.append(source)
    return _Plan(graph, plan.inner, plan.sums, plan.noisy, relays, extras)


class _Equations:
    """A plan, written out. A node's bits are read off the position of its value among its values."""

    def __init__(self, plan: _Plan, query: Probability, ranges: Ranges) -> None:
        self._plan = plan
        lists = [each for part in (plan.sums, plan.relays, plan.extras) for each in part.values()]
        sources = dict.fromkeys(source for each in lists for source in each)
        used = {*plan.sums, *plan.relays, *sources, *variables(query)}
        self._nodes = [node for node in plan.graph.order if node in used]
        self._causes = cause_names(plan.graph, [edge for edge in sources if not isinstance(edge, str)])
        self._double = plan.sums.keys() & plan.relays.keys()
        self._states = {node: ranges.of(node, 4 if node in self._double else 2) for node in self._nodes}
        self._slip = Fraction(1, fidelity(len(plan.relays)))

    @property
    def has_room(self) -> bool:
        """Declared values can be too few."""
        needs = {node: 4 if node in self._double else 2 for node in (*self._plan.sums, *self._plan.relays)}
        return all(len(self._states[node]) >= need for node, need in needs.items())

    def definitions(self, *, blind: bool) -> tuple[Definition, ...]:
        """With `blind`, the inner nodes ignore the outer ones."""
        tree = {source for sources in self._plan.sums.values() for source in sources}
        causes = (
            Definition(name, Bernoulli(Literal(Fraction(1, 2 if edge in tree else 4))))
            for edge, name in self._causes.items()
        )
        return (*causes, *(Definition(node, self._mechanism(node, blind)) for node in self._nodes))

    def _mechanism(self, node: str, blind: bool) -> Mechanism:
        plan, bits = self._plan, []
        if node in plan.sums:
            sources = plan.sums[node]
            if blind and node in plan.inner:
                sources = [s for s in sources if {*([s] if isinstance(s, str) else s)} <= {*plan.inner}]
            both = [*sources, *plan.extras.get(node, ())]
            added = [self._bit(source, 0) for source in both if both.count(source) % 2]
            bits.append((_parity(added), Fraction(node == plan.noisy, 10)))
        if node in plan.relays:
            bits.append((_parity([self._carried(source) for source in plan.relays[node]]), self._slip))
        return _drawn(self._states[node], bits)

    def _carried(self, source: str | Edge) -> Expression:
        """A root that is also a relay passes on both of its bits."""
        if source not in self._double:
            return self._bit(source, 0)
        is_root = not any(source in sources for sources in self._plan.sums.values())
        return _parity([self._bit(source, place) for place in ((0, 1) if is_root else (1,))])

    def _bit(self, source: str | Edge, place: int) -> Expression:
        if not isinstance(source, str):
            return Name(self._causes[source])
        states = self._states[source]
        tests = [has_value(source, state, states) for at, state in enumerate(states) if at >> place & 1]
        return reduce(lambda a, b: Operation("or", (a, b)), tests) if tests else Literal(0)


def _parity(bits: Sequence[Expression]) -> Expression:
    return reduce(lambda a, b: Operation("xor", (a, b)), bits) if bits else Literal(0)


def _drawn(states: Row, bits: Sequence[tuple[Expression, Fraction]]) -> Mechanism:
    """Each bit comes with the chance that noise flips it. Values with equal bits are equally likely."""
    if states == BINARY and bits and not bits[0][1]:
        return Assignment(bits[0][0])

    def chance(position: int, place: int, so_far: Fraction) -> Expression:
        if place == len(bits):
            alike = range(position % 2**place, len(states), 2**place)
            return Literal(state_of(so_far / len(alike)))
        test, slip = bits[place]
        on = 1 - slip if position >> place & 1 else slip
        chosen, otherwise = (chance(position, place + 1, so_far * each) for each in (on, 1 - on))
        return otherwise if test == Literal(0) or chosen == otherwise else Choice(chosen, test, otherwise)

    if states == BINARY:
        return Bernoulli(chance(1, 0, Fraction(1)))
    return Categorical(tuple((state, chance(at, 0, Fraction(1))) for at, state in enumerate(states)))


def _confirmed(plan: _Plan, query: Probability, ranges: Ranges, budget: Budget) -> Witnesses | None:
    equations = _Equations(plan, query, ranges)
    if not equations.has_room:
        return None
    both = [equations.definitions(blind=blind) for blind in (False, True)]
    relevant = tuple(each.variable for each in both[0])
    first, second = (Model(each, frozenset(relevant).difference(plan.graph.nodes)) for each in both)
    evaluators = [Evaluator(model.tables, budget) for model in (first, second)]
    for values in some_assignments(free_symbols(query), first.tables):
        left, right = (evaluator.value(query, values) for evaluator in evaluators)
        if left != right and same_distribution(first, second, budget):
            first, second = (completed(plan.graph, each, ranges) for each in both)
            return Witnesses(first, second, relevant, Case(tuple(values.items()), left, right))
    return None
