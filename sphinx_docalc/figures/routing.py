"""The course of each edge: straight where it can be, and else the gentlest arc that misses every node."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from sphinx_docalc.figures.shapes import Box, Curve, corners, crosses, unit
from sphinx_docalc.graphs.graph import Edge, Graph

CLEARANCE = 7.0
# How far an arc's control points stand from its chord, beyond a share of the chord's length.
BENDS = (22, 34, 48, 66, 92, 126, 170, 230)
# In the units of `BENDS`: how much further an arc would rather bend.
COST_OF_CROSSING = 45
COST_OF_CROWDING = 60
COST_OF_SAGGING = 8
COST_OF_FACING_INWARDS = 10

Line = list[complex]


def route(graph: Graph, boxes: Mapping[str, Box]) -> list[Curve] | None:
    """Centre to centre, for the directed and then the bidirected edges. None if one finds no way."""
    edges = [*graph.directed, *graph.bidirected]
    curves: dict[int, Curve] = {}
    for number, edge in enumerate(graph.directed):
        start, end = (boxes[node].centre for node in edge)
        if is_clear([start, end], edge, boxes):
            curves[number] = Curve(start, (2 * start + end) / 3, (start + 2 * end) / 3, end)
    drawn = [curve.points() for curve in curves.values()]

    def length(number: int) -> float:
        one, other = edges[number]
        return abs(boxes[one].centre - boxes[other].centre)

    # Short arcs come first, so that long ones go around them.
    for number in sorted((each for each in range(len(edges)) if each not in curves), key=length):
        arc = _best_arc(edges[number], boxes, drawn, rises=number >= len(graph.directed))
        if arc is None:
            return None
        curves[number] = arc
        drawn.append(arc.points())
    return [curves[number] for number in range(len(edges))]


def is_clear(line: Line, edge: Edge, boxes: Mapping[str, Box]) -> bool:
    low, high = corners(line)
    middle, span = (low + high) / 2, high - low + 2 * CLEARANCE * (1 + 1j)
    for node, box in boxes.items():
        apart, room = 2 * (box.centre - middle), span + box.size
        may_meet = abs(apart.real) < room.real and abs(apart.imag) < room.imag
        if may_meet and node not in edge and box.is_near(line, CLEARANCE):
            return False
    return True


def _best_arc(edge: Edge, boxes: Mapping[str, Box], drawn: Sequence[Line], *, rises: bool) -> Curve | None:
    """By custom a hidden cause arches over the top, so directed arcs take the other side."""
    start, end = (boxes[node].centre for node in edge)
    outwards = (start + end) / 2 - sum(box.centre for box in boxes.values()) / len(boxes)
    best, least = None, float("inf")
    for effort, side, arc in _arcs(boxes[edge[0]], boxes[edge[1]]):
        if effort >= least:
            break
        cost = effort + COST_OF_SAGGING * (side.imag if rises else -side.imag) + COST_OF_SAGGING
        cost += COST_OF_FACING_INWARDS * ((outwards / side).real < -1)
        if cost < least and is_clear(line := arc.points(), edge, boxes):
            for clutter in _clutter(line, drawn):
                cost += clutter
                if cost >= least:
                    break
            if cost < least:
                best, least = arc, cost
    return best


def _arcs(one: Box, other: Box) -> Iterator[tuple[float, complex, Curve]]:
    """Each with its effort, least first, and the direction in which it bulges."""
    start, end = one.centre, other.centre
    chord = end - start
    normal = unit(chord) * 1j
    # Even arcs; then squarer ones and lopsided ones, which get past a node that is close to an end.
    shapes = ((0, 0.25, 1, 1), (300, 0.05, 1, 1), (600, 0.1, 1, 0), (900, 0.1, 0, 1), (1200, 0.2, 1, -1))
    for awkwardness, inset, early, late in shapes:
        for bend in BENDS:
            for side in (normal, -normal):
                lift = side * (bend + 0.16 * abs(chord))
                first, second = start + inset * chord + early * lift, end - inset * chord + late * lift
                yield awkwardness + bend, side, Curve(start, first, second, end)


def _clutter(line: Line, drawn: Sequence[Line]) -> Iterator[float]:
    """The costs of crossing other edges, and of running so close to one that they blur."""
    low, high = corners(line)
    left, top, right, bottom = low.real, low.imag, high.real, high.imag
    ends = _ends(line)
    for other in drawn:
        for c, d in pairwise(other):
            if c.real < left > d.real or c.real > right < d.real:
                continue
            if c.imag < top > d.imag or c.imag > bottom < d.imag:
                continue
            if crosses(line, c, d):
                yield COST_OF_CROSSING
                break
        for end, onward in ((other[0], other[1]), (other[-1], other[-2])):
            if end in ends and abs(ends[end] - unit(onward - end)) < 0.2:
                yield COST_OF_CROWDING


def _ends(line: Line) -> dict[complex, complex]:
    """Its first and last points, each with the direction in which the line leaves it."""
    return {line[0]: unit(line[1] - line[0]), line[-1]: unit(line[-2] - line[-1])}
