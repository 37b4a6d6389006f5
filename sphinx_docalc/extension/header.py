"""Splits a directive into its name, options and body.

docutils and MyST would do this, but they drop a block or an option that they can't read, with a
warning at most. So our directives take their text whole.
"""

import re
from collections.abc import Sequence
from difflib import get_close_matches

from msgspec import Struct, field

from sphinx_docalc.errors import InvalidInput, Place
from sphinx_docalc.project.declarations import Kind

_SHOWN = ("caption", "class", "name")
OPTIONS: dict[Kind, tuple[str, ...]] = {
    Kind.GRAPH: ("extends", "file", "nofigure", *_SHOWN),
    Kind.FAMILY: _SHOWN,
    Kind.MODEL: ("graph", *_SHOWN),
    Kind.USE: (),
    Kind.DERIVATION: ("graph", "model", "identifies", "flawed", "quiz", *_SHOWN),
    Kind.CLAIM: ("graph", "model", *_SHOWN),
    Kind.IDENTIFY: ("graph", *_SHOWN),
    Kind.FIGURE: ("graph", *_SHOWN),
}
_FLAGS = ("nofigure", "identifies", "flawed", "quiz")
_NAMELESS = (Kind.CLAIM, Kind.FIGURE)
_NAME_REQUIRED = (Kind.MODEL, Kind.USE)

_NAME = re.compile(r"\w[\w\u0300-\u036f.'-]*")
_OPTION = re.compile(r"\s*:(?P<key>[^\W\d][\w -]*):(?P<value>.*)")
_YAML_OPTION = re.compile(r"(?P<key>[^\W\d][\w -]*):(?P<value>.*)")
_QUOTED = re.compile(r'"([^"]*)"|\'([^\']*)\'')


class Header(Struct):
    """Rows count from the directive's own line. A flag that is on has an empty value."""

    name: str | None = None
    options: dict[str, str] = field(default_factory=dict)
    body: list[str] = field(default_factory=list)
    body_row: int = 0
    fault: InvalidInput | None = None


def read_header(kind: Kind, rows: Sequence[str], *, markdown: bool) -> Header:
    """`rows[0]` is what follows the directive's name on its line."""
    header = Header()
    try:
        first = _read_name(header, kind, rows, markdown)
        end = _read_options(header, kind, rows, first, markdown)
        _read_body(header, kind, rows, end)
    except InvalidInput as fault:
        header.fault = fault
    return header


def _read_name(header: Header, kind: Kind, rows: Sequence[str], markdown: bool) -> int:
    if kind in _NAMELESS:
        return 1
    head, second, third, *_ = [*(row.strip() for row in rows[:3]), "", ""]
    # reST lets an argument stand on the next line.
    name_below = not (markdown or head) and _NAME.fullmatch(second) and third[:1] in ("", ":")
    if name_below and (kind is Kind.USE or any(map(str.strip, rows[2:]))):
        header.name = second
        return 2
    if head and not _NAME.fullmatch(head):
        raise InvalidInput(
            f"Only a name can follow do:{kind} on its line, and `{head}` isn't one.\n"
            "A name is one word, such as front-door. Options and the body go on the lines below."
        )
    if not head and kind in _NAME_REQUIRED:
        raise InvalidInput(f"do:{kind} needs a name, on the same line.")
    header.name = head or None
    return 1


def _read_options(header: Header, kind: Kind, rows: Sequence[str], row: int, markdown: bool) -> int:
    while row < len(rows) and not rows[row].strip():
        row += 1
    if markdown and row < len(rows) and rows[row].startswith("---"):
        return _read_dashed_options(header, kind, rows, row)
    while row < len(rows) and (option := _OPTION.match(rows[row])):
        wraps = not markdown and option["key"] == "caption"
        row = _read_option(header, kind, option, rows, row, wraps=wraps)
    return row


def _read_dashed_options(header: Header, kind: Kind, rows: Sequence[str], opening: int) -> int:
    row = opening + 1
    while row < len(rows):
        if set(rows[row].strip()) == {"-"}:
            return row + 1
        if option := _YAML_OPTION.match(rows[row]):
            row = _read_option(header, kind, option, rows, row, wraps=True)
        elif not rows[row].strip() or rows[row].startswith("#"):
            row += 1
        else:
            break
    raise InvalidInput(
        "`---` opens a block of options, which needs `key: value` lines and then a closing `---`.",
        Place(opening),
    )


def _read_option(
    header: Header, kind: Kind, option: re.Match[str], rows: Sequence[str], row: int, *, wraps: bool
) -> int:
    end = row + 1
    while wraps and end < len(rows) and rows[end].strip() and indent_of(rows[end]) > indent_of(rows[row]):
        end += 1
    first = re.sub(r"^[|>][+-]?$", "", option["value"].strip())
    value = " ".join([first, *map(str.strip, rows[row + 1 : end])]).strip()
    if quoted := _QUOTED.fullmatch(value):
        value = quoted[1] or quoted[2] or ""

    key, place = option["key"].strip().lower(), Place(row)
    if key not in OPTIONS[kind]:
        raise InvalidInput(_unknown_option(kind, key), place)
    if key in header.options:
        raise InvalidInput(f"The option :{key}: is given twice.", place)
    if key not in _FLAGS:
        if not value:
            raise InvalidInput(f"The option :{key}: needs a value, on the same line.", place)
        header.options[key] = value
    elif value.lower() in ("", "true", "yes"):
        header.options[key] = ""
    elif value.lower() not in ("false", "no"):
        raise InvalidInput(f"The option :{key}: takes no value. Put `{value}` on a line of its own.", place)
    return end


def _read_body(header: Header, kind: Kind, rows: Sequence[str], start: int) -> None:
    body = [*[""] * start, *rows[start:]]
    if kind in _NAMELESS:
        body[0] = rows[0]
    filled = [row for row, text in enumerate(body) if text.strip()]
    for row in filled:
        if (option := _OPTION.match(body[row])) and option["key"] in OPTIONS[kind]:
            message = f"The option :{option['key']}: must stand with any others, straight under do:{kind}."
            raise InvalidInput(message, Place(row))
    if kind is Kind.USE or "file" in header.options:
        if filled:
            taker = "do:use" if kind is Kind.USE else "A graph with :file:"
            raise InvalidInput(f"{taker} takes no body, so this would not be read.", Place(filled[0]))
    elif not filled:
        raise InvalidInput(
            f"This do:{kind} is empty. Its body goes on the lines below it: "
            "inside the fence in Markdown, indented in reST."
        )
    else:
        header.body, header.body_row = body[filled[0] : filled[-1] + 1], filled[0]


def _unknown_option(kind: Kind, key: str) -> str:
    if nearest := get_close_matches(key, OPTIONS[kind], n=1):
        advice = f"Did you mean :{nearest[0]}:?"
    else:
        advice = f"It takes {', '.join(f':{option}:' for option in OPTIONS[kind]) or 'none'}."
    return f"do:{kind} has no option :{key}:. {advice}"


def indent_of(row: str) -> int:
    return len(row) - len(row.lstrip())
