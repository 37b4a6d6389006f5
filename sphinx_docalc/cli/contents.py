"""Picks the pages that Sphinx reads, and adds those that a bare folder lacks."""

import re
from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any

from sphinx.config import Config
from sphinx.project import Project
from sphinx.util.matching import Matcher

from sphinx_docalc.cli import WrongCall
from sphinx_docalc.cli.notes import NOTEBOOK, SUFFIXES, Notes
from sphinx_docalc.extension.mentions import mentions

_DEFINITION = re.compile(r"do:(?:graph|family|model|derivation|identify)[}: ]+\s*(\w[\w.'-]*)", re.IGNORECASE)
_INCLUDE = re.compile(r"(?:\{include\}|\.\. include::)[ \t]*(.*\S)")
_HEADING = re.compile(r"^(?:# |([=~^*#-])\1{2,}\s*$)", re.MULTILINE)


class Contents:
    """The text of each file that may be a page, and why the others can't be read."""

    def __init__(self, notes: Notes, config: Config) -> None:
        self.notes = notes
        self.texts: dict[Path, str] = {}
        self.unread: dict[Path, tuple[int, str]] = {}
        own = config.source_suffix
        suffixes = (*SUFFIXES, *([own] if isinstance(own, str) else own))
        included = Matcher(config.include_patterns)
        found = notes.files(Matcher([*config.exclude_patterns, *config.templates_path]))
        wanted = [path for path in found if included(path.relative_to(notes.folder).as_posix())]
        named = [path for path in notes.chosen if not path.is_dir()]
        for path in dict.fromkeys([*wanted, *named]):
            if path.name.endswith(suffixes):
                self._read(path, config.source_encoding)
            elif path in named:
                raise WrongCall(f"{path.name} isn't a page. Pages end in .md, .rst or .ipynb.")
        self._drop_fragments()
        if not (notes.whole or notes.configured):
            self._drop_unrelated()

    def needs_notebooks(self) -> bool:
        return any(
            _has_markup(text) if path.suffix == NOTEBOOK else "{code-cell}" in text
            for path, text in self.texts.items()
        )

    def pages(self, suffixes: Iterable[str]) -> dict[str, Path]:
        """Each page's name, and its file."""
        pages: dict[str, Path] = {}
        for path, text in self.texts.items():
            if suffix := next((suffix for suffix in suffixes if path.name.endswith(suffix)), None):
                name = path.relative_to(self.notes.folder).as_posix().removesuffix(suffix)
                pages[f"{name}-{suffix[1:]}" if name in pages else name] = path
            elif _has_markup(text):
                cure = "Install myst-nb, and in conf.py list myst_nb in place of myst_parser."
                cure = cure if path.suffix == NOTEBOOK else f"Add {path.suffix} to source_suffix in conf.py."
                self.unread[path] = 1, f"Nothing reads {path.suffix} files, so this was not checked.\n{cure}"
        for chosen in self.notes.chosen:
            files = [*(self.texts if chosen.is_file() else pages.values()), *self.unread]
            if not any(path.is_relative_to(chosen) for path in files) and chosen not in self._fragments:
                raise WrongCall(f"There are no notes in {chosen}. Pages end in .md, .rst or .ipynb.")
        return pages

    def _read(self, path: Path, encoding: str) -> None:
        try:
            self.texts[path] = path.read_text(encoding)
        except OSError as error:
            self.unread[path] = 1, f"This file can't be read: {error.strerror}."
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            name = error.encoding.upper().removesuffix("-SIG")
            self.unread[path] = (
                line,
                f"This file isn't {name} text, so it was not checked. Save it as {name}.",
            )

    def _drop_fragments(self) -> None:
        """A file that is only a part of another page is checked there, where its graph is in reach."""
        self._fragments: dict[Path, Path] = {}
        for page, text in self.texts.items():
            for include in _INCLUDE.finditer(text):
                start = self.notes.folder if include[1].startswith("/") else page.parent
                part = (start / include[1].lstrip("/")).resolve()
                whole = not re.match(r"\s*:(?:literal|code|start-|end-)", text[include.end() :])
                if part != page and part in self.texts:
                    private = any(name[0] == "_" for name in part.relative_to(self.notes.folder).parts)
                    if private or (whole and not _HEADING.search(self.texts[part])):
                        self._fragments[part] = page
        for part, page in self._fragments.items():
            # Files that include each other in a ring have no page to be part of, so they stay.
            for _ in self._fragments:
                page = self._fragments.get(page, page)
            if page not in self._fragments:
                self._fragments[part] = page
                self.texts[page] += f"\n{self.texts.pop(part)}"

    def _drop_unrelated(self) -> None:
        """Beside the chosen pages, keep those that define a name which they might use."""
        names = {path: _DEFINITION.findall(text) for path, text in self.texts.items()}
        kept = [path for path in self.texts if self.notes.has_chosen(path)]
        kept += [page for part, page in self._fragments.items() if self.notes.has_chosen(part)]
        for page in kept:
            text, own = self.texts.get(page, "").lower(), names.pop(page, ())
            uses = [path for path in names if any(n.lower() in text and n not in own for n in names[path])]
            kept += [path for path in uses if path not in kept]
        self.texts = {path: text for path, text in self.texts.items() if path in kept}


def _has_markup(text: str) -> bool:
    return any(any(mentions(line)) for line in text.splitlines() if len(line) < 10_000 or "do:" in line)


class GivenPages(Project):
    """A project whose pages are given, and may lie outside its folder."""

    def __init__(self, folder: Path, suffixes: Iterable[str], pages: dict[str, Path]) -> None:
        super().__init__(folder, suffixes)
        self._pages = pages
        self._names = {path: name for name, path in pages.items()}
        self.discover()

    def discover(self, *_: Any, **__: Any) -> set[str]:
        self.docnames = set(self._pages)
        return self.docnames

    def path2doc(self, filename: str | PathLike[str]) -> str | None:
        return self._names.get(Path(self.srcdir, filename)) or super().path2doc(filename)

    def doc2path(self, docname: str, absolute: bool) -> Any:
        usual = super().doc2path(docname, absolute)
        if docname not in self._pages:
            return usual
        path = self._pages[docname]
        # Whether this is a string or a path depends on the version of Sphinx.
        return type(usual)(path if absolute else docname + path.suffix)
