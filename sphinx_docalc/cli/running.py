"""Runs Sphinx on notes, in the cache. However that ends, it ends in located results."""

import logging
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from io import StringIO
from pathlib import Path

from msgspec import Struct
from sphinx.util.console import strip_colors
from sphinx.util.docutils import docutils_namespace, patch_docutils

from sphinx_docalc.cli import WrongCall
from sphinx_docalc.cli.application import Application
from sphinx_docalc.cli.cache import distrust, workspace
from sphinx_docalc.cli.notes import Notes
from sphinx_docalc.cli.terminal import Progress
from sphinx_docalc.extension import checking
from sphinx_docalc.extension.domain import DoDomain
from sphinx_docalc.project.verdicts import Status
from sphinx_docalc.report.results import Result


class Run(Struct, frozen=True):
    """`results` name their files from the notes' folder. Without `output`, Sphinx itself failed."""

    results: list[Result]
    output: Path | None
    warnings: str

    @property
    def ok(self) -> bool:
        return all(result.verified for result in self.results)


@contextmanager
def run_sphinx(notes: Notes, builder: str, *, handout: bool = False) -> Iterator[Run]:
    """The output is there until the `with` ends."""
    purpose = builder.removeprefix("docalc-") + "-handout" * handout + "-pages" * (not notes.whole)
    with workspace(notes.folder, purpose) as work:
        run = _run(notes, work, builder, handout)
        yield run
        # A handout always starts afresh: nothing may be left of what has since become a solution.
        if handout or not run.output:
            distrust(work)


def _run(notes: Notes, work: Path, builder: str, handout: bool) -> Run:
    warnings, app = StringIO(), None
    with _tidily(notes), Progress() as progress:
        try:
            app = Application(notes, work, builder, warnings, handout=handout)
            app.connect("source-read", lambda _, page, __: progress.show(f"reading {page}"))
            app.connect("doctree-resolved", lambda _, __, page: progress.show(f"writing {page}"))
            DoDomain.of(app.env).progress = lambda done, total: progress.show(f"checking {done} of {total}")
            app.build()
            run = Run(list(app.results()), Path(app.outdir), strip_colors(warnings.getvalue()))
        except WrongCall:
            raise
        except (Exception, SystemExit) as error:
            return Run([_crash(error, notes, app)], None, strip_colors(warnings.getvalue()))
    if app.statuscode and run.ok and notes.whole:
        message = f"Another extension failed the build.\n{run.warnings}".strip()
        run.results.append(Result("conf.py", 1, 1, Status.INVALID, message))
    return run


@contextmanager
def _tidily(notes: Notes) -> Iterator[None]:
    """Nothing of conf.py's reaches our output or the author's folder, and we report failures ourselves."""
    logger: logging.Logger = checking.logger.logger
    before = sys.dont_write_bytecode, logger.disabled, sys.path[:]
    sys.dont_write_bytecode, logger.disabled = sys.dont_write_bytecode or notes.configured, True
    try:
        with redirect_stdout(sys.stderr), patch_docutils(notes.folder), docutils_namespace():
            yield
    finally:
        sys.dont_write_bytecode, logger.disabled, sys.path[:] = before


def _crash(error: BaseException, notes: Notes, app: Application | None) -> Result:
    """Where in the author's files Sphinx stopped, and why."""
    cause = error.__cause__ or error.__context__ or error
    conf = str(notes.folder / "conf.py")
    lines = [frame.lineno for frame in traceback.extract_tb(cause.__traceback__) if frame.filename == conf]
    lines += [cause.lineno] if isinstance(cause, SyntaxError) else []
    reading = DoDomain.of(app.env).reading if app else None
    file = reading.files[0] if reading else "conf.py" if notes.configured else "."
    told = str(error) if not lines and "Traceback" not in str(error) else f"{type(cause).__name__}: {cause}"
    if isinstance(error, RecursionError):
        told = "This page is nested too deeply."
    message = f"Sphinx stopped, so nothing was checked.\n{told.strip() or type(error).__name__}"
    return Result(file, (lines[-1] if lines else None) or 1, 1, Status.INVALID, message)
