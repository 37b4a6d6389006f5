"""Picks the pages that Sphinx reads, and says why any other file with our markup went unchecked."""

import re
from collections.abc import Collection, Iterator
from pathlib import Path

from sphinx.config import Config
from sphinx.util.matching import Matcher

from sphinx_docalc.cli import WrongCall
from sphinx_docalc.cli.notes import NOTEBOOK, SUFFIXES, Notes
from sphinx_docalc.extension.mentions import first_line_with_markup
from sphinx_docalc.extension.reaching import reach
from sphinx_docalc.project.verdicts import Status
from sphinx_docalc.report.results import Result

_DEFINITION = re.compile(r"do:(?:graph|family|model|derivation|identify)[}: ]+\s*(\w[\w.'-]*)", re.IGNORECASE)
_INCLUDE = re.compile(
    r"(?:\{include\}|\.\. include::)[ \t]*(?P<file>.*\S)"
    r"(?P<in_part>[ \t]*(?:\n[ \t>]*(?:---|:?[\w-]+:).*)*?\n[\s>]*:?(?:(?:literal|code):|start-|end-))?"
)
_WHAT_A_PAGE_IS = "Pages end in .md, .rst or .ipynb."
# Sphinx doesn't read these, so a claim in one would go unchecked.
_OTHER_TOOLS = (".qmd", ".Rmd", ".rmd", ".mdx")


class Contents:
    def __init__(self, notes: Notes, config: Config) -> None:
        self._notes = notes
        self._texts: dict[Path, str] = {}
        # The line and the reason, for each file that can't be read.
        self._unreadable: dict[Path, tuple[int, str]] = {}
        found, named = _find(notes, config)
        for path in dict.fromkeys([*found, *named]):
            self._read(path, config.source_encoding)
        for chosen in notes.chosen:
            if not any(path.is_relative_to(chosen) for path in (*found, *named)):
                raise WrongCall(f"There are no notes in {chosen}. {_WHAT_A_PAGE_IS}")

        # A file that is a part of another page is checked there, where its graph is in reach.
        self._parts = {path: list(self._parts_of(path)) for path in self._texts}
        included = {part for parts in self._parts.values() for part in parts}
        tops = [path for path in self._texts if path not in included]
        fragments = reach(tops, self._parts.__getitem__).difference(tops)
        if notes.configured:
            self._pages = [path for path in self._texts if path in found or path not in fragments]
        else:
            self._pages = [path for path in self._texts if path not in fragments]
            self._pages = self._pages if notes.whole else self._related(self._pages)

    def needs_notebooks(self) -> bool:
        return any(
            first_line_with_markup(text) if path.suffix == NOTEBOOK else "{code-cell}" in text
            for path in self._pages
            for text in [self._texts[path]]
        )

    def pages(self, suffixes: Collection[str]) -> dict[str, Path]:
        """Each page's name, and its file."""
        pages: dict[str, Path] = {}
        for path in self._pages:
            if suffix := next((suffix for suffix in suffixes if path.name.endswith(suffix)), None):
                name = self._name(path).removesuffix(suffix)
                pages[f"{name}-{suffix[1:]}" if name in pages else name] = path
        return pages

    def unchecked(self, read: Collection[str]) -> Iterator[Result]:
        """A failure for each chosen file that may hold a claim, and isn't among those that were read."""
        faults = dict(self._unreadable)
        for path, text in self._texts.items():
            if self._name(path) not in read and (line := first_line_with_markup(text)):
                faults[path] = line, _why_unread(path)
        for path, (line, message) in faults.items():
            if self._notes.has_chosen(path):
                yield Result(self._name(path), line, 1, Status.INVALID, message)

    def _name(self, path: Path) -> str:
        return path.relative_to(self._notes.folder).as_posix()

    def _read(self, path: Path, encoding: str) -> None:
        try:
            self._texts[path] = path.read_text(encoding)
        except OSError as error:
            self._unreadable[path] = 1, f"This file can't be read: {error.strerror}."
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            name = error.encoding.upper().removesuffix("-SIG")
            self._unreadable[path] = (
                line,
                f"This file isn't {name}, so it was not checked. Save it as {name}.",
            )

    def _parts_of(self, page: Path) -> Iterator[Path]:
        """What it includes whole, and what it includes at all from a name such as `_shared.md`."""
        for include in _INCLUDE.finditer(self._texts[page]):
            # In a file that is itself included, a path starts from the page, which is likely further up.
            starts = [self._notes.folder] if include["file"].startswith("/") else page.parents
            paths = ((start / include["file"].lstrip("/")).resolve() for start in starts)
            part = next((path for path in paths if path in self._texts), None)
            if part and (not include["in_part"] or "/_" in f"/{self._name(part)}"):
                yield part

    def _related(self, pages: list[Path]) -> list[Path]:
        """The chosen pages, and those that define a name which they might use. The rest may not be notes."""
        files = {page: reach([page], self._parts.__getitem__) for page in pages}
        texts = {page: "\n".join(self._texts[file] for file in files[page]).lower() for page in pages}
        names = {page: set(_DEFINITION.findall(texts[page])) for page in pages}

        def used_by(page: Path) -> list[Path]:
            return [other for other in pages if any(n in texts[page] for n in names[other] - names[page])]

        related = reach((page for page in pages if any(map(self._notes.has_chosen, files[page]))), used_by)
        return [page for page in pages if page in related]


def _find(notes: Notes, config: Config) -> tuple[dict[Path, None], list[Path]]:
    """The files that the settings make pages, in order, and those that were named on the command line."""
    own = config.source_suffix
    suffixes = (*SUFFIXES, *_OTHER_TOOLS, *([own] if isinstance(own, str) else own))
    named = [path for path in notes.chosen if not path.is_dir()]
    if strays := [path.name for path in named if not path.name.endswith(suffixes)]:
        raise WrongCall(f"{strays[0]} isn't a page. {_WHAT_A_PAGE_IS}")
    is_included = Matcher(config.include_patterns)
    found = dict.fromkeys(
        path
        for path in notes.files(Matcher([*config.exclude_patterns, *config.templates_path]))
        if path.name.endswith(suffixes) and is_included(path.relative_to(notes.folder).as_posix())
    )
    return found, named


def _why_unread(path: Path) -> str:
    if path.suffix == NOTEBOOK:
        cure = "Install myst-nb. If there is a conf.py, list myst_nb there in place of myst_parser."
    elif path.suffix in _OTHER_TOOLS:
        cure = f"{_WHAT_A_PAGE_IS} Rename it, or add its ending to source_suffix in conf.py."
    else:
        cure = (
            "Another page seems to include it, and doesn't. Mend that include, or show it with another name."
        )
    return f"This file was not read, so it was not checked.\n{cure}"
