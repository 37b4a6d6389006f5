"""Explanations as plain text, for a terminal or a log."""

from collections.abc import Iterator
from textwrap import indent

from sphinx_docalc.report.document import Explanation, Figure, PageOnly, Sentence, SideBySide, Source, Table
from sphinx_docalc.report.phrases import plain_text

INSET = "  "


def as_text(explanation: Explanation) -> str:
    return "\n".join(_lines(explanation))


def _lines(explanation: Explanation) -> Iterator[str]:
    for piece in explanation:
        match piece:
            case Sentence(phrase):
                yield plain_text(phrase)
            case Table():
                yield from _table(piece)
            case Source(text, caption):
                if caption:
                    yield caption
                yield indent(text.rstrip("\n"), INSET)
            case Figure(_, paths):
                yield from (INSET + plain_text(words) for _, words in paths)
            case SideBySide(columns):
                for column in columns:
                    yield from _lines(column)
            case PageOnly():
                pass


def _table(table: Table) -> Iterator[str]:
    if table.caption:
        yield plain_text(table.caption)
    rows = [[plain_text(cell) for cell in row] for row in (table.header, *table.rows) if row]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield INSET + "  ".join(map(str.ljust, row, widths)).rstrip()
