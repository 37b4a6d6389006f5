"""What a page declares, as text, and where."""

from enum import StrEnum
from typing import NamedTuple

from msgspec import Struct

from sphinx_docalc.errors import Place


class Kind(StrEnum):
    GRAPH = "graph"
    FAMILY = "family"
    MODEL = "model"
    USE = "use"
    DERIVATION = "derivation"
    CLAIM = "claim"
    IDENTIFY = "identify"
    FIGURE = "figure"
    REF = "ref"


CHOOSE_A_SETTING = (Kind.GRAPH, Kind.FAMILY, Kind.USE)
NEED_A_SETTING = (Kind.DERIVATION, Kind.CLAIM, Kind.IDENTIFY, Kind.FIGURE)


class Key(NamedTuple):
    """A declaration's page, and its number among that page's declarations."""

    page: str
    number: int


class Location(Struct, frozen=True, order=True):
    """Lines and columns count from 1."""

    file: str
    line: int
    column: int = 1


class Block(Struct, frozen=True):
    """All that a verdict can depend on. For `use` and `ref`, `name` is the name looked up."""

    kind: Kind
    body: str = ""
    name: str | None = None
    graph: str | None = None
    model: str | None = None
    extends: str | None = None
    identifies: bool = False
    flawed: bool = False
    quiz: bool = False
    # What is wrong with the directive itself, such as a misspelt option.
    problem: str | None = None


class Declaration(Struct, frozen=True):
    key: Key
    block: Block
    location: Location
    body_location: Location

    def locate(self, place: Place | None) -> Location:
        """Where a place in the body is in its file. No place means the directive itself."""
        if place is None:
            return self.location
        start = self.body_location
        return Location(start.file, start.line + place.row, start.column + place.column)
