"""A file that a page is read from, and where things really are in it.

The lines that docutils and MyST report are off in nested fences, includes, tables and notebooks.
So they serve as a guess, and the text itself is looked up.
"""

import json
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

from msgspec import Struct

from sphinx_docalc.extension.mentions import Mention, mentions

# Quotes, comments, tables and escapes put these into a file, and the parser takes them out again.
_NOISE = ">%|\\\0"
_AFTER_NAME = re.compile(r"[}:`]*")
_ANYTHING = re.compile(r".*", re.DOTALL)
_GUESS_ERROR = 4
_OFFSET = attrgetter("offset")


class Line(NamedTuple):
    """`number` is the line in the file, where `text` starts after `indent` characters."""

    text: str
    number: int
    indent: int = 0


class Spot(Struct):
    """A mention in a source. It is settled once it is known to have run, or to be shown as source."""

    mention: Mention
    index: int
    offset: int
    settled: bool = False


def squeeze(text: str) -> str:
    for sign in _NOISE:
        text = text.replace(sign, "")
    return "".join(text.split())


class Source:
    """`window` holds the indices of the lines that the page reads, if it doesn't read them all."""

    def __init__(self, file: str, lines: Sequence[Line], window: range | None = None) -> None:
        self.file = file
        self.lines = lines
        self.spots: list[Spot] = []
        pieces = []
        length = 0
        for index in range(len(lines)) if window is None else window:
            text = lines[index].text
            self.spots += [Spot(m, index, length + len(squeeze(text[: m.start]))) for m in mentions(text)]
            pieces.append(squeeze(text))
            length += len(pieces[-1])
        self._squeezed = "".join(pieces)
        self.names = {spot.mention.name for spot in self.spots}

    def find_run(self, name: str, text: str, guess: int, *, again: bool = False) -> Spot | None:
        """The mention of `name` that is followed by `text`."""
        wanted = squeeze(text).lstrip("}:`")
        for spot in self._likeliest_first(guess):
            if spot.settled == again and spot.mention.name.lower() == name and self._leads_to(spot, wanted):
                return spot
        return None

    def find_near(self, name: str, guess: int) -> Spot | None:
        """For text that is broken up in the file, as in the cell of a table."""
        for spot in self._likeliest_first(guess):
            is_near = abs(self._number(spot) - guess) <= _GUESS_ERROR
            if (
                is_near
                and not spot.settled
                and spot.mention.well_formed
                and spot.mention.name.lower() == name
            ):
                return spot
        return None

    def find_shown(self, text: str, guess: int) -> list[Spot]:
        """The mentions inside one occurrence of `text`."""
        wanted = squeeze(text)
        for spot in self._likeliest_first(guess):
            start = self._squeezed.find(
                wanted, max(0, spot.offset - len(wanted) + 1), spot.offset + len(wanted)
            )
            if start >= 0:
                first, end = (bisect_left(self.spots, at, key=_OFFSET) for at in (start, start + len(wanted)))
                if first < end and not self.spots[first].settled:
                    return self.spots[first:end]
        return []

    def find_row(self, row: str, indices: range, column: int = 0) -> tuple[int, re.Match[str]] | None:
        """The first of these lines that holds a row of a body. reST has turned its tabs into spaces."""
        for index in range(indices.start, min(indices.stop, len(self.lines))):
            text = self.lines[index].text
            start = text.find(row.strip(), column)
            if start >= 0:
                match = _ANYTHING.match(text, start, start + len(row.strip()))
            else:
                match = re.compile(r"\s+".join(map(re.escape, row.split()))).search(text, column)
            if match:
                return index, match
        return None

    def _leads_to(self, spot: Spot, wanted: str) -> bool:
        gap = _AFTER_NAME.match(self._squeezed, spot.offset + len(spot.mention.name))
        return gap is not None and self._squeezed.startswith(wanted, gap.end())

    def _likeliest_first(self, guess: int) -> Iterator[Spot]:
        """Those on the line of the guess, and then all in the order of the file, from a little above it."""
        above, on, below = (
            bisect_left(self.spots, line, key=self._number)
            for line in (guess - _GUESS_ERROR, guess, guess + 1)
        )
        return (self.spots[n] for n in chain(range(on, below), range(above, len(self.spots)), range(above)))

    def _number(self, spot: Spot) -> int:
        return self.lines[spot.index].number


def text_lines(text: str) -> list[Line]:
    # The parsers also end a line at a form feed or U+2028, where an editor doesn't.
    return [
        Line(piece, number)
        for number, line in enumerate(re.split(r"\r\n?|\n", text), 1)
        for piece in line.splitlines() or [""]
    ]


def notebook_lines(text: str) -> list[Line]:
    """The Markdown of a notebook, placed where it stands in the JSON."""
    try:
        return list(_markdown_cells(text))
    except (ValueError, KeyError, TypeError):
        return text_lines(text)


def _markdown_cells(text: str) -> Iterator[Line]:
    position, number = 0, 1
    for cell in json.loads(text)["cells"]:
        for piece in [cell["source"]] if isinstance(cell["source"], str) else cell["source"]:
            spellings = (json.dumps(piece, ensure_ascii=False), json.dumps(piece))
            found = next((at for spelling in spellings if (at := text.find(spelling, position)) >= 0), None)
            if found is not None:
                number += text.count("\n", position, found)
                position = found + 1
            if cell["cell_type"] == "markdown":
                indent = position - text.rfind("\n", 0, position) - 1
                yield from (Line(row, number, indent) for row in piece.splitlines())
