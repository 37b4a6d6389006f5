"""Blocks in HTML. Steps fold, quizzes answer and claims open without any script."""

from collections.abc import Mapping
from html import escape
from itertools import count

from docutils import nodes

from sphinx_docalc.extension.render.context import Context
from sphinx_docalc.extension.render.formulas import Highlight
from sphinx_docalc.extension.render.html_pieces import HtmlPieces
from sphinx_docalc.extension.render.markup import Slots
from sphinx_docalc.extension.render.view import Answer, Card, Line, Steps
from sphinx_docalc.extension.render.writer import Writer
from sphinx_docalc.figures.escaping import as_attribute, as_text
from sphinx_docalc.figures.scene import Scene
from sphinx_docalc.figures.svg import svg
from sphinx_docalc.project.declarations import Key
from sphinx_docalc.report.notebook import COMMENT_LABEL

_TICK = '<span class="docalc-mark" role="img" aria-label="verified" title="Verified">✓</span>'


class HtmlWriter(Writer):
    def __init__(self, context: Context, cites: Mapping[str, Key]) -> None:
        super().__init__(context, cites)
        self._mathjax = getattr(context.builder, "math_renderer_name", None) == "mathjax"
        self._slots = Slots(self._for_mathjax if self._mathjax else None)
        self._pieces = pieces = HtmlPieces(self._slots, self.link, phrasing=context.inline)
        self._tag, self._words, self._explanation = pieces.tag, pieces.words, pieces.explanation
        self._ids = (as_attribute(f"{context.id_prefix}-{number}") for number in count(1))

    @property
    def highlight(self) -> Highlight:
        # Only MathJax lets a style sheet reach into a formula.
        return (r"\class{{docalc-changed}}{{{}}}" if self._mathjax else r"\underline{{{}}}").format

    def _for_mathjax(self, latex: str) -> str:
        start, end = self.context.builder.config.mathjax_inline
        return f'<span class="math notranslate nohighlight">{start}{escape(latex, quote=False)}{end}</span>'

    def picture(self, scene: Scene) -> list[nodes.Node]:
        return self._root("div", "graph docalc-scroll", svg(scene))

    def card(self, card: Card) -> list[nodes.Node]:
        labels = {"title": card.title, "name": card.name, "task": card.task}
        header = " ".join(self._tag("span", look, as_text(text)) for look, text in labels.items() if text)
        intro = self._tag("div", "intro", self._explanation(card.intro)) if card.intro else ""
        body = (self._steps(part) if isinstance(part, Steps) else self._line(part) for part in card.body)
        notes = (self._tag("span", f"note docalc-note-{n.tone}", self._words(n.words)) for n in card.notes)
        parts = {"header": header, "body": intro + "".join(body), "footer": " ".join(notes)}
        content = "".join(self._tag("div", look, part) for look, part in parts.items() if part)
        failed = " docalc-failed" if any(line.failed for line in card.lines) else ""
        return self._root("div", f"card docalc-{card.kind}-card{failed}", content)

    def inline(self, line: Line) -> list[nodes.Node]:
        content = self._tag("span", "statement", self._words(line.statement))
        if line.reason:
            content += " " + self._tag("span", "proviso", self._words(("(", *line.reason, ")")))
        # A book reader has no popovers.
        content += self._mark(line) if self.context.builder.name == "epub" else self._popover(line)
        return self._root("span", f"claim{self._standing(line)}", content)

    def _root(self, name: str, look: str, content: str) -> list[nodes.Node]:
        classes = as_attribute(" ".join(("docalc", f"docalc-{look}", *self.context.classes)))
        return [self._slots.fill(f'<{name} class="{classes}">{content}</{name}>')]

    def _popover(self, line: Line) -> str:
        name = next(self._ids)
        button = f'button type="button" popovertarget="{name}"'
        label = f"{str(line.status).capitalize()}: see why"
        close = f'<{button} class="docalc-close" popovertargetaction="hide" aria-label="Close">×</button>'
        heading = self._tag("p", "sentence", f"<strong>{self._words(line.statement)}</strong>")
        evidence = close + heading + self._explanation(line.evidence) + self._comment(line)
        evidence += self._tag("p", "caption", self._words(line.small_print))
        return (
            f'<{button} class="docalc-mark" title="{label}" aria-label="{label}">{line.mark}</button>'
            + self._tag("span", "popover docalc-fold", evidence, f' id="{name}" popover="auto"')
        )

    def _steps(self, steps: Steps) -> str:
        start = self._tag("div", "start", self._words(steps.start))
        look = "chain docalc-stacked" if steps.stacked else "chain"
        return self._tag("div", look, start + "".join(map(self._line, steps.lines)))

    def _line(self, line: Line) -> str:
        look = f"line{self._standing(line)}"
        row = self._tag("span", "statement", self._words(line.statement))
        if line.quiz:
            row += self._tag("span", "side", self._mark(line))
            return self._tag("div", look, self._tag("div", "row", row) + self._quiz(line))
        reason = self._tag("span", "reason", self._words(line.reason))
        row += " " + self._tag("span", "side", f"{reason} {self._mark(line)}") + self._comment(line)
        if not (line.evidence or line.if_picked):
            return self._tag("div", look, self._tag("div", "row", row))
        evidence = self._response(line.if_picked or Answer((), "neutral", "", line.evidence))
        unfolded = ' open="open"' if line.unfolded else ""
        return self._tag("details", look, self._tag("summary", "row", row) + evidence, unfolded)

    def _quiz(self, line: Line) -> str:
        group = next(self._ids)
        solution = Answer(("show the answer",), "neutral", "", line.evidence)
        choices: list[str] = []
        for answer in (*line.quiz, solution):
            name = next(self._ids)
            choices += (
                f'<input type="radio" name="{group}" id="{name}"/>',
                self._tag("label", answer.tone, self._words(answer.label), f' for="{name}"'),
                self._response(
                    answer, "" if answer.tone == "wrong" else self._comment(line), ' role="status"'
                ),
            )
        return self._tag(
            "div", "choices", "".join(choices), ' role="radiogroup" aria-label="Why does it hold?"'
        )

    def _response(self, answer: Answer, comment: str = "", attributes: str = "") -> str:
        content = self._explanation(answer.evidence) + comment
        if not answer.response:
            return self._tag("div", "evidence docalc-fold", content, attributes)
        response = self._tag("p", "sentence", self._tag("strong", "verdict", as_text(answer.response)))
        return self._tag("div", f"evidence docalc-fold docalc-{answer.tone}", response + content, attributes)

    def _comment(self, line: Line) -> str:
        if not line.comment:
            return ""
        label = self._tag("span", "comment-label", COMMENT_LABEL)
        return self._tag("span", "comment", f"{label} {as_text(line.comment)}")

    def _mark(self, line: Line) -> str:
        return self._tag("span", "mark", line.mark) if line.failed else line.mark and _TICK

    @staticmethod
    def _standing(line: Line) -> str:
        return f"{' docalc-failure' * line.failed} docalc-{line.status}" if line.status else ""
