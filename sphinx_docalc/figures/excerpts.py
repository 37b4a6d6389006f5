"""A graph too large to read is drawn in part, or not at all."""

from collections.abc import Iterable

from msgspec.structs import replace

from sphinx_docalc.figures.scene import Scene
from sphinx_docalc.graphs.graph import Cut, Graph, Nodes
from sphinx_docalc.graphs.paths import Path

MOST_NODES = 40
MOST_EDGES = 80


def drawable(scene: Scene, paths: Iterable[Path] = ()) -> Scene | None:
    """The scene itself if it fits, or else the part that it and `paths` are about, if that does."""
    graph = scene.graph
    if _fits(graph):
        return scene
    over, under = map(graph.names, graph.cut_masks(scene.cut))
    on_paths = (node for path in (*scene.lit, *paths) for node in path.nodes)
    relevant = graph.names(graph.mask((*scene.marked, *scene.conditioned, *over, *under, *on_paths)))
    around = graph.names(graph.mask((*relevant, *graph.parents(relevant), *graph.children(relevant))))
    for nodes in (around, relevant):
        if 0 < len(nodes) <= MOST_NODES and _fits(part := _induced(graph, nodes)):
            return replace(scene, graph=part, cut=Cut(over, under))
    return None


def too_large(graph: Graph) -> str:
    return f"This graph, with {len(graph.nodes):,} nodes and {_edges(graph):,} edges, is too large to draw."


def only_part(part: Graph, whole: Graph) -> str:
    return f"Only {len(part.nodes)} of the graph's {len(whole.nodes):,} nodes are drawn."


def _edges(graph: Graph) -> int:
    return len(graph.directed) + len(graph.bidirected)


def _fits(graph: Graph) -> bool:
    return len(graph.nodes) <= MOST_NODES and _edges(graph) <= MOST_EDGES


def _induced(graph: Graph, nodes: Nodes) -> Graph:
    kept = frozenset(nodes)
    return Graph(
        nodes,
        tuple(filter(kept.issuperset, graph.directed)),
        tuple(filter(kept.issuperset, graph.bidirected)),
        graph.latent & kept,
        labels=graph.labels,
        positions=graph.positions,
    )
