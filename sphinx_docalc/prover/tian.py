"""Tian's recursion (Tian and Pearl, 2002): whether an effect is identifiable, or its hedge.

Every graph here has only observed nodes, and sets of nodes are masks.
"""

from collections.abc import Callable, Iterator, Sequence

from sphinx_docalc.graphs.graph import Graph
from sphinx_docalc.graphs.masks import spread
from sphinx_docalc.graphs.projection import districts
from sphinx_docalc.kernel.hedge import Hedge
from sphinx_docalc.prover.shapes import Shape


def enclosing_sets(graph: Graph, district: int, within: int = -1) -> tuple[list[int], bool]:
    """Ever smaller districts around this one, and whether they come down to it.

    If they do, the effect on each one can be computed from that on the one before. If not, the
    last one is the outer set of a hedge.
    """
    sets: list[int] = []
    while True:
        ancestors = spread(graph.masks.parents, district, enter=within)
        around = spread(graph.masks.spouses, district, enter=ancestors)
        if around == district:
            return sets, True
        if around == within:
            return [within], False
        sets.append(within := around)


def relevant(graph: Graph, query: Shape) -> int:
    """The nodes that the query's events depend on, once its actions are taken."""
    return graph.masks.ancestors(query.outcomes | query.conditions, over=query.actions) & ~query.actions


def is_identifiable(graph: Graph, query: Shape) -> bool:
    """Rule 2 must already have turned every condition that it can into an action."""
    return all(enclosing_sets(graph, each)[1] for each in districts(graph, relevant(graph, query)))


def in_order(graph: Graph, nodes: int) -> Iterator[tuple[int, int]]:
    """Each of the nodes, parents first, with the mask of those up to and including it."""
    so_far = 0
    for name in graph.order:
        if node := graph.bits[name] & nodes:
            so_far |= node
            yield node, so_far


def small_hedge(graph: Graph, query: Shape) -> Hedge:
    """For a query that isn't identifiable. A small hedge is easier to see and to build models on."""
    for node, so_far in in_order(graph, relevant(graph, query)):
        inner = spread(graph.masks.spouses, node, enter=so_far)
        sets, shrinks = enclosing_sets(graph, inner)
        if not shrinks:
            break

    def parts(kept: int) -> tuple[int, int]:
        """The hedge around `node` that the kept nodes hold, or no outer set."""
        core = spread(graph.masks.spouses, node, enter=inner & kept)
        sets, shrinks = enclosing_sets(graph, core, kept)
        return (0 if shrinks or not sets[-1] & query.actions else sets[-1]), core

    others = [graph.bits[name] for name in graph.names(sets[-1] & ~node)]
    outer, core = parts(fewest(node, others, lambda kept: bool(parts(kept)[0])))
    roots = core & ~graph.masks.parents[core]
    return Hedge(*map(graph.names, (query.actions, query.outcomes | query.conditions, outer, core, roots)))


def fewest(needed: int, optional: Sequence[int], suffices: Callable[[int], bool]) -> int:
    """Leave out optional nodes, early ones first and many at a time, while the rest suffices."""
    kept = needed | sum(optional)
    waiting = [optional] if optional else []
    while waiting:
        group = waiting.pop()
        if suffices(kept & ~sum(group)):
            kept &= ~sum(group)
        elif half := len(group) // 2:
            waiting += [group[half:], group[:half]]
    return kept
