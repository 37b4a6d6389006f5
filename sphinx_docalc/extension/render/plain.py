"""Blocks as ordinary docutils nodes with maths in plain notation, for text, man pages and the like."""

from docutils import nodes

from sphinx_docalc.extension.render.view import Card, Line, Pointer, Steps, Verbatim, Words
from sphinx_docalc.extension.render.writer import Writer
from sphinx_docalc.figures.description import describe
from sphinx_docalc.figures.excerpts import drawable, too_large
from sphinx_docalc.figures.scene import Scene
from sphinx_docalc.report.document import Explanation, Math, Mention
from sphinx_docalc.report.notebook import COMMENT_LABEL
from sphinx_docalc.report.text import INSET, as_text


class PlainWriter(Writer):
    def picture(self, scene: Scene) -> list[nodes.Node]:
        return [nodes.paragraph(text=describe(scene) if drawable(scene) is scene else too_large(scene.graph))]

    def inline(self, line: Line) -> list[nodes.Node]:
        proviso = f" ({_text(line.reason)})" if line.reason else ""
        return [nodes.Text(f"{_text(line.statement)}{proviso} [{line.mark}]")]

    def card(self, card: Card) -> list[nodes.Node]:
        rows = [" ".join(filter(None, (card.title, card.name))), card.task, *_evidence(card.intro, "")]
        for part in card.body:
            rows += _steps(part) if isinstance(part, Steps) else _line(part, "", "")
        rows += (_text(note.words) for note in card.notes)
        if answers := card.answers:
            rows += ("Answers:", *(row for line in answers for row in _line(line, INSET, INSET)))
        text = "\n".join(filter(None, rows))
        return [nodes.literal_block(text, text, language="none", classes=[*self.context.classes])]


def _steps(steps: Steps) -> list[str]:
    start = _text(steps.start)
    if steps.stacked:
        return [start, *(row for line in steps.lines for row in _line(line, INSET, INSET))]
    inset = " " * (len(start) + 1)
    first, *rest = steps.lines
    return [*_line(first, start + " ", inset), *(row for line in rest for row in _line(line, inset, inset))]


def _line(line: Line, start: str, inset: str) -> list[str]:
    side = "by ____" if line.quiz else " ".join(filter(None, (line.mark, _text(line.reason))))
    rows = [start + _text(line.statement) + (side and f"    [{side}]")]
    if line.comment and not line.quiz:
        rows.append(f"{inset}{INSET}({COMMENT_LABEL}: {line.comment})")
    return rows + (_evidence(line.evidence, inset + INSET) if line.unfolded else [])


def _evidence(explanation: Explanation, inset: str) -> list[str]:
    return [inset + row for row in as_text(explanation).splitlines()]


def _text(words: Words) -> str:
    return "".join(map(_piece, words))


def _piece(piece: str | Math | Mention | Verbatim | Pointer) -> str:
    match piece:
        case str():
            return piece
        case Math(text) | Mention(text) | Verbatim(text) | Pointer(text):
            return text
