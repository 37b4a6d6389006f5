"""The pieces of an explanation. The terminal, the page, the PDF and a notebook all show these."""

from collections.abc import Callable
from dataclasses import dataclass

from sphinx_docalc.figures.scene import Scene
from sphinx_docalc.graphs.paths import Path


@dataclass(frozen=True)
class Math:
    plain: str
    latex: str


@dataclass(frozen=True)
class Mention:
    """The name of a lemma, graph or model. A page links it through `Outcome.cites`."""

    name: str


Phrase = tuple[str | Math | Mention, ...]


@dataclass(frozen=True)
class Sentence:
    phrase: Phrase


@dataclass(frozen=True)
class Table:
    header: tuple[Phrase, ...]
    rows: tuple[tuple[Phrase, ...], ...]
    caption: Phrase = ()


@dataclass(frozen=True)
class Source:
    """Text to paste into notes, such as a counterexample as a `do:model` block."""

    text: str
    caption: str = ""


@dataclass(frozen=True)
class Figure:
    """A picture, and paths that light up in it, each with its words. Plain text has only those."""

    scene: Scene
    paths: tuple[tuple[Path, Phrase], ...] = ()
    caption: Phrase = ()


@dataclass(frozen=True)
class SideBySide:
    columns: tuple["Explanation", ...]


@dataclass(frozen=True)
class PageOnly:
    """Detail that a message in a terminal leaves out. Given as a function, only a page pays for it."""

    __match_args__ = ("pieces",)

    detail: "Explanation | Callable[[], Explanation]"

    @property
    def pieces(self) -> "Explanation":
        return self.detail() if callable(self.detail) else self.detail


Piece = Sentence | Table | Source | Figure | SideBySide | PageOnly
Explanation = tuple[Piece, ...]
