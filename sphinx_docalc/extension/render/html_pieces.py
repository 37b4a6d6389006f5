"""Words and explanations in HTML that is also well-formed XML."""

from collections.abc import Callable

from docutils import nodes

from sphinx_docalc.extension.render.formulas import is_wider
from sphinx_docalc.extension.render.markup import Slots
from sphinx_docalc.extension.render.view import Pointer, Verbatim, Words
from sphinx_docalc.figures.description import key
from sphinx_docalc.figures.drawing import draw
from sphinx_docalc.figures.escaping import as_text
from sphinx_docalc.figures.excerpts import drawable, too_large
from sphinx_docalc.figures.scene import Scene
from sphinx_docalc.figures.svg import svg
from sphinx_docalc.graphs.paths import Path, blockers
from sphinx_docalc.report.document import (
    Explanation,
    Figure,
    Math,
    Mention,
    PageOnly,
    Piece,
    Sentence,
    SideBySide,
    Source,
    Table,
)

# A formula with more characters than this may not fit a phone.
WIDE = 26
# A browser would start a new line with the full stop after a formula.
_NO_BREAK, _CLOSING = "\u2060", frozenset(".,;:)")
_ROLES = {"table": "table", "tr": "row", "th": "columnheader", "td": "cell", "ul": "list", "li": "listitem"}


class HtmlPieces:
    """With `phrasing`, every element is one that may stand inside a paragraph."""

    def __init__(
        self, slots: Slots, link: Callable[[Mention | Pointer], nodes.Node], *, phrasing: bool
    ) -> None:
        self._slots = slots
        self._link = link
        self._phrasing = phrasing

    def tag(self, name: str, look: str, content: str, attributes: str = "") -> str:
        if self._phrasing:
            attributes += f' role="{_ROLES[name]}"' if name in _ROLES else ""
            name = "span"
        return f'<{name} class="docalc-{look}"{attributes}>{content}</{name}>'

    def words(self, words: Words) -> str:
        written: list[str] = []
        for each in words:
            if isinstance(each, str):
                written.append(_NO_BREAK * (bool(written) and each[:1] in _CLOSING) + as_text(each))
            elif isinstance(each, Math):
                slot = self._slots.math(each.latex)
                wide = len(each.plain) > WIDE if each.plain else is_wider(each.latex, WIDE)
                written.append(self.tag("span", "wide", slot) if wide else slot)
            elif isinstance(each, Verbatim):
                written.append(self.tag("code", "verbatim", as_text(each.text)))
            else:
                written.append(self._slots.add(self._link(each)))
        return "".join(written)

    def explanation(self, explanation: Explanation) -> str:
        return "".join(map(self._piece, explanation))

    def _piece(self, piece: Piece) -> str:
        match piece:
            case Sentence(phrase):
                return self.tag("p", "sentence", self.words(phrase))
            case Table():
                return self._table(piece)
            case Source():
                return self._source(piece)
            case Figure():
                return self._figure(piece)
            case SideBySide(columns):
                each = (self.tag("div", "column", self.explanation(column)) for column in columns)
                return self.tag("div", "columns", "".join(each))
            case PageOnly(pieces=pieces):
                return self.explanation(pieces)

    def _caption(self, words: Words) -> str:
        return self.tag("p", "caption", self.words(words)) if words else ""

    def _source(self, source: Source) -> str:
        """It is for authors, so it is folded. Nothing can fold inside a paragraph."""
        if self._phrasing:
            return ""
        summary = self.tag("summary", "caption", as_text(source.caption.rstrip(":") or "Source"))
        return self.tag("details", "pasteable", summary + self.tag("pre", "source", as_text(source.text)))

    def _table(self, table: Table) -> str:
        rows = (
            self.tag("tr", "tr", "".join(self.tag(cell, cell, self.words(words)) for words in row))
            for cell, row in [("th", table.header), *(("td", row) for row in table.rows)]
            if row
        )
        written = self.tag("table", "table" if table.header else "table docalc-list", "".join(rows))
        return self._caption(table.caption) + self.tag("div", "scroll", written)

    def _figure(self, figure: Figure) -> str:
        paths = [path for path, _ in figure.paths]
        shown = drawable(figure.scene, paths)
        items = "".join(
            self.tag("li", "path", self.words(words), _handles(figure.scene, shown, path) if shown else "")
            for path, words in figure.paths
        )
        legend = self._caption(figure.caption) + (items and self.tag("ul", "paths", items))
        if looks := key(shown) if shown else too_large(figure.scene.graph):
            legend += self.tag("p", "key", looks)
        picture = self.tag("div", "scroll", svg(figure.scene, paths)) if shown else ""
        content = picture + (legend and self.tag("div", "legend", legend))
        return self.tag("div", "figure", content)


def _handles(scene: Scene, shown: Scene, path: Path) -> str:
    """The script finds a path's edges and nodes by their order in the picture."""
    nodes = shown.graph.nodes
    numbers = {
        "edges": draw(shown.graph).strokes_on(path),
        "nodes": map(nodes.index, path.nodes),
        "blockers": map(nodes.index, blockers(scene.graph, path, scene.conditioned, scene.cut)),
    }
    return ' tabindex="0"' + "".join(
        f' data-{name}="{" ".join(map(str, each))}"' for name, each in numbers.items()
    )
