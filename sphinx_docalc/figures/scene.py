"""What a figure shows, before it has any geometry."""

from msgspec import Struct

from sphinx_docalc.graphs.graph import Cut, Graph, Nodes
from sphinx_docalc.graphs.paths import Path


class Scene(Struct, frozen=True):
    """Every scene of one graph has the same node positions. Cut edges are ghosted."""

    graph: Graph
    cut: Cut = Cut()
    conditioned: Nodes = ()
    # Always lit: an open path, or single edges as paths of two nodes.
    lit: tuple[Path, ...] = ()
    # Ringed: the sides of a separation, or a hedge's inner set.
    marked: Nodes = ()
