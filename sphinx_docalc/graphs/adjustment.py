"""The complete adjustment criterion (Shpitser, VanderWeele and Robins, 2010), and its minimal sets.

In the form of van der Zander, Liśkiewicz and Textor (2019), a set must hold no descendant of a node on a
causal path, and must separate treatment from outcome once each causal path has lost its first edge.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace

from sphinx_docalc.graphs.graph import Cut, Graph, Nodes
from sphinx_docalc.graphs.masks import Neighbours, indices, neighbours, spread
from sphinx_docalc.graphs.projection import districts


def causal_nodes(graph: Graph, treatment: Nodes, outcome: Nodes, cut: Cut = Cut()) -> Nodes:
    """The nodes after the first on the directed paths to the outcome that leave the treatment for good."""
    x, (over, under), masks = graph.mask(treatment), graph.cut_masks(cut), graph.masks
    reached = masks.descendants(x, over | x, under)
    return graph.names(reached & masks.ancestors(graph.mask(outcome), over | x, under) & ~x)


def without_causal_paths(graph: Graph, treatment: Nodes, outcome: Nodes, cut: Cut = Cut()) -> Graph:
    """The proper back-door graph, which lacks the first edge of each causal path of the cut graph."""
    sources, causal = set(treatment), set(causal_nodes(graph, treatment, outcome, cut))
    return replace(
        graph, directed=tuple((a, b) for a, b in graph.directed if a not in sources or b not in causal)
    )


def adjustable_ancestors(graph: Graph, treatment: Nodes, outcome: Nodes, cut: Cut = Cut()) -> Nodes:
    """The ancestors that may be adjusted for. They hold every minimal set, and serve if any set does."""
    x, y, causal = map(graph.mask, (treatment, outcome, causal_nodes(graph, treatment, outcome, cut)))
    over, under = graph.cut_masks(cut)
    barred = x | y | graph.mask(graph.latent) | graph.masks.descendants(causal, over | x, under)
    return graph.names(graph.masks.ancestors(x | y, over, under) & ~barred)


def minimal_adjustments(
    graph: Graph, treatment: Nodes, outcome: Nodes, cut: Cut = Cut(), within: Nodes | None = None
) -> Iterator[Nodes]:
    """Each minimal adjustment set, after polynomial work. They are minimal separators of a moral graph."""
    directed, bidirected = graph.edges_after(cut)
    graph = replace(graph, directed=directed, bidirected=bidirected)
    x, y, allowed = map(graph.mask, (treatment, outcome, adjustable_ancestors(graph, treatment, outcome)))
    if within is not None:
        allowed &= graph.mask(within)
    moral = _moralised(without_causal_paths(graph, treatment, outcome), x | y)
    return map(graph.names, _minimal_separators(moral, x, y, barred=~allowed))


def _moralised(graph: Graph, nodes: int) -> Neighbours:
    """Among the ancestors of `nodes`, each district and its parents are all joined to one another."""
    rows = [0] * len(graph.nodes)
    for district in districts(graph, graph.masks.ancestors(nodes)):
        clique = district | graph.masks.parents[district]
        for index in indices(clique):
            rows[index] |= clique
    return neighbours(rows)


def _minimal_separators(joined: Neighbours, left: int, right: int, barred: int) -> Iterator[int]:
    """Kloks and Kratsch (1998): push a known separator past one of its nodes, towards `right`."""
    seen, sides = set[int](), deque([left])
    while sides:
        side = spread(joined, sides.popleft(), enter=barred)
        if side & right:
            continue
        beyond = spread(joined, right, enter=~joined[side])
        separator = joined[beyond] & ~beyond
        if separator not in seen:
            seen.add(separator)
            yield separator
            before = spread(joined, left, enter=~separator)
            sides.extend(before | 1 << index for index in indices(separator))
