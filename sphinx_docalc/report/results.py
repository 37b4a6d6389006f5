"""Verdicts as located messages, and the forms in which other programs read them."""

import json
import posixpath
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass

from sphinx_docalc.project.declarations import Declaration
from sphinx_docalc.project.outcomes import Outcome
from sphinx_docalc.project.verdicts import Status
from sphinx_docalc.report.verdicts import message


@dataclass(frozen=True)
class Result:
    """What became of one step, claim or error. Lines and columns count from 1."""

    file: str
    line: int
    column: int
    status: Status
    message: str

    @property
    def verified(self) -> bool:
        return self.status is Status.VERIFIED

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.status}: {self.message}"


def results_of(declaration: Declaration, outcome: Outcome, *, failures_only: bool = False) -> list[Result]:
    return [
        Result(where.file, where.line, where.column, verdict.status, message(verdict))
        for verdict in outcome.verdicts
        if not (failures_only and verdict.verified)
        for where in [declaration.locate(verdict.place)]
    ]


def as_json(results: Sequence[Result]) -> str:
    report = {"ok": all(result.verified for result in results), "results": [*map(asdict, results)]}
    return json.dumps(report, indent=2)


# GitHub reads a line that starts with `::` as a command, so no message may start a new line.
_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def as_github(results: Iterable[Result], folder: str = "") -> str:
    """An annotation for each failure. `folder` leads from the repository's root to the notes."""
    return "\n".join(_annotation(result, folder) for result in results if not result.verified)


def _annotation(result: Result, folder: str) -> str:
    file = posixpath.normpath(posixpath.join(folder, result.file)).translate(_IN_PROPERTY)
    place = f"file={file},line={result.line},col={result.column}"
    return f"::error {place},title={result.status}::{result.message.translate(_IN_MESSAGE)}"
