"""Runs Sphinx on notes, with our defaults under whatever their conf.py says."""

import logging
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass, replace
from importlib.util import find_spec
from io import StringIO
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.builders import Builder
from sphinx.builders.dummy import DummyBuilder
from sphinx.util.docutils import docutils_namespace, patch_docutils

from sphinx_docalc.cli import WrongCall, site
from sphinx_docalc.cli.cache import workspace
from sphinx_docalc.cli.contents import Contents, GivenPages
from sphinx_docalc.cli.notes import MARKDOWN, RST, Notes
from sphinx_docalc.cli.terminal import Progress
from sphinx_docalc.extension.domain import DoDomain
from sphinx_docalc.project.verdicts import Status
from sphinx_docalc.report.results import Result, results_of

CHECK = "docalc-check"
# Sphinx loads these for every project. Checking a bare folder needs none of them.
_ONLY_FOR_WRITING = ("sphinx.builders.", "sphinxcontrib.", "alabaster", "sphinx.domains.cpp")


@dataclass(frozen=True)
class Run:
    """`results` name their files from the notes' folder. Without `output`, Sphinx itself failed."""

    results: list[Result]
    output: Path | None = None
    warnings: str = ""

    @property
    def ok(self) -> bool:
        return all(result.verified for result in self.results)


class CheckBuilder(DummyBuilder):
    name = CHECK

    def get_outdated_docs(self) -> set[str]:
        return set()

    def write(self, *_: Any, **__: Any) -> None:  # type: ignore[misc]
        """Not even the doctrees are loaded."""


class Application(Sphinx):
    def __init__(self, notes: Notes, work: Path, builder: str, warnings: StringIO, *, handout: bool) -> None:
        self.notes, self.work, self.writes_pages = notes, work, builder != CHECK
        self._lean = not (self.writes_pages or notes.configured)
        overrides = {"docalc_handout": True} if handout else {}
        confdir = notes.folder if notes.configured else None
        super().__init__(
            notes.folder, confdir, work / builder, work / "doctrees", builder, overrides, None, warnings
        )

    def setup_extension(self, extname: str) -> None:
        if not (self._lean and extname.startswith(_ONLY_FOR_WRITING)):
            super().setup_extension(extname)

    def preload_builder(self, name: str) -> None:
        """Sphinx calls this once the extensions of conf.py are loaded, which is the time to add ours."""
        self.contents = Contents(self.notes, self.config)
        if not {"myst_parser", "myst_nb"} & self.extensions.keys():
            notebooks = self.contents.needs_notebooks() and find_spec("myst_nb")
            self.setup_extension("myst_nb" if notebooks else "myst_parser")
        for suffix in (*MARKDOWN[1:], *RST[1:]):
            like = self.registry.source_suffix.get(MARKDOWN[0] if suffix in MARKDOWN else RST[0])
            self.registry.source_suffix.setdefault(suffix, like or "restructuredtext")
        self.add_builder(CheckBuilder)
        site.setup(self, self.notes, writes_pages=self.writes_pages)
        super().preload_builder(name)

    def create_builder(self, name: str) -> Builder:
        """Sphinx calls this just before it first looks for pages."""
        self.pages = self.contents.pages(self.config.source_suffix)
        added = site.missing_pages(self, self.pages, self.work, with_results=self.writes_pages)
        pages = GivenPages(self.notes.folder, self.config.source_suffix, self.pages | added)
        self.project = self.env.project = pages
        return super().create_builder(name)

    def results(self) -> Iterator[Result]:
        domain, folder = DoDomain.of(self.env), self.notes.folder
        for path, (line, message) in self.contents.unread.items():
            if self.notes.has_chosen(path):
                yield Result(path.relative_to(folder).as_posix(), line, 1, Status.INVALID, message)
        for entry in domain.entries():
            files = (domain.pages[entry.key.page].files[0], entry.location.file)
            if self.notes.whole or any(self.notes.has_chosen(folder / file) for file in files):
                results = results_of(entry, domain.outcomes[entry.key])
                yield from sorted(results, key=lambda result: (result.line, result.column))


@contextmanager
def run_sphinx(notes: Notes, builder: str, *, handout: bool = False) -> Iterator[Run]:
    """The output is there until the `with` ends."""
    purpose = builder.removeprefix("docalc-") + "-handout" * handout + "-pages" * (not notes.whole)
    # A handout starts afresh: nothing of what has since become a solution may be left over.
    with workspace(notes.folder, purpose, fresh=handout) as work:
        reused = (work / "doctrees").exists()
        run = run_in(work, notes, builder, handout=handout)
        if run.output or not reused:
            yield run
            return
    # The cache may be to blame.
    with workspace(notes.folder, purpose, fresh=True) as work:
        yield run_in(work, notes, builder, handout=handout)


def run_in(work: Path, notes: Notes, builder: str, *, handout: bool = False) -> Run:
    warnings, app = StringIO(), None
    with _tidily(notes), Progress() as progress:
        try:
            app = Application(notes, work, builder, warnings, handout=handout)
            app.connect("source-read", lambda _, page, __: progress.show(f"reading {page}"))
            app.connect("doctree-resolved", lambda _, __, page: progress.show(f"writing {page}"))
            DoDomain.of(app.env).progress = lambda done, total: progress.show(f"checking {done} of {total}")
            app.build()
            run = Run(list(app.results()), Path(app.outdir), warnings.getvalue())
        except WrongCall:
            raise
        except (Exception, SystemExit) as error:
            return Run([_crash(error, notes, app)], warnings=warnings.getvalue())
    if app.statuscode and run.ok and notes.whole:
        # Another extension has failed the build.
        failure = Result("conf.py", 1, 1, Status.INVALID, f"Sphinx failed the build.\n{run.warnings}".strip())
        return replace(run, results=[*run.results, failure])
    return run


@contextmanager
def _tidily(notes: Notes) -> Iterator[None]:
    """Nothing of conf.py's reaches our output or the author's folder, and we report failures ourselves."""
    logger = logging.getLogger("sphinx.sphinx_docalc.extension.checking")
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
