"""A scene in words, for readers who don't see the picture."""

from collections.abc import Iterable
from itertools import chain

from sphinx_docalc.figures.scene import Scene
from sphinx_docalc.graphs.graph import Edge
from sphinx_docalc.graphs.paths import Arrow, Path

_ARROWS = {Arrow.FORWARD: "→", Arrow.BACKWARD: "←", Arrow.BOTH: "↔"}


def describe(scene: Scene) -> str:
    graph = scene.graph
    kept = _edges(*graph.edges_after(scene.cut))
    joined = {*chain(*graph.directed, *graph.bidirected)}
    facts = {
        "Causal graph": [*kept, *(node for node in graph.nodes if node not in joined)] or ["no edges"],
        "Cut": [edge for edge in _edges(graph.directed, graph.bidirected) if edge not in kept],
        "Labels": [f"{node} is {graph.labels[node]}" for node in graph.nodes if node in graph.labels],
        "Unobserved": [node for node in graph.nodes if node in graph.latent],
        "Conditioned on": scene.conditioned,
        "Ringed": scene.marked,
        "Lit": [*map(_path, scene.lit)],
    }
    return " ".join(f"{title}: {', '.join(items)}." for title, items in facts.items() if items)


def key(scene: Scene) -> str:
    """What the looks of a picture mean, for those that it uses."""
    graph = scene.graph
    looks = {
        "Faint edges are cut.": graph.edges_after(scene.cut) != (graph.directed, graph.bidirected),
        "Shaded nodes are given.": scene.conditioned,
    }
    return " ".join(words for words, used in looks.items() if used)


def _edges(directed: Iterable[Edge], bidirected: Iterable[Edge]) -> list[str]:
    return [*map(" → ".join, directed), *map(" ↔ ".join, bidirected)]


def _path(path: Path) -> str:
    hops = zip(path.arrows, path.nodes[1:], strict=True)
    return path.nodes[0] + "".join(f" {_ARROWS[arrow]} {node}" for arrow, node in hops)
