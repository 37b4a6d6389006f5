"""`docalc check`."""

import os
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from sphinx_docalc.cli.application import CHECK
from sphinx_docalc.cli.notes import notes_to_check
from sphinx_docalc.cli.running import run_sphinx
from sphinx_docalc.cli.terminal import show_count, show_failures
from sphinx_docalc.report.results import Result, as_github, as_json


def check(paths: Sequence[Path], form: str) -> int:
    results: list[Result] = []
    for notes in notes_to_check(paths):
        with run_sphinx(notes, CHECK) as run:
            results += (replace(r, file=_relative(notes.folder / r.file, notes.base)) for r in run.results)
        if form == "text":
            show_failures(run.results, notes.folder, sys.stdout)
        elif form == "github" and not run.ok:
            print(as_github(run.results, _relative(notes.folder, _repository(notes.folder))))
    if form == "json":
        print(as_json(results))
    else:
        show_count(results, sys.stdout)
    return 0 if all(result.verified for result in results) else 1


def _repository(folder: Path) -> Path:
    """GitHub places an annotation by its path from the root of the repository."""
    return next((above for above in (folder, *folder.parents) if (above / ".git").exists()), Path.cwd())


def _relative(path: Path, start: Path) -> str:
    return Path(os.path.relpath(path, start)).as_posix()
