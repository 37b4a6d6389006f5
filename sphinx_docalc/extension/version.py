"""A number that changes with the code, so that no verdict outlives the code that reached it."""

import zlib
from functools import cache
from pathlib import Path


@cache
def code_version() -> int:
    checksum = 0
    package = Path(__file__).parent.parent
    for path in sorted(package.rglob("*.py"), key=str):
        checksum = zlib.crc32(path.read_bytes(), checksum)
    return checksum
