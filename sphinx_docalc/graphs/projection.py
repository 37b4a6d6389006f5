"""Latent projection and districts (Verma and Pearl, 1990; Tian and Pearl, 2002)."""

from collections.abc import Iterable

from sphinx_docalc.graphs.graph import Graph, Nodes
from sphinx_docalc.graphs.masks import spread


def project(graph: Graph, nodes: Iterable[str]) -> Graph:
    """The graph on `nodes` alone, with the same ancestry and separations in every cut."""
    kept = graph.mask(nodes)
    names, masks = graph.names(kept), graph.masks
    if names == graph.nodes:
        return graph
    # Each node, with the hidden nodes that reach it through hidden nodes alone.
    sources = {name: spread(masks.parents, graph.bits[name], enter=~kept) for name in names}

    def later_spouses(name: str) -> Nodes:
        causes = sources[name] | masks.spouses[sources[name]]
        effects = masks.children[spread(masks.children, causes & ~kept, enter=~kept)]
        return graph.names((causes | effects) & kept & -(graph.bits[name] << 1))

    return Graph(
        names,
        tuple((p, name) for name in names for p in graph.names(masks.parents[sources[name]] & kept)),
        tuple((name, other) for name in names for other in later_spouses(name)),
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
