"""Turns a draft into a declaration, with the true place of each of its rows."""

from collections.abc import Iterator

from sphinx_docalc.extension.pages import Entry
from sphinx_docalc.extension.reading import Draft
from sphinx_docalc.extension.sources import Source, Spot
from sphinx_docalc.project.declarations import Block, Key, Kind, Location

# Between two rows there may be a blank line that the parser has dropped.
_SLACK = 3

Row = tuple[str, int, int]
"""A row as the file has it, with the line and column at which it starts."""


def location_of(draft: Draft) -> Location:
    if draft.found is None:
        return draft.guess
    source, spot = draft.found
    line = source.lines[spot.index]
    return Location(source.file, line.number, line.indent + spot.mention.start + 1)


def declare(draft: Draft, kind: Kind, key: Key) -> Entry:
    header, location = draft.header, location_of(draft)
    written = draft.rows or header.body
    if draft.found is None:
        rows = [(row, location.line + n, 1) for n, row in enumerate(written)]
    else:
        rows = list(_find_rows(*draft.found, written))
    if header.fault and header.fault.place:
        text, line, column = rows[header.fault.place.row]
        location = Location(location.file, line, column + len(text) - len(text.lstrip()))
    if draft.body_file:
        body = [(row, n, 1) for n, row in enumerate(header.body, 1)]
    else:
        rows = rows[header.body_row :]
        # Where the body starts on the directive's line, the options between have become blank rows.
        body = [(found[0] if row else "", *found[1:]) for row, found in zip(header.body, rows, strict=False)]

    options = header.options
    block = Block(
        kind,
        "\n".join(text for text, _, _ in body),
        header.name,
        graph=options.get("graph"),
        model=options.get("model"),
        extends=options.get("extends"),
        identifies="identifies" in options,
        flawed="flawed" in options,
        quiz="quiz" in options,
        problem=header.fault.message if header.fault else None,
    )
    starts = tuple((line, column) for _, line, column in body)
    start = Location(draft.body_file or location.file, *starts[0]) if starts else location
    return Entry(key, block, location, start, starts, draft.anchor or None)


def _find_rows(source: Source, spot: Spot, rows: list[str]) -> Iterator[Row]:
    index = spot.index - 1
    for number, row in enumerate(rows):
        index = min(index + 1, len(source.lines) - 1)
        if number == 0:
            found = source.find_row(row, range(index, index + 1), spot.mention.end)
        else:
            found = source.find_row(row, range(index, index + _SLACK))
        if found and row.strip():
            index, match = found
            indent = row[: len(row) - len(row.lstrip())]
            line = source.lines[index]
            yield indent + match[0], line.number, line.indent + match.start() - len(indent) + 1
        else:
            yield row, source.lines[index].number, spot.mention.end + 3 if number == 0 else 1
