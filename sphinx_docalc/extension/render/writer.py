"""What the three writers share."""

from abc import ABC, abstractmethod
from collections.abc import Mapping

from docutils import nodes

from sphinx_docalc.extension.render.context import Context
from sphinx_docalc.extension.render.formulas import Highlight
from sphinx_docalc.extension.render.view import Card, Line, Pointer
from sphinx_docalc.figures.scene import Scene
from sphinx_docalc.project.declarations import Key
from sphinx_docalc.report.document import Mention


class Writer(ABC):
    """Writes one block."""

    def __init__(self, context: Context, cites: Mapping[str, Key]) -> None:
        self.context = context
        self.cites = cites

    @abstractmethod
    def card(self, card: Card) -> list[nodes.Node]: ...

    @abstractmethod
    def inline(self, line: Line) -> list[nodes.Node]:
        """A claim within a sentence."""

    @abstractmethod
    def picture(self, scene: Scene) -> list[nodes.Node]: ...

    @property
    def highlight(self) -> Highlight | None:
        """Marks the term that a step changed, if the writer typesets maths."""
        return None

    def link(self, piece: Mention | Pointer) -> nodes.Node:
        if isinstance(piece, Pointer):
            return self.context.link(piece.target, nodes.Text(piece.text))
        name = nodes.Text(piece.name)
        return self.context.link(self.cites[piece.name], name) if piece.name in self.cites else name
