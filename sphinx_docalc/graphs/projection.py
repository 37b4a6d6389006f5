"""Latent projection and districts (Verma and Pearl, 1990; Tian and Pearl, 2002)."""

from collections.abc import Iterable
from itertools import combinations

from sphinx_docalc.graphs.graph import Graph
from sphinx_docalc.graphs.masks import spread


def project(graph: Graph, nodes: Iterable[str]) -> Graph:
    """The graph on `nodes` alone, with the same ancestry and separations in every cut."""
    kept = graph.mask(nodes)
    names, masks = graph.names(kept), graph.masks
    if names == graph.nodes:
        return graph
    # Each node, with the hidden nodes that reach it through hidden nodes alone.
    sources = {name: spread(masks.parents, graph.bits[name], enter=~kept) for name in names}
    shared = {name: mask | masks.spouses[mask] for name, mask in sources.items()}
    return Graph(
        names,
        tuple((p, name) for name in names for p in graph.names(masks.parents[sources[name]] & kept)),
        tuple((a, b) for a, b in combinations(names, 2) if shared[a] & sources[b]),
        graph.latent.intersection(names),
        {name: levels for name, levels in graph.levels.items() if name in sources},
    )


def districts(graph: Graph, within: int) -> list[int]:
    """The parts of `within` that bidirected edges join, as masks."""
    found = []
    while within:
        found.append(spread(graph.masks.spouses, within & -within, enter=within))
        within ^= found[-1]
    return found
