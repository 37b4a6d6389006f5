"""Results and progress, for a person at a terminal."""

import os
import shutil
import sys
import time
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Self, TextIO

from sphinx_docalc.project.verdicts import Status
from sphinx_docalc.report.results import Result

_RED, _GREEN, _YELLOW, _BOLD, _FAINT = "1;31", "1;32", "1;33", "1", "2"
_QUIET_SECONDS = 0.5
_WIDEST_EXCERPT = 160
# An author's text must not steer the terminal.
_CONTROLS = {code: "\ufffd" for code in (*range(32), *range(127, 160)) if chr(code) not in "\n\t"}


def _paint(text: str, style: str, stream: TextIO) -> str:
    on_terminal = stream.isatty() and os.environ.get("TERM") != "dumb"
    wanted = not os.environ.get("NO_COLOR") and (on_terminal or os.environ.get("FORCE_COLOR"))
    return f"\x1b[{style}m{text}\x1b[0m" if wanted else text


def show_failures(results: Sequence[Result], folder: Path, stream: TextIO) -> None:
    lines_of = cache(_lines)
    for result in results:
        if result.verified:
            continue
        path = Path(os.path.normpath(folder / result.file))
        name = path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
        colour = _YELLOW if result.status in (Status.MISCITED, Status.UNPROVED) else _RED
        first, *rest = result.message.translate(_CONTROLS).split("\n")
        where = _paint(f"{name}:{result.line}:".translate(_CONTROLS), _BOLD, stream)
        print(where, _paint(f"{result.status}:", colour, stream), first, file=stream)
        for line in lines_of(path)[result.line - 1 : result.line]:
            text, offset = _excerpt(line, result.column - 1)
            print(_paint(f"{result.line:>6} |", _FAINT, stream), text, file=stream)
            print(
                _paint(f"{'':>6} |", _FAINT, stream), " " * offset + _paint("^", colour, stream), file=stream
            )
        print(*(f"  {line}".rstrip() for line in rest), *[""] * bool(rest), sep="\n", file=stream)


def show_count(results: Sequence[Result], stream: TextIO) -> None:
    counts = Counter(result.status for result in results)
    tally = ", ".join(f"{counts[status]} {status}" for status in Status if counts[status])
    failed = len(results) - counts[Status.VERIFIED]
    verdict = _paint("Failed:", _RED, stream) if failed else _paint("Passed:", _GREEN, stream)
    print(verdict, f"{tally or '0 verified; these notes have no steps or claims'}.", file=stream)


def _lines(path: Path) -> list[str]:
    try:
        return path.read_text("utf-8-sig", errors="replace").split("\n")
    except OSError:
        return []


def _excerpt(line: str, column: int) -> tuple[str, int]:
    """The part of a line around a column, and how far along the screen that column is."""
    start = max(0, min(column, len(line)) - _WIDEST_EXCERPT // 2) if len(line) > _WIDEST_EXCERPT else 0
    line = line.translate(_CONTROLS)
    lead, trail = "…" * bool(start), "…" * (len(line) > start + _WIDEST_EXCERPT)
    before = (lead + line[start:column]).expandtabs(4)
    width = sum(
        2 if unicodedata.east_asian_width(c) in "WF" else not unicodedata.combining(c) for c in before
    )
    return (lead + line[start : start + _WIDEST_EXCERPT] + trail).expandtabs(4), width


class Progress:
    """One line that is written over, on a terminal and once a run has taken a while."""

    def __enter__(self) -> Self:
        self._next = time.monotonic() + _QUIET_SECONDS
        self._width = 0
        return self

    def show(self, activity: str) -> None:
        if time.monotonic() >= self._next and sys.stderr.isatty():
            self._next = time.monotonic() + 0.05
            self._write(activity.translate(_CONTROLS)[: shutil.get_terminal_size().columns - 1])

    def __exit__(self, *_: object) -> None:
        if self._width:
            self._write("")

    def _write(self, text: str) -> None:
        print(f"\r{text:<{self._width}}\r", end="", file=sys.stderr, flush=True)
        self._width = len(text)
