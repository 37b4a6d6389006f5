"""The causal graph: a DAG with bidirected edges for hidden common causes."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from fractions import Fraction
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from sphinx_docalc.errors import InvalidInput
from sphinx_docalc.graphs.masks import Masks, indices, neighbours

if TYPE_CHECKING:
    import networkx as nx

Nodes = tuple[str, ...]
Edge = tuple[str, str]
Level = Fraction | str
"""One of the values that a variable can take: a number, or a word such as `high`."""


class Cut(Struct, frozen=True):
    """Which edges are taken out of a graph."""

    over: Nodes = ()
    under: Nodes = ()
    # Rule 3's Z(W): cut into these too, unless they are ancestors of `spared_by` once `over` is cut.
    over_unless: Nodes = ()
    spared_by: Nodes = ()


class Separation(Struct, frozen=True):
    """The statement that `given` d-separates `left` from `right` in a cut graph."""

    left: Nodes
    right: Nodes
    given: Nodes = ()
    cut: Cut = Cut()


def _no_node(error: KeyError) -> InvalidInput:
    return InvalidInput(f"the graph has no node {error.args[0]}")


@dataclass(frozen=True)
class Graph:
    """Nodes and edges keep the order in which they were declared."""

    nodes: Nodes
    directed: tuple[Edge, ...] = ()
    bidirected: tuple[Edge, ...] = ()
    latent: frozenset[str] = frozenset()
    levels: Mapping[str, tuple[Level, ...]] = field(default_factory=dict)
    sets: Mapping[str, Nodes] = field(default_factory=dict)
    selection: Nodes = ()
    labels: Mapping[str, str] = field(default_factory=dict)
    # x grows to the right and y upwards.
    positions: Mapping[str, tuple[float, float]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if len(self.bits) != len(self.nodes):
            raise InvalidInput("a node is listed twice")
        self.mask(node for edge in (*self.directed, *self.bidirected) for node in edge)
        self.mask(self.latent)
        for one, other in self.bidirected:
            if one == other:
                raise InvalidInput(f"{one} <-> {other} joins a node to itself")
        for node, levels in self.levels.items():
            if len(set(levels)) < len(levels):
                raise InvalidInput(f"{node} needs values that are all different")
        _ = self.order

    def __getstate__(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self)}

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash((self.nodes, self.directed, self.bidirected))

    @cached_property
    def order(self) -> Nodes:
        """The nodes, each after its parents."""
        sorter = TopologicalSorter[str](dict.fromkeys(self.nodes, ()))
        for parent, child in self.directed:
            sorter.add(child, parent)
        try:
            return tuple(sorter.static_order())
        except CycleError as error:
            raise InvalidInput(f"the graph has a cycle: {' -> '.join(error.args[1])}") from None

    @cached_property
    def bits(self) -> dict[str, int]:
        return {node: 1 << index for index, node in enumerate(self.nodes)}

    @cached_property
    def masks(self) -> Masks:
        bits = self.bits
        parents, children, spouses = (dict.fromkeys(self.nodes, 0) for _ in range(3))
        for parent, child in self.directed:
            parents[child] |= bits[parent]
            children[parent] |= bits[child]
        for one, other in self.bidirected:
            spouses[one] |= bits[other]
            spouses[other] |= bits[one]
        return Masks(*(neighbours([*rows.values()]) for rows in (parents, children, spouses)))

    def mask(self, nodes: Iterable[str]) -> int:
        bits, mask = self.bits, 0
        try:
            for node in nodes:
                mask |= bits[node]
        except KeyError as error:
            raise _no_node(error) from None
        return mask

    def names(self, mask: int) -> Nodes:
        return tuple([self.nodes[index] for index in indices(mask)]) if mask else ()

    def cut_masks(self, cut: Cut) -> tuple[int, int]:
        """The nodes that lose their incoming arrows, and those that lose their outgoing ones."""
        over = self.mask(cut.over)
        if cut.over_unless:
            over |= self.mask(cut.over_unless) & ~self.masks.ancestors(self.mask(cut.spared_by), over)
        return over, self.mask(cut.under)

    def edges_after(self, cut: Cut) -> tuple[tuple[Edge, ...], tuple[Edge, ...]]:
        """The directed and the bidirected edges that a cut leaves."""
        (over, under), bits = self.cut_masks(cut), self.bits
        return (
            tuple([(a, b) for a, b in self.directed if not (bits[a] & under or bits[b] & over)]),
            tuple([(a, b) for a, b in self.bidirected if not (bits[a] | bits[b]) & over]),
        )

    def parents(self, nodes: Iterable[str]) -> Nodes:
        return self.names(self.masks.parents[self.mask(nodes)])

    def children(self, nodes: Iterable[str]) -> Nodes:
        return self.names(self.masks.children[self.mask(nodes)])

    def ancestors(self, nodes: Iterable[str], cut: Cut = Cut()) -> Nodes:
        """The nodes themselves are included."""
        return self.names(self.masks.ancestors(self.mask(nodes), *self.cut_masks(cut)))

    def descendants(self, nodes: Iterable[str], cut: Cut = Cut()) -> Nodes:
        """The nodes themselves are included."""
        return self.names(self.masks.descendants(self.mask(nodes), *self.cut_masks(cut)))

    def holds(self, separation: Separation) -> bool:
        sides = map(self.mask, (separation.left, separation.right, separation.given))
        left, right, given = sides
        return self.masks.separated(left, right, given, *self.cut_masks(separation.cut))

    def separated(
        self,
        left: Iterable[str],
        right: Iterable[str],
        given: Iterable[str] = (),
        *,
        over: Iterable[str] = (),
        under: Iterable[str] = (),
    ) -> bool:
        """Whether `given` d-separates the sides, with arrows into `over` and out of `under` cut."""
        # One loop and no calls, since making the masks costs as much as the search does.
        bits, masks = self.bits, []
        try:
            for nodes in (left, right, given, over, under):
                mask = 0
                for node in (nodes,) if isinstance(nodes, str) else nodes:
                    mask |= bits[node]
                masks.append(mask)
        except KeyError as error:
            raise _no_node(error) from None
        one, other, held, no_heads, no_tails = masks
        if not one or not other:
            raise InvalidInput("each side of a separation needs a node")
        if shared := one & other | (one | other) & held:
            raise InvalidInput(f"the sets overlap in {', '.join(self.names(shared))}")
        return self.masks.separated(one, other, held, no_heads, no_tails)

    def to_networkx(self) -> nx.DiGraph[str]:
        """A DAG in which nodes have a `latent` attribute, and `A <-> B` is a latent parent."""
        import networkx as nx

        dag: nx.DiGraph[str] = nx.DiGraph()
        dag.add_nodes_from((node, {"latent": node in self.latent}) for node in self.nodes)
        dag.add_edges_from(self.directed)
        for one, other in self.bidirected:
            cause = f"U_{one}_{other}"
            while cause in dag:
                cause += "_"
            dag.add_node(cause, latent=True, bidirected=True)
            dag.add_edges_from([(cause, one), (cause, other)])
        return dag
