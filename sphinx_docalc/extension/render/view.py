"""What a block shows, whatever it is written in. HTML, LaTeX and plain nodes are made from these."""

from typing import Literal

from msgspec import Struct

from sphinx_docalc.project.declarations import Key
from sphinx_docalc.project.verdicts import Status, Verdict
from sphinx_docalc.report.document import Explanation, Math, Mention


class Verbatim(Struct, frozen=True):
    """Source text that couldn't be read."""

    text: str


class Pointer(Struct, frozen=True):
    text: str
    target: Key


Words = tuple[str | Math | Mention | Verbatim | Pointer, ...]


class Answer(Struct, frozen=True):
    """What the reader may choose in an exercise, and what they are then told."""

    label: Words
    tone: Literal["right", "wrong", "neutral"]
    response: str
    evidence: Explanation


class Line(Struct, frozen=True):
    """A step, a claim or an error. Without a verdict it bears no mark."""

    statement: Words
    verdict: Verdict | None
    reason: Words = ()
    evidence: Explanation = ()
    comment: str = ""
    # The evidence is in view from the start, and is printed.
    unfolded: bool = False
    # Reasons to choose from. They stand in for `reason`, `evidence` and `comment`, which are the answer.
    quiz: tuple[Answer, ...] = ()
    # In a flawed block: what the reader is told on picking this step.
    if_picked: Answer | None = None
    # For a claim in a sentence: what a card would have at its foot.
    small_print: Words = ()

    @property
    def status(self) -> Status | None:
        return self.verdict.status if self.verdict else None

    @property
    def failed(self) -> bool:
        return self.status not in (None, Status.VERIFIED)

    @property
    def mark(self) -> str:
        if self.status is None:
            return ""
        return f"{'?' if self.status is Status.UNPROVED else '✗'} {self.status}" if self.failed else "✓"


class Steps(Struct, frozen=True):
    """A chain. Its lines start with their relations, which are aligned."""

    start: Words
    lines: tuple[Line, ...]
    # The first formula is too long to stand beside the first step.
    stacked: bool = False


class Note(Struct, frozen=True):
    tone: Literal["good", "bad", "caution", "plain", "aside"]
    words: Words


class Card(Struct, frozen=True):
    kind: str
    title: str = ""
    name: str = ""
    task: str = ""
    intro: Explanation = ()
    body: tuple[Steps | Line, ...] = ()
    notes: tuple[Note, ...] = ()

    @property
    def lines(self) -> list[Line]:
        return [line for part in self.body for line in (part.lines if isinstance(part, Steps) else (part,))]

    @property
    def answers(self) -> list[Line]:
        """Where nothing folds, an exercise's answers follow it."""
        answers = []
        for number, line in enumerate(self.lines, 1):
            if line.quiz:
                answers.append(Line((f"Step {number}: ", *line.reason), None, comment=line.comment))
            elif (picked := line.if_picked) and picked.tone == "right":
                words = (f"Step {number} is ", *picked.label, ".")
                answers.append(Line(words, None, evidence=picked.evidence, unfolded=True))
        return answers
