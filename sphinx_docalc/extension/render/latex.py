"""Blocks in LaTeX. The commands are those of `docalc.sty`."""

from collections.abc import Mapping
from functools import partial

from docutils import nodes
from sphinx.util.texescape import escape

from sphinx_docalc.extension.render.context import Context
from sphinx_docalc.extension.render.formulas import Highlight
from sphinx_docalc.extension.render.markup import Slots
from sphinx_docalc.extension.render.view import Card, Line, Steps, Verbatim, Words
from sphinx_docalc.extension.render.writer import Writer
from sphinx_docalc.figures.escaping import printable
from sphinx_docalc.figures.scene import Scene
from sphinx_docalc.figures.tikz import tikz
from sphinx_docalc.notation.text.signs import GREEK_NAMES
from sphinx_docalc.project.declarations import Key
from sphinx_docalc.report.document import (
    Explanation,
    Figure,
    Math,
    PageOnly,
    Piece,
    Sentence,
    SideBySide,
    Source,
    Table,
)
from sphinx_docalc.report.notebook import COMMENT_LABEL

# pdfLaTeX has Greek letters only in maths.
_GREEK = {ord(letter): rf"\ensuremath{{\{name}}}" for letter, name in GREEK_NAMES.items()}


def _command(name: str, *arguments: str) -> str:
    return f"\\docalc{name}" + "".join(f"{{{argument}}}" for argument in arguments)


class LatexWriter(Writer):
    def __init__(self, context: Context, cites: Mapping[str, Key]) -> None:
        super().__init__(context, cites)
        self._slots = Slots()

    @property
    def highlight(self) -> Highlight:
        return partial(_command, "changed")

    def picture(self, scene: Scene) -> list[nodes.Node]:
        return [self._slots.fill(f"\n{_command('picture', tikz(scene, self._text))}\n")]

    def inline(self, line: Line) -> list[nodes.Node]:
        proviso = (" (", *line.reason, ")") if line.reason else ()
        return [self._slots.fill(rf"{self._words((*line.statement, *proviso))}\,{self._mark(line)}")]

    def card(self, card: Card) -> list[nodes.Node]:
        parts = [r"\begin{docalccard}"]
        if card.title or card.name:
            parts.append(_command("header", *map(self._text, (card.title, card.name, card.task))))
        parts.append(self._explanation(card.intro))
        for part in card.body:
            if isinstance(part, Steps):
                parts.append(_command("stacked" if part.stacked else "chain", self._words(part.start)))
                parts += (self._line("step", line) for line in part.lines)
            else:
                parts.append(self._line("line", part))
        notes = (_command("note", note.tone, self._words(note.words)) for note in card.notes)
        if card.notes:
            parts.append(_command("footer", "".join(notes)))
        if answers := card.answers:
            lines = (self._line("line", line) for line in answers)
            parts += (r"\begin{docalcanswers}", *lines, r"\end{docalcanswers}")
        return [self._slots.fill("\n" + "%\n".join([*parts, r"\end{docalccard}"]) + "\n")]

    def _line(self, command: str, line: Line) -> str:
        reason = r"\docalcblank" if line.quiz else self._words(line.reason)
        written = _command(command, self._words(line.statement), reason, self._mark(line))
        if line.comment and not line.quiz:
            written += _command("comment", COMMENT_LABEL, self._text(line.comment))
        if line.unfolded:
            written += rf"\begin{{docalcevidence}}{self._explanation(line.evidence)}\end{{docalcevidence}}"
        return written

    def _mark(self, line: Line) -> str:
        return _command("failed", str(line.status)) if line.failed else line.mark and r"\docalctick{}"

    def _text(self, text: str) -> str:
        escaped = escape(printable(" ".join(text.splitlines())), self.context.builder.config.latex_engine)
        return escaped.replace("--", "-{}-").replace("--", "-{}-").translate(_GREEK)

    def _words(self, words: Words) -> str:
        written = []
        for each in words:
            if isinstance(each, str):
                written.append(self._text(each))
            elif isinstance(each, Math):
                formula = self._slots.math(each.latex)
                written.append(
                    _command("fit", _command("bars", formula) if "line{" in each.latex else formula)
                )
            elif isinstance(each, Verbatim):
                written.append(rf"\texttt{{{self._text(each.text)}}}")
            else:
                written.append(self._slots.add(self.link(each)))
        return "".join(written)

    def _explanation(self, explanation: Explanation) -> str:
        return "%\n".join(map(self._piece, explanation))

    def _piece(self, piece: Piece) -> str:
        match piece:
            case Sentence(phrase):
                return self._sentence(phrase)
            case Table(header=(), rows=rows, caption=caption):
                return "".join(map(self._sentence, (caption, *(words for row in rows for words in row))))
            case Table():
                return self._sentence(piece.caption) + self._table(piece)
            case Source():
                # It repeats a model in a form to paste, which paper has no use for.
                return ""
            case Figure(scene, paths, caption):
                picture = _command("picture", tikz(scene, self._text, [path for path, _ in paths]))
                return picture + "".join(map(self._sentence, (caption, *(words for _, words in paths))))
            case SideBySide(columns):
                each = (_command("column", self._explanation(column)) for column in columns)
                return _command("sentence", "".join(each))
            case PageOnly(pieces=pieces):
                return self._explanation(pieces)

    def _sentence(self, words: Words) -> str:
        return _command("sentence", self._words(words)) if any(words) else ""

    def _table(self, table: Table) -> str:
        header, *rows = (
            r"\relax " + " & ".join(map(self._words, row)) + r"\\" for row in (table.header, *table.rows)
        )
        columns = max(map(len, (table.header, *table.rows)))
        return _command("table", str(columns), rf"{header}\hline" + "".join(rows))
