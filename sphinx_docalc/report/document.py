"""The pieces of an explanation. The terminal, the page, the PDF and a notebook all show these."""

from collections.abc import Callable

from msgspec import Struct

from sphinx_docalc.figures.scene import Scene
from sphinx_docalc.graphs.paths import Path


class Math(Struct, frozen=True):
    plain: str
    latex: str


class Mention(Struct, frozen=True):
    """The name of a lemma, graph or model. A page links it through `Outcome.cites`."""

    name: str


Phrase = tuple[str | Math | Mention, ...]


class Sentence(Struct, frozen=True):
    phrase: Phrase


class Table(Struct, frozen=True):
    header: tuple[Phrase, ...]
    rows: tuple[tuple[Phrase, ...], ...]
    caption: Phrase = ()


class Source(Struct, frozen=True):
    """Text to paste into notes, such as a counterexample as a `do:model` block."""

    text: str
    caption: str = ""


class Figure(Struct, frozen=True):
    """A picture, and paths that light up in it, each with its words. Plain text has only those."""

    scene: Scene
    paths: tuple[tuple[Path, Phrase], ...] = ()
    caption: Phrase = ()


class SideBySide(Struct, frozen=True):
    columns: tuple["Explanation", ...]


class PageOnly(Struct, frozen=True):
    """Detail that a message in a terminal leaves out. Given as a function, only a page pays for it."""

    detail: "Explanation | Callable[[], Explanation]"

    @property
    def pieces(self) -> "Explanation":
        return self.detail() if callable(self.detail) else self.detail


Piece = Sentence | Table | Source | Figure | SideBySide | PageOnly
Explanation = tuple[Piece, ...]
