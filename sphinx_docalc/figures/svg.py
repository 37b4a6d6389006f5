"""A scene as SVG. It needs no style sheet, takes the colour of the text around it, and has no ids."""

from collections.abc import Iterable
from functools import lru_cache

from sphinx_docalc.figures.description import describe
from sphinx_docalc.figures.drawing import Drawing, Stroke, draw
from sphinx_docalc.figures.escaping import as_attribute, as_text
from sphinx_docalc.figures.excerpts import drawable, only_part, too_large
from sphinx_docalc.figures.lettering import LABEL, SUBSCRIPT, Lettering, width
from sphinx_docalc.figures.scene import Scene
from sphinx_docalc.figures.shapes import CORNER, Box
from sphinx_docalc.graphs.paths import Path

# Both colours can be seen on white and on black.
LIT, RING = "#e8590c", "#3b82f6"
# A figure shrinks to fit its column down to this share of its size, and then it scrolls.
SMALLEST_SCALE = 0.62


def svg(scene: Scene, paths: Iterable[Path] = ()) -> str:
    """If only part of the graph can be drawn, `paths` are in it."""
    shown = drawable(scene, paths)
    if shown is None:
        words = too_large(scene.graph)
        return _picture(0, complex(LABEL * width(words), 2 * LABEL), words, _remark(words, 1j * LABEL))
    drawing = draw(shown.graph)
    low, high = drawing.bounds
    body = _edges(shown, drawing) + _nodes(shown, drawing)
    if shown is not scene:
        words = only_part(shown.graph, scene.graph)
        body += _remark(words, complex(low.real, high.imag + LABEL))
        high = complex(max(high.real, low.real + LABEL * width(words)), high.imag + 1.5 * LABEL)
    return _picture(low, high - low, describe(shown), body)


def _picture(corner: complex, size: complex, description: str, body: str) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="docalc-svg" role="img" '
        f'aria-label="{as_attribute(description)}" width="{size.real:.0f}" height="{size.imag:.0f}" '
        f'viewBox="{_point(corner)} {_point(size)}" '
        f'style="max-width:100%;min-width:{size.real * SMALLEST_SCALE:.0f}px;height:auto" '
        'fill="currentColor" stroke-width="1.3" text-anchor="middle" '
        'font-family="Times New Roman,Times,serif">'
        f"{body}</svg>"
    )


def _remark(words: str, at: complex) -> str:
    return f'<text {_at(at)} font-size="{LABEL}" text-anchor="start">{as_text(words, "tspan")}</text>'


def _edges(scene: Scene, drawing: Drawing) -> str:
    looks = dict.fromkeys(drawing.strokes_on(*scene.lit), f'edge docalc-lit" color="{LIT}" stroke-width="2.4')
    looks |= dict.fromkeys(drawing.cut_strokes(scene), 'edge docalc-cut" opacity=".25')
    edges, _ = _shapes(drawing)
    return "".join(
        f'<g class="docalc-{looks.get(number, "edge")}">{edge}</g>' for number, edge in enumerate(edges)
    )


def _nodes(scene: Scene, drawing: Drawing) -> str:
    written = []
    for node, (outline, words) in _shapes(drawing)[1].items():
        look = 'fill-opacity=".22"' if node in scene.conditioned else 'fill="none"'
        if node in scene.graph.latent:
            look += ' stroke-dasharray="4 3"'
        ring = ""
        if node in scene.marked:
            ring = f'<{_outline(drawing.boxes[node], 3)} fill="none" stroke="{RING}" stroke-width="2"/>'
        written.append(f'<g class="docalc-node"><{outline} stroke="currentColor" {look}/>{ring}{words}</g>')
    return "".join(written)


@lru_cache(maxsize=64)
def _shapes(drawing: Drawing) -> tuple[list[str], dict[str, tuple[str, str]]]:
    """What all the scenes of a graph share: its edges, and each node's outline and words."""
    nodes = {
        node: (_outline(box), _words(drawing.letterings[node], box.centre))
        for node, box in drawing.boxes.items()
    }
    return [*map(_edge, drawing.strokes)], nodes


def _edge(stroke: Stroke) -> str:
    start, *rest = map(_point, stroke.shaft)
    course = f"L{rest[-1]}" if stroke.shaft.straight else f"C{' '.join(rest)}"
    dashes = ' stroke-dasharray="5 3.5"' if stroke.dashed else ""
    heads = "".join(f"M{' '.join(map(_point, head))}z" for head in stroke.heads)
    return f'<path d="M{start}{course}" fill="none" stroke="currentColor"{dashes}/><path d="{heads}"/>'


@lru_cache(maxsize=64)
def _outline(box: Box, grown: float = 0) -> str:
    size = box.size + 2 * complex(grown, grown)
    extent = f'width="{size.real:g}" height="{size.imag:g}" rx="{CORNER + grown:g}"'
    return f"rect {_at(box.centre - size / 2)} {extent}"


def _words(lettering: Lettering, centre: complex) -> str:
    name = as_text(lettering.base, "tspan")
    if len(lettering.base) == 1:
        name = f'<tspan class="docalc-letter" font-style="italic">{name}</tspan>'
    if lettering.subscript:
        size = lettering.font_size * SUBSCRIPT
        name += f'<tspan dy="4" font-size="{size:.0f}">{as_text(lettering.subscript, "tspan")}</tspan>'
    lines = [(name, lettering.font_size), *((as_text(line, "tspan"), LABEL) for line in lettering.label)]
    return "".join(
        f'<text {_at(centre + 1j * baseline)} font-size="{size}">{line}</text>'
        for (line, size), baseline in zip(lines, lettering.baselines, strict=True)
    )


def _point(point: complex) -> str:
    return f"{point.real:.1f} {point.imag:.1f}".replace(".0", "")


def _at(point: complex) -> str:
    return f'x="{point.real:.1f}" y="{point.imag:.1f}"'.replace(".0", "")
