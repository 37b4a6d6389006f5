"""Sphinx, with our choice of pages, and our defaults under whatever the notes' conf.py says."""

from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TextIO

from sphinx.application import Sphinx
from sphinx.builders import Builder
from sphinx.builders.dummy import DummyBuilder

from sphinx_docalc.cli import site
from sphinx_docalc.cli.contents import Contents
from sphinx_docalc.cli.given_pages import GivenPages
from sphinx_docalc.cli.notes import MARKDOWN, RST, Notes
from sphinx_docalc.extension.domain import DoDomain
from sphinx_docalc.report.results import Result, results_of

CHECK = "docalc-check"


class CheckBuilder(DummyBuilder):
    name = CHECK

    def get_outdated_docs(self) -> set[str]:
        return set()

    def write(self, *_: Any, **__: Any) -> None:  # type: ignore[misc]
        """Not even the doctrees are loaded."""


class Application(Sphinx):
    def __init__(self, notes: Notes, work: Path, builder: str, warnings: TextIO, *, handout: bool) -> None:
        self.notes, self.work, self.writes_pages = notes, work, builder != CHECK
        overrides = {"docalc_handout": True} if handout else {}
        confdir = notes.folder if notes.configured else None
        super().__init__(
            notes.folder, confdir, work / builder, work / "doctrees", builder, overrides, None, warnings
        )

    def preload_builder(self, name: str) -> None:
        """Sphinx calls this once the extensions of conf.py are loaded, which is the time to add ours."""
        self.contents = Contents(self.notes, self.config)
        if not {"myst_parser", "myst_nb"} & self.extensions.keys():
            notebooks = self.contents.needs_notebooks() and find_spec("myst_nb")
            self.setup_extension("myst_nb" if notebooks else "myst_parser")
        parsers = self.registry.source_suffix
        for usual, *others in (MARKDOWN, RST):
            for suffix in others:
                parsers.setdefault(suffix, parsers.get(usual, "restructuredtext"))
        self.add_builder(CheckBuilder)
        site.setup(self, self.notes, writes_pages=self.writes_pages)
        super().preload_builder(name)

    def create_builder(self, name: str) -> Builder:
        """Sphinx calls this just before it first looks for pages."""
        pages = self.contents.pages(self.config.source_suffix)
        pages |= site.missing_pages(self, pages, self.work, with_results=self.writes_pages)
        self.project = self.env.project = GivenPages(self.notes.folder, self.config.source_suffix, pages)
        return super().create_builder(name)

    def results(self) -> Iterator[Result]:
        """For the chosen files, once the build is over."""
        domain, folder = DoDomain.of(self.env), self.notes.folder
        yield from self.contents.unchecked(domain.files_read())
        for entry in domain.entries():
            files = (domain.pages[entry.key.page].files[0], entry.location.file)
            if self.notes.whole or any(self.notes.has_chosen(folder / file) for file in files):
                results = results_of(entry, domain.outcomes[entry.key])
                yield from sorted(results, key=lambda result: (result.line, result.column))
