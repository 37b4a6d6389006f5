"""Graphs from text and from networkx."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import fields
from functools import cached_property
from typing import TYPE_CHECKING, Any

from sphinx_docalc.errors import InvalidInput
from sphinx_docalc.graphs import graph as core
from sphinx_docalc.notation.graphs.draft import marks_latent
from sphinx_docalc.notation.graphs.reading import read_graph
from sphinx_docalc.notation.printing.graphs import graph_source

if TYPE_CHECKING:
    import networkx as nx

# A networkx node keeps its details under this key, so that they follow it when it is renamed.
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
        for name in _NODE_DETAILS:
            for node, detail in getattr(self, name).items():
                dag.nodes[node].setdefault(_KEY, {})[name] = detail
        for name, nodes in (*self.sets.items(), ("", self.selection)):
            for at, node in enumerate(nodes):
                dag.nodes[node].setdefault(_KEY, {}).setdefault("sets", {})[name] = at, len(nodes)
        dag.graph[_KEY] = {"empty sets": [name for name, nodes in self.sets.items() if not nodes]}
        return dag


def parse_graph(text: str) -> Graph:
    """Read the body of a `do:graph`: arrows, dagitty or DOT. Raises `InvalidInput`."""
    return Graph(**_fields(read_graph(clean_text(text, "parse_graph"))))


def from_networkx(digraph: nx.DiGraph[str], latent: Iterable[str] = ()) -> Graph:
    """The graph of a networkx DAG. A node is latent if it is in `latent`, or an attribute says so."""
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
    hidden |= dict.fromkeys(node for node in digraph if _is_marked_latent(digraph.nodes[node]))
    arcs = {node: (*digraph.successors(node),) for node in hidden if _is_arc(digraph, node)}
    nodes = tuple(node for node in digraph if node not in arcs)
    return Graph(
        nodes,
        tuple((node, child) for node in nodes for child in digraph.successors(node)),
        tuple((one, other) for one, other in arcs.values()),
        frozenset(hidden).difference(arcs),
        **_details(digraph),
    )


def _is_marked_latent(attributes: Mapping[Any, object]) -> bool:
    """A table's empty cell says nothing, and a DOT file's value may still have its quotes."""
    written = ((str(key), str(value).strip('"')) for key, value in attributes.items())
    return any(marks_latent(key, value) for key, value in written if value not in ("", "None", "nan", "<NA>"))


def _is_arc(digraph: nx.DiGraph[str], node: str) -> bool:
    """Whether `to_networkx` made this node for a `<->`, and it has kept that shape."""
    marked = digraph.nodes[node].get("bidirected")
    return bool(marked) and not digraph.pred[node] and len(digraph.succ[node]) == 2


def _details(digraph: nx.DiGraph[str]) -> dict[str, Any]:
    """What `to_networkx` stored. A set that has lost a member goes. The selection is a set with no name."""
    stored = {node: attributes.get(_KEY, {}) for node, attributes in digraph.nodes.items()}
    details: dict[str, Any] = {
        name: {node: each[name] for node, each in stored.items() if name in each} for name in _NODE_DETAILS
    }
    members = defaultdict(list)
    for node, each in stored.items():
        for name, (at, size) in each.get("sets", {}).items():
            members[name].append((at, size, node))
    sets = {name: tuple(node for _, _, node in sorted(found)) for name, found in members.items()}
    details["selection"] = sets.pop("", ())
    details["sets"] = {name: nodes for name, nodes in sets.items() if len(nodes) == members[name][0][1]}
    details["sets"] |= dict.fromkeys(digraph.graph.get(_KEY, {}).get("empty sets", ()), ())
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
