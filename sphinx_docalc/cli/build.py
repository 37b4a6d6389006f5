"""`docalc build`. The site is made in the cache, and published only if all of it is good."""

import sys
from contextlib import ExitStack
from pathlib import Path

from sphinx_docalc.cli import WrongCall
from sphinx_docalc.cli.notes import Notes, notes_to_build
from sphinx_docalc.cli.pdf import TypesettingFailed, require_latex, typeset
from sphinx_docalc.cli.publishing import files_in, publish
from sphinx_docalc.cli.running import Run, run_sphinx
from sphinx_docalc.cli.terminal import show_count, show_failures


def build(path: Path, output: Path | None, pdf: bool, handout: bool) -> int:
    notes = notes_to_build(path)
    output = output or path / "_build" / "html"
    if notes.folder == output.resolve():
        raise WrongCall("The site can't go into the notes' own folder. Give -o another one.")
    if output.exists() and not output.is_dir():
        raise WrongCall(f"{output} is a file. Give -o a folder.")
    if pdf:
        require_latex()
    with ExitStack() as runs:
        run = runs.enter_context(run_sphinx(notes, "html", handout=handout))
        show_run(run, notes)
        if not (run.ok and run.output):
            return _nothing_published(output)
        files, books = files_in(run.output), {}
        if pdf:
            run = runs.enter_context(run_sphinx(notes, "latex", handout=handout))
            if not (run.ok and run.output):
                show_run(run, notes)
                return _nothing_published(output)
            try:
                books = {book.name: book for book in typeset(run.output)}
            except TypesettingFailed as failure:
                print(failure, file=sys.stderr)
                return _nothing_published(output)
        publish(files | books, output)
    print(f"The site is in {output}.")
    for name in books:
        print(f"The PDF is {output / name}.")
    return 0


def show_run(run: Run, notes: Notes) -> None:
    print(run.warnings, end="", file=sys.stderr)
    show_failures(run.results, notes.folder, sys.stdout)
    show_count(run.results, sys.stdout)


def _nothing_published(output: Path) -> int:
    print(f"Nothing was written to {output}.")
    return 1
