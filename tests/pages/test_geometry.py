"""Figures are judged from their SVG text, with none of the code that laid them out."""

import random
import re
import subprocess
import sys
from itertools import combinations, pairwise
from math import hypot
from pathlib import Path
from xml.etree import ElementTree

import pytest

from sphinx_docalc.figures.excerpts import MOST_NODES
from sphinx_docalc.figures.scene import Scene
from sphinx_docalc.figures.svg import svg
from sphinx_docalc.graphs.graph import Cut, Graph
from sphinx_docalc.notation.graphs.reading import read_graph

GALLERY = re.findall(
    r"\{do:graph\} (\S+)\n(.*?)```", (Path(__file__).parents[2] / "docs/gallery.md").read_text("utf-8"), re.S
)


class Picture:
    def __init__(self, scene):
        self.root = ElementTree.fromstring(svg(scene))
        self.nodes, self.edges = (
            [each for each in self.root if f"docalc-{kind}" in each.get("class", "")]
            for kind in ("node", "edge")
        )
        outlines = (
            [float(node[0].get(key)) for key in ("x", "y", "width", "height", "rx")] for node in self.nodes
        )
        self.outlines = dict(zip(scene.graph.nodes, outlines, strict=False))

    def gap(self, node, point):
        x, y, width, height, radius = self.outlines[node]
        nearest_x = min(max(point.real, x + radius), x + width - radius)
        nearest_y = min(max(point.imag, y + radius), y + height - radius)
        return hypot(point.real - nearest_x, point.imag - nearest_y) - radius

    def centre(self, node):
        x, y, width, height, _ = self.outlines[node]
        return complex(x + width / 2, y + height / 2)


def points_of(path):
    numbers = [*map(float, re.findall(r"-?[\d.]+", path.get("d")))]
    return [*map(complex, numbers[::2], numbers[1::2])]


def along(path):
    for step in range(61):
        points = points_of(path)
        while len(points) > 1:
            points = [a + (b - a) * step / 60 for a, b in pairwise(points)]
        yield points[0]


def assert_well_drawn(graph):
    picture = Picture(Scene(graph))
    left, top, width, height = map(float, picture.root.get("viewBox").split())
    for one, other in combinations(picture.outlines.values(), 2):
        assert any(a[i] + a[i + 2] < b[i] for a, b in ((one, other), (other, one)) for i in (0, 1)) or (
            hypot(one[0] - other[0], one[1] - other[1]) > 36
        )
    for (shaft, heads), edge in zip(picture.edges, graph.directed + graph.bidirected, strict=True):
        line, tips = [*along(shaft)], points_of(heads)[1::3]
        assert all(left < at.real < left + width and top < at.imag < top + height for at in line)
        assert all(picture.gap(node, at) > -1 for node in graph.nodes for at in line), edge
        pointed_at = edge[-len(tips) :]
        assert all(0 < picture.gap(node, tip) < 4 for node, tip in zip(pointed_at, tips, strict=True)), edge
        assert picture.gap(edge[0], line[0]) < 12
    tips = [len(points_of(heads)) // 3 for _, heads in picture.edges]
    assert tips == [1] * len(graph.directed) + [2] * len(graph.bidirected)


def random_graph(seed):
    chance = random.Random(seed)
    names = ["X", "Y", "Z", "M", "U_1", "age", "blood_pressure", "W12", "T", "体重", "A", "B"]
    nodes = chance.sample(names, chance.randint(2, 10))
    pairs = [*combinations(nodes, 2)]
    spots = {node: (chance.randint(0, 3), chance.randint(0, 2)) for node in nodes if chance.random() < 0.8}
    return Graph(
        tuple(nodes),
        tuple(pair for pair in pairs if chance.random() < 0.35),
        tuple(pair for pair in pairs if chance.random() < 0.12),
        frozenset(node for node in nodes if chance.random() < 0.15),
        labels={node: "a few words " * chance.randint(1, 3) for node in nodes if chance.random() < 0.15},
        positions=spots if seed % 3 == 0 else {},
    )


@pytest.mark.parametrize("seed", range(90))
def test_no_edge_crosses_a_node_in_a_random_graph(seed):
    assert_well_drawn(random_graph(seed))


@pytest.mark.parametrize("text", [pytest.param(text, id=name) for name, text in GALLERY])
def test_no_edge_crosses_a_node_in_the_gallery(text):
    assert_well_drawn(read_graph(text))


@pytest.mark.parametrize(
    "text",
    [
        "A at (0, 0); B at (0, 0); C at (0, 0); A -> B -> C",
        "A at (0, 0); B at (1, 0); C at (2, 0); D at (3, 0); A -> B, C, D; B -> D; A <-> D; A <-> C; B <-> D",
        "A at (0, 0); B at (1000000, 0); C at (0.001, 0); A -> B -> C",
        "; ".join(f"{a} -> {b}; {a} <-> {b}" for a, b in combinations("ABCDEFG", 2)),
    ],
)
def test_awkward_graphs_are_drawn(text):
    assert_well_drawn(read_graph(text))


def test_the_treatment_and_outcome_are_in_a_row_under_their_common_cause():
    picture = Picture(Scene(read_graph("X -> M -> Y; U -> X, Y; latent U")))
    x, m, y, u = map(picture.centre, "XMYU")
    assert x.imag == m.imag == y.imag > u.imag
    assert x.real < m.real == u.real < y.real


def test_positions_keep_their_shape_with_y_upwards():
    picture = Picture(Scene(read_graph("A at (0, 0); B at (2, 0); C at (2, 1); C -> A -> B")))
    a, b, c = map(picture.centre, "ABC")
    assert (c - a) / (b - a) == pytest.approx(1 - 0.5j, abs=0.01)


def test_a_cut_ghosts_edges_and_moves_nothing():
    graph = read_graph("Z -> X -> Y; Z -> Y; X <-> Y; latent Z")
    whole, cut = Picture(Scene(graph)), Picture(Scene(graph, Cut(over=("X",)), conditioned=("Y",)))
    assert cut.outlines == whole.outlines
    ghosts = {edge for edge, drawn in enumerate(cut.edges) if drawn.get("opacity")}
    assert ghosts == {graph.directed.index(("Z", "X")), 3}
    assert [node[0].get("fill") != "none" for node in cut.nodes] == [False, False, True]
    assert [bool(node[0].get("stroke-dasharray")) for node in cut.nodes] == [True, False, False]
    assert cut.root.get("aria-label") == (
        "Causal graph: X → Y, Z → Y. Cut: Z → X, X ↔ Y. Unobserved: Z. Conditioned on: Y."
    )


def test_a_large_graph_is_drawn_only_around_what_matters():
    graph = read_graph(" -> ".join(f"V{number}" for number in range(5 * MOST_NODES)))
    assert "too large to draw" in svg(Scene(graph))
    part = svg(Scene(graph, conditioned=("V7",)))
    assert "V6 → V7, V7 → V8." in part
    assert "Only 3 of the graph" in part


def test_a_figure_does_not_depend_on_the_hash_seed():
    script = "from tests.pages.test_geometry import *\n"
    script += "for n in range(30): print(ascii(svg(Scene(random_graph(n)))))"
    root = Path(__file__).parents[2]
    first, second = (
        subprocess.check_output([sys.executable, "-c", script], cwd=root, env={"PYTHONHASHSEED": seed})
        for seed in "12"
    )
    assert first == second
