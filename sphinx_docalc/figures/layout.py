"""Where the nodes go: where the author put them, or else as a textbook would."""

from cmath import rect, tau
from collections.abc import Iterable, Iterator, Mapping
from itertools import combinations
from statistics import median

from sphinx_docalc.figures.layering import PIXELS_PER_INCH, Link, centres
from sphinx_docalc.figures.routing import is_clear
from sphinx_docalc.figures.shapes import Box, corners, crosses
from sphinx_docalc.figures.spines import ABOVE, sides, spines
from sphinx_docalc.graphs.graph import Edge, Graph, Nodes

# The room between neighbouring nodes, for an arrow.
GAP = 50.0
# A node moves this far at most to line up with others. It is under half the room between any two.
SLIP = 12.0

Sizes = Mapping[str, complex]
Boxes = dict[str, Box]
Attributes = Mapping[str, object]


def place(graph: Graph, sizes: Sizes) -> Boxes:
    if boxes := _as_written(graph, sizes):
        return _completed(graph, sizes, boxes)
    best, fewest = boxes, float("inf")
    for rank, boxes in enumerate(_candidates(graph, sizes)):
        flaws = _flaws(graph, boxes) + 0.3 * rank
        if flaws < fewest:
            best, fewest = boxes, flaws
        if fewest <= 1:
            break
    return _lined_up(best)


def _lined_up(boxes: Boxes) -> Boxes:
    """An arrow that is almost level or upright looks like a slip, so its ends move into line."""
    across = _snapped(box.centre.real for box in boxes.values())
    down = _snapped(box.centre.imag for box in boxes.values())
    return {
        node: Box(complex(across[box.centre.real], down[box.centre.imag]), box.size)
        for node, box in boxes.items()
    }


def _snapped(coordinates: Iterable[float]) -> dict[float, float]:
    groups: list[list[float]] = []
    for each in sorted(coordinates):
        if not groups or each - groups[-1][0] >= SLIP:
            groups.append([])
        groups[-1].append(each)
    return {each: median(group) for group in groups for each in group}


def ring(sizes: Sizes, spread: float) -> Boxes:
    radius = spread * len(sizes) * (max(map(abs, sizes.values())) + GAP / 2) / tau
    return {
        node: Box(rect(radius, tau * index / len(sizes)), size)
        for index, (node, size) in enumerate(sizes.items())
    }


def _flaws(graph: Graph, boxes: Boxes) -> float:
    """Counts the arrows that would have to bend around a node, and the edges that would cross."""
    straight, bent = [], 0
    for edge in graph.directed:
        if edge[0] in boxes and edge[1] in boxes:
            line = [boxes[node].centre for node in edge]
            if is_clear(line, edge, boxes):
                straight.append(line)
            else:
                bent += 1
    crossings = sum(crosses(one, *other) for one, other in combinations(straight, 2))
    return bent + 1.25 * crossings


def _as_written(graph: Graph, sizes: Sizes) -> Boxes:
    """The author's positions, at the smallest scale that leaves room for the arrows."""
    written = {node: complex(*graph.positions[node]).conjugate() for node in sizes if node in graph.positions}
    if len(written) < 2:
        return {}
    low, high = corners(written.values())
    spots: dict[str, complex] = {}
    for node, spot in written.items():
        # A node on top of another is placed as if it had no position.
        if all(abs(spot - other) > abs(high - low) / 50 for other in spots.values()):
            spots[node] = spot

    def scale_for(one: str, other: str) -> float:
        apart, room = spots[one] - spots[other], (sizes[one] + sizes[other]) / 2
        ways = ((room.real, abs(apart.real)), (room.imag, abs(apart.imag)))
        touching = min(needed / had for needed, had in ways if had)
        return min(touching, abs(room) / abs(apart)) + 0.85 * GAP / abs(apart)

    scale = max((scale_for(*pair) for pair in combinations(spots, 2)), default=1)
    return {node: Box((spot - low) * scale, sizes[node]) for node, spot in spots.items()}


