"""A folder for the work of a run, which the next run on the same notes takes over.

There is a fixed number of slots, so the cache can't grow without bound. A slot is trusted only if
its last run ended well, on the same notes and with the same code.
"""

import os
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import sphinx
from filelock import FileLock
from platformdirs import user_cache_path

from sphinx_docalc.extension.version import code_version

SLOTS = 32
_LABEL = "label"


@contextmanager
def workspace(folder: Path, purpose: str) -> Iterator[Path]:
    root = Path(os.environ.get("DOCALC_CACHE") or user_cache_path("docalc", appauthor=False))
    slot = root.resolve() / f"docalc-{zlib.crc32(os.fsencode(folder)) % SLOTS}-{purpose}"
    owner = os.fsencode(repr((str(folder), code_version(), sphinx.__version__, sys.prefix, sys.version)))
    with ExitStack() as stack:
        try:
            root.mkdir(parents=True, exist_ok=True)
            stack.enter_context(FileLock(slot.with_suffix(".lock"), blocking=False))
            if not (slot / _LABEL).is_file() or (slot / _LABEL).read_bytes() != owner:
                shutil.rmtree(slot, ignore_errors=True)
                slot.mkdir()
        except OSError:
            # Another run has the slot, or there is nowhere to keep a cache.
            slot = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="docalc-"))).resolve()
        label = slot / _LABEL
        label.write_bytes(b"")
        yield slot
        if label.is_file():
            label.write_bytes(owner)


def distrust(work: Path) -> None:
    """The next run starts afresh."""
    (work / _LABEL).unlink()
