"""A graph's geometry, worked out once and shared by all its scenes and by both writers."""

from collections.abc import Mapping
from functools import cached_property, lru_cache
from itertools import pairwise

from msgspec import Struct

from sphinx_docalc.figures.layout import Boxes, place, ring
from sphinx_docalc.figures.lettering import Lettering, lettering
from sphinx_docalc.figures.routing import route
from sphinx_docalc.figures.scene import Scene
from sphinx_docalc.figures.shapes import Box, Curve, corners, unit
from sphinx_docalc.graphs.graph import Edge, Graph
from sphinx_docalc.graphs.paths import Arrow, Path

MARGIN = 6 + 6j
HEAD_LENGTH, HEAD_WIDTH = 9.0, 7.0
# If an edge finds no way between the nodes, they move apart.
SPREADS = (1, 1.3, 1.8)

Triangle = tuple[complex, complex, complex]


class Stroke(Struct, frozen=True):
    """An edge as drawn, from outline to outline."""

    edge: Edge
    bidirected: bool
    dashed: bool
    shaft: Curve
    heads: tuple[Triangle, ...]


class Drawing(Struct, frozen=True, eq=False, dict=True):
    """All is in the graph's order, and `strokes` has the directed edges before the bidirected ones."""

    boxes: Mapping[str, Box]
    letterings: Mapping[str, Lettering]
    strokes: tuple[Stroke, ...]

    @cached_property
    def bounds(self) -> tuple[complex, complex]:
        outlines = [box.centre + way * box.size / 2 for box in self.boxes.values() for way in (-1, 1)]
        low, high = corners([*outlines, *(at for each in self.strokes for at in each.shaft.points())] or [0j])
        return low - MARGIN, high + MARGIN

    @cached_property
    def _numbers(self) -> dict[tuple[str, Arrow, str], int]:
        numbers = {}
        for number, stroke in enumerate(self.strokes):
            one, other = stroke.edge
            there, back = (Arrow.BOTH, Arrow.BOTH) if stroke.bidirected else (Arrow.FORWARD, Arrow.BACKWARD)
            numbers[one, there, other] = numbers[other, back, one] = number
        return numbers

    def strokes_on(self, *paths: Path) -> list[int]:
        """Where in `strokes` the edges of these paths are."""
        hops = (
            (one, arrow, other)
            for path in paths
            for (one, other), arrow in zip(pairwise(path.nodes), path.arrows, strict=True)
        )
        return [self._numbers[hop] for hop in hops if hop in self._numbers]

    def cut_strokes(self, scene: Scene) -> list[int]:
        directed, bidirected = scene.graph.edges_after(scene.cut)
        return [
            number
            for number, stroke in enumerate(self.strokes)
            if stroke.edge not in (bidirected if stroke.bidirected else directed)
        ]


@lru_cache(maxsize=1024)
def draw(graph: Graph) -> Drawing:
    letterings = {node: lettering(node, graph.labels.get(node)) for node in graph.nodes}
    boxes, curves = _arrange(graph, {node: each.size for node, each in letterings.items()})
    edges = [(edge, False) for edge in graph.directed] + [(edge, True) for edge in graph.bidirected]
    strokes = (
        _stroke(edge, curve, boxes, bidirected=both, dashed=both or edge[0] in graph.latent)
        for (edge, both), curve in zip(edges, curves, strict=True)
    )
    return Drawing(boxes, letterings, tuple(strokes))


def _arrange(graph: Graph, sizes: Mapping[str, complex]) -> tuple[Boxes, list[Curve]]:
    placed = place(graph, sizes)
    for spread in SPREADS:
        boxes = {node: Box(placed[node].centre * spread, size) for node, size in sizes.items()}
        if (curves := route(graph, boxes)) is not None:
            return boxes, curves
    # Every edge has a way across a ring that is wide enough.
    spread = 1
    while (curves := route(graph, boxes := ring(sizes, spread))) is None:
        spread *= 1.5
    return boxes, curves


def _stroke(edge: Edge, curve: Curve, boxes: Boxes, *, bidirected: bool, dashed: bool) -> Stroke:
    heads = []
    for node, pointed in zip(edge, (bidirected, True), strict=True):
        curve = curve.outside(boxes[node], 1.5 if pointed else 0)
        if pointed:
            tip = curve.start
            curve = curve.outside(boxes[node], HEAD_LENGTH)
            back = unit(curve.start - tip)
            base, wing = tip + back * HEAD_LENGTH, back * 1j * HEAD_WIDTH / 2
            heads.append((base + wing, tip, base - wing))
        curve = curve.reversed()
    return Stroke(edge, bidirected, dashed, curve, tuple(heads))
