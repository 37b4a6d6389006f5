"""Paths, as the evidence that a separation holds or fails. No search here lists all paths."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from enum import Enum
from functools import cached_property, lru_cache

from msgspec import Struct

from sphinx_docalc.graphs.graph import Cut, Graph, Nodes, Separation


class Arrow(Enum):
    FORWARD = "->"
    BACKWARD = "<-"
    BOTH = "<->"


class Junction(Enum):
    """How two edges of a path meet at a node."""

    CHAIN = "chain"
    FORK = "fork"
    COLLIDER = "collider"


_TURNED = {Arrow.FORWARD: Arrow.BACKWARD, Arrow.BACKWARD: Arrow.FORWARD, Arrow.BOTH: Arrow.BOTH}


class Path(Struct, frozen=True, dict=True):
    """`arrows[i]` joins `nodes[i]` to `nodes[i + 1]`. No node repeats."""

    nodes: Nodes
    arrows: tuple[Arrow, ...]

    @property
    def backwards(self) -> Path:
        return Path(self.nodes[::-1], tuple(_TURNED[arrow] for arrow in reversed(self.arrows)))

    @property
    def edges(self) -> tuple[Path, ...]:
        return tuple(Path(self.nodes[i : i + 2], (arrow,)) for i, arrow in enumerate(self.arrows))

    @cached_property
    def junctions(self) -> dict[str, Junction]:
        """The kind of each inner node, in order."""
        return dict(zip(self.nodes[1:-1], map(_junction, self.arrows, self.arrows[1:]), strict=True))


def _junction(before: Arrow, after: Arrow) -> Junction:
    heads = (before is not Arrow.BACKWARD) + (after is not Arrow.FORWARD)
    return (Junction.FORK, Junction.CHAIN, Junction.COLLIDER)[heads]


def edges_of(graph: Graph, cut: Cut = Cut()) -> tuple[Path, ...]:
    """The edges that a cut leaves, each as a path of two nodes."""
    directed, bidirected = graph.edges_after(cut)
    kinds = ((directed, Arrow.FORWARD), (bidirected, Arrow.BOTH))
    return tuple(Path(edge, (arrow,)) for edges, arrow in kinds for edge in edges)


def absent(edges: Iterable[Path], among: Iterable[Path]) -> tuple[Path, ...]:
    """The edges that aren't among the others, whichever way round each is written."""
    known = set(among)
    return tuple(edge for edge in edges if edge not in known and edge.backwards not in known)


def blockers(graph: Graph, path: Path, given: Nodes, cut: Cut = Cut()) -> Nodes:
    """The given chains and forks of a path, and its colliders with no given descendant."""
    opened = set(graph.ancestors(given, cut))
    return tuple(
        node
        for node, junction in path.junctions.items()
        if (node not in opened if junction is Junction.COLLIDER else node in given)
    )


def open_path(graph: Graph, separation: Separation) -> Path | None:
    """A shortest path that breaks the separation, or None if it holds."""
    if graph.holds(separation):
        return None
    hops = _hops(graph, separation.cut)
    given, opened = set(separation.given), set(graph.ancestors(separation.given, separation.cut))

    # A shortest open walk never repeats a node: with the loop taken out it would still be open.
    def onward(arrival: Arrow | None, node: str) -> Iterable[_Hop]:
        if arrival is None:
            return hops[node]
        return [
            (arrow, other)
            for arrow, other in hops[node]
            if (node in opened if _junction(arrival, arrow) is Junction.COLLIDER else node not in given)
        ]

    return _shortest(separation.left, set(separation.right), onward)


def directed_path(graph: Graph, sources: Nodes, targets: Nodes, cut: Cut = Cut()) -> Path | None:
    """A shortest directed path from some source to some target, if there is one."""
    if both := [node for node in sources if node in targets]:
        return Path((both[0],), ())
    if set(targets).isdisjoint(graph.descendants(sources, cut)):
        return None
    hops = _hops(graph, cut)
    return _shortest(sources, set(targets), lambda _, node: (h for h in hops[node] if h[0] is Arrow.FORWARD))


def paths_between(graph: Graph, left: Nodes, right: Nodes, cut: Cut = Cut()) -> Iterator[Path]:
    """The paths that meet `left` and `right` only at their ends, each found in polynomial time.

    Lawler's method: every other path follows a known one for a while, and then turns off it.
    """
    hops, goals = _hops(graph, cut), set(right)
    waiting: list[tuple[Path, int, tuple[_Hop, ...]]] = [(Path((node,), ()), 0, ()) for node in left[::-1]]

    def turn_off(known: Path, at: int, tried: tuple[_Hop, ...]) -> Path | None:
        avoided = {*left, *known.nodes[: at + 1]}

        def onward(arrival: Arrow | None, node: str) -> Iterable[_Hop]:
            return (hop for hop in hops[node] if hop[1] not in avoided and (arrival or hop not in tried))

        rest = _shortest(known.nodes[at : at + 1], goals, onward)
        return rest and Path(known.nodes[:at] + rest.nodes, known.arrows[:at] + rest.arrows)

    while waiting:
        known, at, tried = waiting.pop()
        if path := turn_off(known, at, tried):
            yield path
            for i in range(at, len(path.arrows)):
                waiting.append((path, i, (*(tried if i == at else ()), (path.arrows[i], path.nodes[i + 1]))))


_Hop = tuple[Arrow, str]
"""An edge, and the node that it leads to."""

_Visit = tuple[Arrow | None, str]
"""A node, and the edge that led to it unless the search began there."""


@lru_cache(maxsize=64)
def _hops(graph: Graph, cut: Cut) -> dict[str, list[_Hop]]:
    hops: dict[str, list[_Hop]] = {node: [] for node in graph.nodes}
    for edges, arrow in zip(graph.edges_after(cut), (Arrow.FORWARD, Arrow.BOTH), strict=True):
        turned = _TURNED[arrow]
        for one, other in edges:
            hops[one].append((arrow, other))
            hops[other].append((turned, one))
    return hops


def _shortest(
    starts: Nodes, goals: Collection[str], onward: Callable[[Arrow | None, str], Iterable[_Hop]]
) -> Path | None:
    """Breadth-first search."""
    before: dict[_Visit, _Visit | None] = {(None, node): None for node in starts}
    queue = deque(before)
    while queue:
        visit = queue.popleft()
        for hop in onward(*visit):
            if hop not in before:
                before[hop] = visit
                if hop[1] in goals:
                    return _traced(hop, before)
                queue.append(hop)
    return None


def _traced(end: _Visit, before: dict[_Visit, _Visit | None]) -> Path:
    visits = [end]
    while earlier := before[visits[-1]]:
        visits.append(earlier)
    visits.reverse()
    return Path(tuple(node for _, node in visits), tuple(arrow for arrow, _ in visits if arrow))
