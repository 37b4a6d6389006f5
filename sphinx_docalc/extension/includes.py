"""Which lines of an included file a page reads."""

import re
from collections.abc import Iterator, Sequence

from sphinx_docalc.extension.sources import Line

_MYST_INCLUDE = re.compile(r"\{include\}\s*(?P<file>.*\S)")
_OPTION = re.compile(r"[\s>]*:?(?P<key>[\w-]+):\s*(?P<quote>[\"']?)(?P<value>.*?)(?P=quote)\s*")


def myst_includes(lines: Sequence[Line]) -> Iterator[tuple[str, dict[str, str]]]:
    """Each include's file and options. MyST tells listeners neither these, nor the part that it takes."""
    for index, line in enumerate(lines):
        if include := _MYST_INCLUDE.search(line.text):
            options = {}
            for below in lines[index + 1 :]:
                if option := _OPTION.fullmatch(below.text):
                    options[option["key"]] = option["value"]
                elif below.text.strip() != "---":
                    break
            yield include["file"], options


def myst_window(lines: Sequence[Line], options: dict[str, str]) -> range:
    if "literal" in options or "code" in options:
        return range(0)
    start, end = (_number(options.get(key, "")) for key in ("start-line", "end-line"))
    window = range(len(lines))[start:end]
    if marker := options.get("start-after"):
        window = window[next((n for n, i in enumerate(window) if marker in lines[i].text), 0) :]
    if marker := options.get("end-before"):
        window = window[: next((n for n, i in enumerate(window) if marker in lines[i].text), None)]
    return window


def rst_window(lines: Sequence[Line], included: str) -> range:
    """reST gives the text that it takes. Its first and last lines may be cut short."""
    rows = ["".join(row.split()) for row in included.strip().splitlines()]
    texts = ["".join(line.text.split()) for line in lines]
    for start in range(len(lines) - len(rows) + 1):
        if all(row in texts[start + n] for n, row in enumerate(rows)):
            return range(start, start + len(rows))
    return range(len(lines))


def _number(text: str) -> int | None:
    return int(text) if re.fullmatch(r"-?\d+", text) else None
