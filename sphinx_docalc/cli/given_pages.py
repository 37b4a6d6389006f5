"""Has Sphinx read the pages that we pick, in place of those that it would find."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any

from sphinx.project import Project


class GivenPages(Project):
    """`pages` gives each page's file by its name. A file may lie outside the folder."""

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
