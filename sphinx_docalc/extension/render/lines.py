"""Steps, claims and errors as lines of a card."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from sphinx_docalc.extension.render.exercises import as_suspect, quiz_answers
from sphinx_docalc.extension.render.formulas import (
    Highlight,
    chain_words,
    name_words,
    start_words,
    step_words,
)
from sphinx_docalc.extension.render.view import Line, Pointer, Steps, Verbatim, Words
from sphinx_docalc.graphs.graph import Graph, Nodes
from sphinx_docalc.kernel.formula import Expectation, Formula, Sum, walk
from sphinx_docalc.notation.claims.syntax import FormulaClaim
from sphinx_docalc.notation.derivations.syntax import Citation, Reason, Relation, Step, Unreadable
from sphinx_docalc.project.families.evidence import InEveryGraph
from sphinx_docalc.project.outcomes import CheckedChain, CheckedClaim, CheckedStep
from sphinx_docalc.project.verdicts import Verdict
from sphinx_docalc.report.citations import stated_phrase
from sphinx_docalc.report.claim_words import claim_phrase
from sphinx_docalc.report.document import Math
from sphinx_docalc.report.phrases import capitalised, listed, names, phrase, say
from sphinx_docalc.report.verdicts import MEANINGS, citation_phrase, explain, summary

# In characters of plain notation. A longer first formula gets a row to itself.
LONGEST_START = 22
DEFINITION = ("definition",)
_BY_PROBABILITY = citation_phrase(Citation(probability=True))


def judged(statement: Words, verdict: Verdict, comment: str = "") -> Line:
    """The only way in which a line gets a mark."""
    if not verdict.verified:
        return Line(statement, verdict, (), explain(verdict), comment, unfolded=True)
    # What all the lines of a family share comes last, and the card's foot sums it up.
    shared = tuple(each for each in verdict.evidence if isinstance(each, InEveryGraph))
    own = tuple(each for each in verdict.evidence if not isinstance(each, InEveryGraph))
    bounded = tuple(each for each in shared if each.family.sets)
    reason = summary(replace(verdict, evidence=own + bounded if own else shared))
    evidence = explain(replace(verdict, evidence=own + shared))
    if evidence[:1] == (say(*(each for each in statement if not isinstance(each, Verbatim | Pointer)), "."),):
        evidence = evidence[1:]
    return Line(
        statement, verdict, () if reason == (MEANINGS[verdict.status],) else reason, evidence, comment
    )


def failures(verdicts: Iterable[Verdict], shown: Iterable[Line], statement: Words = ()) -> list[Line]:
    """A line for each failure that has none yet, so that none can be left off the page."""
    seen = [line.verdict for line in shown]
    missing = (each for each in verdicts if not each.verified and each not in seen)
    return [judged(statement or capitalised(MEANINGS[each.status]), each) for each in missing]


class Lines(Struct, frozen=True):
    """Makes the lines of one block. In a `flawed` one, no step gives away its verdict."""

    graph: Graph | None
    highlight: Highlight | None = None
    flawed: bool = False
    in_model: bool = False
    # The variables of a family that are sets.
    sets: Nodes = ()

    def chain(self, checked: CheckedChain) -> Iterator[Steps | Line]:
        chain = checked.chain
        start, lines = start_words(chain.start, self.graph), [*map(self._step, checked.steps)]
        if self.in_model and not self.flawed:
            # Each step of a calculation has the same value, which is said once, at its end.
            for at, (line, following) in enumerate(pairwise(tuple(lines))):
                if line.reason == following.reason and not (line.failed or line.quiz):
                    lines[at] = replace(line, reason=())
        if isinstance(chain.start, Unreadable) and (errors := failures(checked.verdicts, lines, start)):
            yield from errors
            start = ()
        elif chain.name is not None:
            defining = Step(Relation.EQUAL, chain.start, Reason(), chain.place)
            words = step_words(chain.start, defining, self.graph, self.highlight)
            lines.insert(0, Line(words, None, DEFINITION, comment=chain.comment))
            start = name_words(chain.name, self.graph)
        if lines:
            width = sum(len(each.plain) if isinstance(each, Math) else LONGEST_START for each in start)
            yield Steps(start, tuple(lines), stacked=not 0 < width <= LONGEST_START)

    def claim(self, checked: CheckedClaim, *, in_sentence: bool = False) -> Line:
        claim, comment = checked.claim, ""
        statement: Words
        if isinstance(claim, Unreadable):
            statement = (Verbatim(claim.text),)
        elif isinstance(claim, FormulaClaim):
            denial = ("it is not true that " if in_sentence else "It is not true that ",) * claim.denied
            statement = (*denial, *chain_words(claim.chain, self.graph, displayed=not in_sentence))
            comment = "; ".join(filter(None, (claim.chain.comment, *map(_comment, claim.chain.steps))))
        else:
            words = claim_phrase(claim, self.graph, self.sets)
            statement = words if in_sentence else capitalised(words)
        return judged(statement, checked.verdict, comment)

    def _step(self, checked: CheckedStep) -> Line:
        step = checked.step
        line = judged(
            step_words(checked.left, step, self.graph, self.highlight), checked.verdict, _comment(step)
        )
        if self.flawed or line.failed:
            line = replace(line, reason=self._cited(step.reason))
        elif line.reason == _BY_PROBABILITY:
            line = replace(line, reason=self._summed(checked.left, step.right) or line.reason)
        if self.flawed:
            return as_suspect(line, checked.verdict)
        return replace(line, quiz=quiz_answers(checked.choices)) if checked.choices else line

    def _summed(self, left: Formula | Unreadable, right: Formula | Unreadable) -> Words:
        """Names the two commonest moves of probability, which are told by the sums that come or go."""
        if isinstance(left, Unreadable) or isinstance(right, Unreadable):
            return ()
        before, after = map(_summed_over, (left, right))
        if (new := after - before) and not before - after:
            return phrase("total probability, over ", names(new, self.graph))
        if (gone := before - after) and not new:
            return phrase("probability, summing out ", names(gone, self.graph))
        return ()

    def _cited(self, reason: Reason | Unreadable) -> Words:
        """What the author wrote, where that isn't what justifies the step."""
        if isinstance(reason, Unreadable):
            return (Verbatim(reason.text),)
        stated = [stated_phrase(each, self.graph) for each in reason.separations]
        stated += (
            stated_phrase(each, self.graph) for each in reason.relations if each.relation is Relation.EQUAL
        )
        cited = phrase("by ", citation_phrase(reason.citation)) if reason.citation != Citation() else ()
        return phrase(cited, ", " * bool(cited), "since ", listed(stated)) if stated else cited


def _summed_over(formula: Formula) -> Counter[str]:
    sums = [part.as_sum() if type(part) is Expectation else part for part in walk(formula)]
    return Counter([symbol.variable for each in sums if type(each) is Sum for symbol in each.over])


def _comment(step: Step) -> str:
    return step.reason.comment if isinstance(step.reason, Reason) else ""
