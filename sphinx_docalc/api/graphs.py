"""Graphs from text and from networkx."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable
from dataclasses import fields
from functools import cached_property
from typing import TYPE_CHECKING, Any

from sphinx_docalc.errors import InvalidInput
from sphinx_docalc.graphs import graph as core
from sphinx_docalc.notation.graphs.reading import read_graph
from sphinx_docalc.notation.printing.graphs import graph_source

if TYPE_CHECKING:
    import networkx as nx

# What a networkx graph keeps in its `graph` attribute, under this key, so that nothing is lost.
_KEY = "docalc"
_WORD = re.compile(r"[^\W\d]\w*")
_NODE_DETAILS = ("levels", "labels", "positions")


class Graph(core.Graph):
    """A causal graph that displays itself. The order of its nodes and edges doesn't affect equality."""

    @cached_property
    def bare(self) -> core.Graph:
        """The graph as the checker takes it, whose caches do depend on that order."""
        return core.Graph(**_fields(self))

    @cached_property
    def _shape(self) -> Hashable:
        pairs = frozenset(map(frozenset, self.bidirected))
        return frozenset(self.nodes), frozenset(self.directed), pairs, frozenset(self.latent)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Graph):
            return NotImplemented
        details = ("_shape", "sets", "selection", *_NODE_DETAILS)
        return all(getattr(self, name) == getattr(other, name) for name in details)

    def __hash__(self) -> int:
        return hash(self._shape)

    def __str__(self) -> str:
        """Text that `parse_graph` reads back."""
        return graph_source(self)

    def __repr__(self) -> str:
        return f"parse_graph({str(self)!r})"

    def _repr_svg_(self) -> str:
        from sphinx_docalc.figures.scene import Scene
        from sphinx_docalc.figures.svg import svg

        return svg(Scene(self.bare))

    def to_networkx(self) -> nx.DiGraph[str]:
        """A DAG in which nodes have a `latent` attribute, and `A <-> B` is a latent parent."""
        dag = super().to_networkx()
        details = {name: dict(getattr(self, name)) for name in ("sets", *_NODE_DETAILS)}
        dag.graph[_KEY] = {**details, "selection": self.selection}
        return dag


def parse_graph(text: str) -> Graph:
    """Read the body of a `do:graph`: arrows, dagitty or DOT. Raises `InvalidInput`."""
    return Graph(**_fields(read_graph(clean_text(text, "parse_graph"))))


def from_networkx(digraph: nx.DiGraph[str], latent: Iterable[str] = ()) -> Graph:
    """The graph of a networkx DAG. A node is latent if it is in `latent`, or has `latent=True`."""
    import networkx as nx

    if not isinstance(digraph, nx.DiGraph):
        raise TypeError(f"from_networkx needs a networkx.DiGraph, not {type(digraph).__name__}")
    for node in digraph:
        if not isinstance(node, str):
            raise InvalidInput(
                f"nodes must be names, and {node!r} is {type(node).__name__}. "
                'Rename them first: networkx.relabel_nodes(digraph, lambda node: f"V{node}")'
            )
    hidden = dict.fromkeys([latent] if isinstance(latent, str) else latent)
    if unknown := [node for node in hidden if node not in digraph]:
        raise InvalidInput(f"latent names {unknown[0]!r}, which is not a node of the graph")
    hidden |= dict.fromkeys(node for node in digraph if digraph.nodes[node].get("latent"))
    arcs = {node: (*digraph.successors(node),) for node in hidden if _is_arc(digraph, node)}
    nodes = tuple(node for node in digraph if node not in arcs)
    return Graph(
        nodes,
        tuple((node, child) for node in nodes for child in digraph.successors(node)),
        tuple((one, other) for one, other in arcs.values()),
        frozenset(hidden).difference(arcs),
        **_details(digraph),
    )


def _is_arc(digraph: nx.DiGraph[str], node: str) -> bool:
    """Whether `to_networkx` made this node for a `<->`, and it has kept that shape."""
    marked = digraph.nodes[node].get("bidirected")
    return bool(marked) and not digraph.pred[node] and len(digraph.succ[node]) == 2


def _details(digraph: nx.DiGraph[str]) -> dict[str, Any]:
    """What `to_networkx` stored, for the nodes that are still there."""
    stored = digraph.graph.get(_KEY, {})
    details: dict[str, Any] = {
        name: {node: value for node, value in stored.get(name, {}).items() if node in digraph}
        for name in _NODE_DETAILS
    }
    details["sets"] = {
        name: nodes for name, nodes in stored.get("sets", {}).items() if {*nodes} <= {*digraph}
    }
    details["selection"] = tuple(node for node in stored.get("selection", ()) if node in digraph)
    return details


def _fields(graph: core.Graph) -> dict[str, Any]:
    return {each.name: getattr(graph, each.name) for each in fields(graph)}


def as_graph(graph: Graph | str, caller: str) -> core.Graph:
    if isinstance(graph, str):
        return read_graph(clean_text(graph, caller))
    if not isinstance(graph, Graph):
        kind = type(graph).__name__
        raise TypeError(f"{caller} needs a graph from parse_graph or from_networkx, not {kind}")
    if odd := [node for node in graph.nodes if not (node.isidentifier() or _WORD.fullmatch(node))]:
        raise InvalidInput(
            f"a formula can't name the node {odd[0]!r}. Rename it to one word, with networkx.relabel_nodes"
        )
    return graph.bare


def clean_text(text: str, caller: str) -> str:
    """The text, as it would be if it were read from a page."""
    if not isinstance(text, str):
        raise TypeError(f"{caller} needs text, not {type(text).__name__}")
    return text.removeprefix("\N{BYTE ORDER MARK}").replace("\r\n", "\n").replace("\r", "\n")
