"""Which notes a path on the command line belongs to."""

import json
import os
import re
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from msgspec import Struct

from sphinx_docalc.cli import WrongCall

MARKDOWN = (".md", ".markdown", ".myst", ".MD")
RST = (".rst", ".RST")
NOTEBOOK = ".ipynb"
SUFFIXES = (*MARKDOWN, *RST, NOTEBOOK)
SITE_MANIFEST = ".docalc-site.json"

_NOT_NOTES = ("_build", "__pycache__", "node_modules", "site-packages")
_MARKS_NO_NOTES = frozenset(("pyvenv.cfg", "conda-meta", ".buildinfo"))
_SPHINX_SETTING = re.compile(rb"^(?:extensions|project|html_theme|mathjax\w+|myst_\w+)\b", re.MULTILINE)
_BLOCK = re.compile(rb"(?:\{|\.\. )do:")


class Notes(Struct, frozen=True):
    """A Sphinx project or a bare folder. Only the `chosen` files and folders are reported on."""

    folder: Path
    chosen: tuple[Path, ...]
    # The folder that the reported names of files start from.
    base: Path

    @property
    def configured(self) -> bool:
        return _is_project(self.folder)

    @property
    def whole(self) -> bool:
        return self.folder in self.chosen

    def has_chosen(self, path: Path) -> bool:
        return any(path.is_relative_to(chosen) for chosen in self.chosen)

    def files(self, skip: Callable[[str], bool] = lambda _: False) -> Iterator[Path]:
        """`skip` is asked about paths relative to the folder."""
        if not self.whole and _is_commons(self.folder):
            yield from sorted(path for path in self.folder.iterdir() if not path.is_dir())
            return
        configured = self.configured
        for here, subfolders, names in _walk(self.folder):
            prefix = here.relative_to(self.folder)
            subfolders[:] = [
                name
                for name in subfolders
                if not skip((prefix / name).as_posix()) and (configured or not _is_project(here / name))
            ]
            yield from (here / name for name in names if not skip((prefix / name).as_posix()))


def notes_to_check(paths: Sequence[Path]) -> list[Notes]:
    """A folder that holds Sphinx projects stands for each of them too."""
    groups: dict[tuple[Path, Path], list[Path]] = {}
    for path in map(_existing, paths):
        folder = _folder_of(path)
        inner = [] if path.is_file() or _is_project(folder) else list(_projects_in(path))
        if not inner or _has_pages(Notes(path, (path,), path)):
            groups.setdefault((folder, folder), []).append(path)
        for project in inner:
            groups.setdefault((project, folder), []).append(project)
    return [Notes(folder, tuple(chosen), base) for (folder, base), chosen in groups.items()]


def notes_to_build(path: Path) -> Notes:
    path = _existing(path)
    if path.is_file():
        raise WrongCall(f"{path.name} is a file. Give the folder that holds the notes.")
    notes = Notes(path, (path,), path)
    inner = [] if notes.configured else list(_projects_in(path))
    if inner and not any(map(_has_blocks, notes.files())):
        if len(inner) > 1:
            raise WrongCall(f"There are several projects here. Give one: {', '.join(map(str, inner))}")
        return Notes(inner[0], (inner[0],), inner[0])
    return notes


def _existing(path: Path) -> Path:
    if not path.exists():
        raise WrongCall(f"There is no file or folder {path}.")
    # A page that is a link belongs to the folder that it stands in.
    return path.resolve() if path.is_dir() else path.parent.resolve() / path.name


def _folder_of(path: Path) -> Path:
    """The nearest folder with a conf.py, else the outermost with an index page, else the path's own."""
    start = path if path.is_dir() else path.parent
    above = list(_folders_above(start))
    if _is_project(start):
        return start
    if project := next((folder for folder in above if _is_project(folder, surely=True)), None):
        return project
    if path.is_dir() and _has_index(start):
        return start
    if indexed := [folder for folder in above if _has_index(folder)]:
        return indexed[-1]
    # Notes with neither conf.py nor index are where their author stands.
    here = Path.cwd()
    in_notes = path.is_file() and here in above and any(map(_has_blocks, here.iterdir()))
    return here if in_notes else start


def _folders_above(folder: Path) -> Iterator[Path]:
    """As far as the root of the repository."""
    while not (folder / ".git").exists() and not _is_commons(folder) and not _is_commons(folder.parent):
        folder = folder.parent
        yield folder


def _is_commons(folder: Path) -> bool:
    """A folder whose subfolders have nothing to do with each other."""
    return folder in (folder.parent, Path.home(), Path(tempfile.gettempdir()).resolve())


def _is_project(folder: Path, *, surely: bool = False) -> bool:
    """A conf.py gets run. In a folder that nobody named, it must `surely` be Sphinx's."""
    conf = folder / "conf.py"
    if not os.path.isfile(conf):  # noqa: PTH113 (Path.is_file raises in a folder that is closed to us)
        return False
    return not surely or _has_index(folder) or bool(_SPHINX_SETTING.search(conf.read_bytes()))


def _has_index(folder: Path) -> bool:
    return any((folder / f"index{suffix}").is_file() for suffix in SUFFIXES)


def _has_pages(notes: Notes) -> bool:
    return any(path.suffix in (*MARKDOWN, *RST) or _has_blocks(path) for path in notes.files())


def _has_blocks(path: Path) -> bool:
    is_page = path.suffix in SUFFIXES and path.stem != "README" and path.is_file()
    return is_page and bool(_BLOCK.search(path.read_bytes()))


def _projects_in(folder: Path) -> Iterator[Path]:
    for here, subfolders, _ in _walk(folder):
        if _is_project(here):
            subfolders.clear()
            yield here


def published_files(output: Path) -> set[str]:
    try:
        return {str(name) for name in json.loads((output / SITE_MANIFEST).read_bytes())["files"]}
    except (OSError, ValueError, KeyError, TypeError):
        return set()


def _walk(folder: Path) -> Iterator[tuple[Path, list[str], list[str]]]:
    """Like os.walk, but in order, and past hidden files, environments and built sites.

    A site of ours may share its folder with pages, so of that only our own files are passed over.
    """
    seen, published = set(), set[Path]()
    for name, subfolders, names in os.walk(folder, followlinks=True):
        here = Path(name)
        if SITE_MANIFEST in names:
            published.update(here / file for file in published_files(here))
        if here.resolve() in seen or (here != folder and _MARKS_NO_NOTES & {*subfolders, *names}):
            subfolders.clear()
            continue
        seen.add(here.resolve())
        subfolders[:] = sorted(sub for sub in subfolders if sub[0] != "." and sub not in _NOT_NOTES)
        yield here, subfolders, sorted(n for n in names if n[0] != "." and here / n not in published)
