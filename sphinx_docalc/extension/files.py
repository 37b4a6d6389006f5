"""Careful writing and deleting in an output folder."""

import os
from contextlib import suppress
from pathlib import Path


def write_whole(path: Path, content: bytes) -> None:
    """A reader, or the build after an interruption, finds the old content or the new, never a part."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".docalc-{os.getpid()}.tmp")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def remove_own_file(folder: Path, name: str) -> None:
    """Remove a file that an earlier build recorded as its own, and the folders that this leaves empty."""
    folder = folder.resolve()
    path = (folder / name).parent.resolve() / Path(name).name
    if path.is_relative_to(folder) and path.is_file():
        path.unlink()
        with suppress(OSError):
            for parent in path.relative_to(folder).parents[:-1]:
                (folder / parent).rmdir()
