"""What is kept about a page between builds."""

from pathlib import Path

from msgspec import Struct

from sphinx_docalc.errors import Place
from sphinx_docalc.project.declarations import Declaration, Location
from sphinx_docalc.project.digests import digest_of

RESULTS_PAGE = "do-results"
RESULTS_TITLE = "Index of results"


class Entry(Declaration, frozen=True):
    """A declaration, with what only Sphinx needs to know about it."""

    # The line and column at which each row of the body starts. In a notebook or a table they are uneven.
    row_starts: tuple[tuple[int, int], ...] = ()
    anchor: str | None = None
    # The plain caption of a numbered figure.
    caption: str | None = None
    # False inside a solution that is left out.
    published: bool = True
    # The expressions of the `only` directives around it.
    conditions: tuple[str, ...] = ()

    def locate(self, place: Place | None) -> Location:
        if place is None or not self.row_starts:
            return super().locate(place)
        line, column = self.row_starts[min(place.row, len(self.row_starts) - 1)]
        return Location(self.body_location.file, line, max(1, column + place.column))


class Page(Struct, frozen=True):
    entries: tuple[Entry, ...]
    # The files that it was read from, relative to the notes' folder, and the digest of each.
    files: tuple[str, ...]
    digests: tuple[str, ...]
    lists_results: bool
    cites_numbers: bool


def digest_file(path: Path) -> str:
    try:
        return digest_of(path.read_bytes())
    except OSError:
        return "unreadable"
