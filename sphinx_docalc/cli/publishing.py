"""Copies a finished site to its folder. A manifest there tells our files from everyone else's."""

import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from sphinx_docalc.cli import WrongCall
from sphinx_docalc.cli.notes import SITE_MANIFEST, published_files
from sphinx_docalc.extension.files import remove_own_file, write_whole

_BOOKKEEPING = (".buildinfo", ".docalc-")


def files_in(site: Path) -> dict[str, Path]:
    found = (path for path in sorted(site.rglob("*")) if path.is_file())
    return {p.relative_to(site).as_posix(): p for p in found if not p.name.startswith(_BOOKKEEPING)}


def publish(files: Mapping[str, Path], output: Path) -> None:
    ours = published_files(output)
    if taken := [name for name in files if name not in ours and _is_taken(output, name)]:
        others = f" (and {len(taken) - 1} more)" if len(taken) > 1 else ""
        raise WrongCall(
            f"{output / taken[0]}{others} is in the way, and docalc didn't make it. Nothing was written.\n"
            "Move it away, or give -o another folder."
        )
    # Listed first, so that they are still known to be ours after an interruption.
    _record(output, ours | files.keys())
    for name, source in files.items():
        content, target = source.read_bytes(), output / name
        if not target.is_file() or target.read_bytes() != content:
            write_whole(target, content)
    for name in ours - files.keys():
        remove_own_file(output, name)
    _record(output, files)


def _is_taken(output: Path, name: str) -> bool:
    folders = (output / parent for parent in Path(name).parents[:-1])
    return os.path.lexists(output / name) or any(path.is_symlink() or path.is_file() for path in folders)


def _record(output: Path, names: Iterable[str]) -> None:
    write_whole(output / SITE_MANIFEST, json.dumps({"files": sorted(names)}, indent=0).encode())