def _completed(graph: Graph, sizes: Sizes, boxes: Boxes) -> Boxes:
    """Adds each node that has no position, at the best free spot near its neighbours."""
    edges = (*graph.directed, *graph.bidirected)
    for node in [node for node in graph.nodes if node not in boxes]:
        near = [box.centre for other, box in boxes.items() if {(node, other), (other, node)} & {*edges}]
        near = near or [box.centre for box in boxes.values()]
        spots = sorted(
            _free_spots(sizes[node], sum(near) / len(near), boxes), key=lambda box: _span(box, near)
        )
        boxes[node] = min(spots[:8], key=lambda box: _flaws(graph, {**boxes, node: box}))
    return boxes


def _span(box: Box, near: Iterable[complex]) -> float:
    return sum(abs(box.centre - other) ** 2 for other in near)


def _free_spots(size: complex, middle: complex, boxes: Boxes) -> Iterator[Box]:
    step = size + complex(GAP, GAP * 0.7)
    steps = (0, -1, 1, -2, 2)
    spots = [middle + complex(across * step.real, down * step.imag) for across in steps for down in steps]
    beyond = max(box.centre.real + box.size.real for box in boxes.values()) + step.real
    for spot in (*spots, complex(beyond, middle.imag)):
        if all(Box(spot, size + box.size).distance(box.centre) > GAP / 2 for box in boxes.values()):
            yield Box(spot, size)


def _candidates(graph: Graph, sizes: Sizes) -> Iterator[Boxes]:
    for spine in spines(graph):
        yield _along(spine, graph, sizes)
    links: list[tuple[Edge, Attributes]] = [(edge, {}) for edge in graph.directed]
    links += ((edge, {"constraint": "false"}) for edge in graph.bidirected)
    # Causes flow from left to right, unless there is only one layer of them or the words are wide.
    shallow = not graph.masks.children[graph.masks.children[graph.mask(graph.nodes)]]
    wordy = sum(size.real for size in sizes.values()) > 1.5 * sum(size.imag for size in sizes.values())
    across = {"rankdir": "LR", "ranksep": GAP / PIXELS_PER_INCH, "nodesep": 0.42}
    yield _by_dot(sizes, {"ranksep": 0.46, "nodesep": 0.7} if shallow or wordy else across, links)


def _along(spine: Nodes, graph: Graph, sizes: Sizes) -> Boxes:
    """The spine runs from left to right, with the other nodes in rows above and below it."""
    side = sides(graph, spine)
    roomy = len(spine) == 2 and ABOVE in side.values() and sizes[spine[0]].real < GAP
    links: list[tuple[Edge, Attributes]] = []
    # An arc beside an arrow would pull its ends together twice.
    arcs = (edge for edge in graph.bidirected if not {edge, edge[::-1]} & {*graph.directed})
    for one, other in (*graph.directed, *arcs):
        if side[one] == side[other] == 0:
            if spine.index(other) - spine.index(one) == 1:
                links.append(((one, other), {"weight": 4, "minlen": 2 if roomy else 1}))
        else:
            links.append(((one, other) if side[one] <= side[other] else (other, one), {}))
    for node in graph.nodes:
        # A collider between causes is held above the row, which gives M-bias its shape.
        if side[node] == ABOVE and not graph.children([node]) and len(graph.parents([node])) > 1:
            links += (((node, end), {}) for end in (spine[0], spine[-1]))
    gap = GAP * (0.8 if roomy else 1)
    return _by_dot(sizes, {"ranksep": 0.46, "nodesep": gap / PIXELS_PER_INCH}, links, spine)


def _by_dot(
    sizes: Sizes, settings: Attributes, links: Iterable[tuple[Edge, Attributes]], row: Nodes = ()
) -> Boxes:
    number = {node: index for index, node in enumerate(sizes)}
    numbered = [Link(number[one], number[other], attributes) for (one, other), attributes in links]
    found = centres([*sizes.values()], numbered, [number[node] for node in row], settings)
    return {node: Box(centre, size) for (node, size), centre in zip(sizes.items(), found, strict=True)}
