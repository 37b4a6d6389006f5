"""What is collected while Sphinx reads one page."""

import os
from collections.abc import Iterator
from pathlib import Path

from docutils import nodes
from msgspec import Struct, field

from sphinx_docalc.errors import InvalidInput
from sphinx_docalc.extension.header import Header
from sphinx_docalc.extension.includes import myst_includes, myst_window, rst_window
from sphinx_docalc.extension.pages import digest_file
from sphinx_docalc.extension.sources import Line, Source, Spot, notebook_lines, text_lines
from sphinx_docalc.project.declarations import NEED_A_SETTING, Kind, Location

# The attribute that makes a node a placeholder: its draft's serial while reading, and then its key.
SLOT = "docalc_slot"
# The attribute of the node that holds the index of results.
RESULTS = "docalc_results"


class Draft(Struct):
    """A directive or role that has run. `guess` is where the parser says that it is."""

    kind: Kind | None
    header: Header
    guess: Location
    # All that follows its name, and for a directive the same in rows.
    text: str = ""
    rows: list[str] = field(default_factory=list)
    anchor: str = ""
    # The file that `:file:` took the body from.
    body_file: str | None = None
    found: tuple[Source, Spot] | None = None

    @property
    def name(self) -> str:
        return f"do:{self.kind or 'results'}"

    @property
    def takes_current_setting(self) -> bool:
        return self.kind in NEED_A_SETTING and self.header.options.keys().isdisjoint(("graph", "model"))


Placed = list[tuple[Draft, nodes.Element | None]]
"""Drafts in the order of the page, each with its placeholder, unless that has been dropped."""


def around(node: nodes.Element) -> Iterator[nodes.Element]:
    while node.parent is not None:
        node = node.parent
        yield node


def faulty(kind: Kind, message: str, location: Location) -> Draft:
    return Draft(kind, Header(fault=InvalidInput(message)), location)


class Reading:
    def __init__(self, folder: Path, path: Path, digest: str, text: str, encoding: str) -> None:
        self.folder, self.path, self.encoding = folder, path, encoding
        self.drafts: list[Draft] = []
        self.sources: list[Source] = []
        self.files, self.digests = [self.relative(path)], [digest]
        self._includes: list[tuple[str, dict[str, str]]] = []
        self._add_source(path, notebook_lines(text) if path.suffix == ".ipynb" else text_lines(text))

    def relative(self, path: str | Path) -> str:
        return Path(os.path.relpath(path, self.folder)).as_posix()

    def depend_on(self, path: Path) -> None:
        """The digest is taken at once, so that a later save doesn't pass for what was read."""
        self.files.append(self.relative(path))
        self.digests.append(digest_file(path))

    def add(self, draft: Draft) -> int:
        self.drafts.append(draft)
        return len(self.drafts) - 1

    def include(self, relative_path: Path, text: str) -> None:
        path = self.folder / relative_path
        self.depend_on(path)
        for include in self._includes:
            if Path(include[0]).name == path.name:
                self._includes.remove(include)
                lines = text_lines(text)
                self._add_source(path, lines, myst_window(lines, include[1]))
                return
        lines = text_lines(path.read_text(self.encoding, errors="replace"))
        self._add_source(path, lines, rst_window(lines, text))

    def _add_source(self, path: Path, lines: list[Line], window: range | None = None) -> None:
        self.sources.append(Source(self.relative(path), lines, window))
        self._includes[:0] = myst_includes(lines if window is None else lines[window.start : window.stop])
