"""A scene as TikZ. It needs the packages `tikz` and `adjustbox`."""

from collections.abc import Callable, Iterable, Iterator

from sphinx_docalc.figures.drawing import Drawing, draw
from sphinx_docalc.figures.excerpts import drawable, only_part, too_large
from sphinx_docalc.figures.lettering import LABEL
from sphinx_docalc.figures.scene import Scene
from sphinx_docalc.figures.shapes import CORNER, Box
from sphinx_docalc.graphs.paths import Path
from sphinx_docalc.notation.printing.printer import latex

POINTS_PER_PIXEL = 0.6
# TeX's lengths overflow at 16,384 points.
LONGEST_SIDE = 5000
LIT, RING = "orange!70!red", "blue!60!cyan"


def tikz(scene: Scene, escape: Callable[[str], str], paths: Iterable[Path] = ()) -> str:
    """`escape` turns text into TeX. How that is done depends on the engine."""
    shown = drawable(scene, paths)
    if shown is None:
        return escape(too_large(scene.graph))
    drawing = draw(shown.graph)
    low, high = drawing.bounds
    scale = min(POINTS_PER_PIXEL, LONGEST_SIDE / abs(high - low))
    lines = [
        r"\adjustbox{max width=\linewidth,max totalheight=.8\textheight}{%",
        rf"\begin{{tikzpicture}}[x={scale:.4f}pt,y=-{scale:.4f}pt,line width=.6pt,inner sep=0pt]",
        rf"\useasboundingbox {_point(low)} rectangle {_point(high)};",
        *_edges(shown, drawing),
        *_nodes(shown, drawing, scale, escape),
        r"\end{tikzpicture}}",
    ]
    if shown is not scene:
        lines.append(rf"\par{{\footnotesize {escape(only_part(shown.graph, scene.graph))}}}")
    return "\n".join(lines)


def _edges(scene: Scene, drawing: Drawing) -> Iterator[str]:
    looks = dict.fromkeys(drawing.strokes_on(*scene.lit), f"{LIT},line width=1.3pt")
    looks |= dict.fromkeys(drawing.cut_strokes(scene), "black!20")
    for number, stroke in enumerate(drawing.strokes):
        look = looks.get(number, "black")
        dashes = ",dash pattern=on 3pt off 2pt" if stroke.dashed else ""
        start, first, second, end = map(_point, stroke.shaft)
        yield rf"\draw[{look}{dashes}] {start} .. controls {first} and {second} .. {end};"
        for head in stroke.heads:
            yield rf"\fill[{look}] {' -- '.join(map(_point, head))} -- cycle;"


def _nodes(scene: Scene, drawing: Drawing, scale: float, escape: Callable[[str], str]) -> Iterator[str]:
    for node, box in drawing.boxes.items():
        look = ",fill=black!18" if node in scene.conditioned else ""
        if node in scene.graph.latent:
            look += ",dash pattern=on 2.4pt off 1.8pt"
        yield _outline(box, 0, scale, look)
        if node in scene.marked:
            yield _outline(box, 3, scale, f",{RING},line width=1pt")
        lettering = drawing.letterings[node]
        lines = [(rf"\({latex(node)}\)", lettering.font_size - 1)]
        lines += ((escape(line), LABEL) for line in lettering.label)
        for (line, size), baseline in zip(lines, lettering.baselines, strict=True):
            font = rf"\normalfont\fontsize{{{round(size * POINTS_PER_PIXEL)}}}{{12}}\selectfont"
            fitted = rf"\adjustbox{{max width={(box.size.real - 10) * scale:.1f}pt}}{{{font} {line}}}"
            yield rf"\node[anchor=base] at {_point(box.centre + 1j * baseline)} {{{fitted}}};"


def _outline(box: Box, grown: float, scale: float, look: str) -> str:
    half = box.size / 2 + complex(grown, grown)
    corners = f"rounded corners={(CORNER + grown - 0.1) * scale:.2f}pt"
    return rf"\draw[{corners}{look}] {_point(box.centre - half)} rectangle {_point(box.centre + half)};"


def _point(point: complex) -> str:
    return f"({point.real:.1f},{point.imag:.1f})"
