"""How to rid a term of its actions, worked out on shapes. Parts that repeat are shared."""

from __future__ import annotations

from functools import cached_property

from msgspec import Struct

from sphinx_docalc.errors import WorkLimit
from sphinx_docalc.graphs.graph import Graph
from sphinx_docalc.graphs.masks import spread
from sphinx_docalc.prover.shapes import Calculus, Shape
from sphinx_docalc.prover.tian import enclosing_sets, fewest, in_order, relevant

MAX_TERMS = 10_000
MAX_NESTED_DISTRICTS = 20


class Factor(Struct, frozen=True, eq=False):
    """A term, and what the rules turn it into: a term with no action, or one to expand in turn."""

    source: Shape
    target: Shape
    expansion: Expansion | None = None


class Chained(Struct, frozen=True, eq=False):
    """A sum over a product, by the chain rule."""

    over: int
    factors: tuple[Factor, ...]


class Expansion(Struct, frozen=True, eq=False, dict=True):
    """By probability alone, `term` is `upper` divided by `lower`."""

    term: Shape
    upper: Chained
    lower: Chained

    @property
    def factors(self) -> tuple[Factor, ...]:
        return self.upper.factors + self.lower.factors

    @cached_property
    def free(self) -> int:
        """Its free variables when written out, which may be more than the term's own."""
        free = self.term.outcomes | self.term.given
        for chained in (self.upper, self.lower):
            for each in chained.factors:
                free |= (each.expansion.free if each.expansion else each.target.given) & ~chained.over
        return free

    @cached_property
    def size(self) -> int:
        """How many terms it has when written out in full."""
        return sum(each.expansion.size if each.expansion else 1 for each in self.factors)


def adjustment(graph: Graph, query: Shape) -> Expansion | None:
    """The adjustment formula over a minimal back-door set, if there is one."""
    masks, calculus = graph.masks, Calculus(graph)
    y, x, w = query

    def suffices(z: int) -> bool:
        observable = masks.separated(y, x, z | w, under=x)
        return observable and bool(z) and not calculus.smallest(Shape(z, x, w)).actions

    allowed = masks.ancestors(y | x | w) & ~masks.descendants(x) & ~(y | w)
    if not suffices(allowed):
        return None
    z = fewest(0, [node for node, _ in in_order(graph, allowed)], suffices)
    sources = Shape(y, x, z | w), Shape(z, x, w)
    targets = Shape(y, 0, x | z | w), sources[1]
    factors = tuple(map(Factor, sources, map(calculus.smallest, targets)))
    return Expansion(query, Chained(z, factors), Chained(0, ()))


class Planner:
    """For an identifiable query. `expansions` lists every shared part, each after those it uses."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._calculus = Calculus(graph)
        self._terms = 0
        self.expansions: dict[Shape, Expansion] = {}

    def plan(self, query: Shape) -> Expansion:
        whole = relevant(self._graph, query)
        given = relevant(self._graph, query._replace(outcomes=0))
        return self._expansion(query, whole, given, None)

    def _expansion(self, term: Shape, upper: int, lower: int, around: list[int] | None) -> Expansion:
        def chained(nodes: int, shown: int) -> Chained:
            factors = [self._factor(term.actions, *each, around) for each in in_order(self._graph, nodes)]
            # Effects before their causes, as textbooks write it, but what becomes a sum goes last.
            factors.reverse()
            return Chained(nodes & ~shown, tuple(sorted(factors, key=lambda f: bool(f.expansion))))

        return Expansion(
            term, chained(upper, term.outcomes | term.conditions), chained(lower, term.conditions)
        )

    def _factor(self, actions: int, node: int, so_far: int, inherited: list[int] | None) -> Factor:
        graph, masks = self._graph, self._graph.masks
        source = Shape(node, actions, so_far & ~node)
        district = spread(masks.spouses, node, enter=so_far)
        blanket = (district | masks.parents[district]) & ~node
        around, _ = enclosing_sets(graph, district)
        self._terms += 1
        if self._terms > MAX_TERMS or len(around) > MAX_NESTED_DISTRICTS:
            limits = f"{MAX_TERMS:,} terms, in ratios nested {MAX_NESTED_DISTRICTS} deep"
            raise WorkLimit(f"the effect is identifiable, but a derivation may have at most {limits}")
        if inherited is not None and len(around) > 1:
            # Staying inside the sets of the term above keeps the number of parts polynomial.
            earlier = next(mask for each, mask in in_order(graph, -1) if each == node)
            narrowed = (spread(masks.spouses, district, enter=each & earlier) for each in inherited)
            around = [each for each in narrowed if each != district]
        if not around or not (outside := masks.parents[around[-1]] & ~around[-1]):
            return Factor(source, self._calculus.smallest(Shape(node, 0, blanket)))
        target = Shape(node, outside, blanket & around[-1])
        if target not in self.expansions:
            covering = (mask for _, mask in in_order(graph, around[-1]) if not target.conditions & ~mask)
            lower = next(covering) if target.conditions else 0
            self.expansions[target] = self._expansion(target, around[-1], lower, around[:-1])
        return Factor(source, target, self.expansions[target])
