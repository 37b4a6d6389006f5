"""Words and explanations in HTML that is also well-formed XML."""

from collections.abc import Callable

from docutils import nodes

from sphinx_docalc.extension.render.markup import Slots
from sphinx_docalc.extension.render.view import Pointer, Verbatim, Words
from sphinx_docalc.figures.drawing import draw
from sphinx_docalc.figures.escaping import as_text
from sphinx_docalc.figures.excerpts import drawable
from sphinx_docalc.figures.svg import svg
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
        written = []
        for each in words:
            if isinstance(each, str):
                written.append(as_text(each))
            elif isinstance(each, Math):
                slot = self._slots.math(each.latex)
                written.append(self.tag("span", "wide", slot) if len(each.plain) > WIDE else slot)
            elif isinstance(each, Verbatim):
                written.append(f"<code>{as_text(each.text)}</code>")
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
            case Source(text, caption):
                return self._caption((caption,) if caption else ()) + self.tag("pre", "source", as_text(text))
            case Figure():
                return self._figure(piece)
            case SideBySide(columns):
                each = (self.tag("div", "column", self.explanation(column)) for column in columns)
                return self.tag("div", "columns", "".join(each))
            case PageOnly(pieces):
                return self.explanation(pieces)

    def _caption(self, words: Words) -> str:
        return self.tag("p", "caption", self.words(words)) if words else ""

    def _table(self, table: Table) -> str:
        rows = (
            self.tag("tr", "tr", "".join(self.tag(cell, cell, self.words(words)) for words in row))
            for cell, row in [("th", table.header), *(("td", row) for row in table.rows)]
            if row
        )
        return self._caption(table.caption) + self.tag(
            "div", "scroll", self.tag("table", "table", "".join(rows))
        )

    def _figure(self, figure: Figure) -> str:
        paths = [path for path, _ in figure.paths]
        shown = drawable(figure.scene, paths)
        items = []
        for path, words in figure.paths:
            # The script finds a path's edges and nodes by their order in the picture.
            handles = ""
            if shown:
                edges = " ".join(map(str, draw(shown.graph).strokes_on(path)))
                numbers = (str(index) for index, node in enumerate(shown.graph.nodes) if node in path.nodes)
                handles = f' tabindex="0" data-edges="{edges}" data-nodes="{" ".join(numbers)}"'
            items.append(self.tag("li", "path", self.words(words), handles))
        legend = self._caption(figure.caption) + (self.tag("ul", "paths", "".join(items)) if items else "")
        picture = self.tag("div", "scroll", svg(figure.scene, paths))
        return self.tag("div", "figure", picture + (legend and self.tag("div", "legend", legend)))
