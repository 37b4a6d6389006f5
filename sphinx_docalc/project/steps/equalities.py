"""The verdict on `a = b` in a graph, held against what its reason cites."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from sphinx_docalc.errors import WorkLimit
from sphinx_docalc.graphs.graph import Graph
from sphinx_docalc.kernel.equality import equal_by_factorisation
from sphinx_docalc.kernel.formula import Equation, Formula
from sphinx_docalc.kernel.meaning import doubtful_divisors
from sphinx_docalc.kernel.moves import Criterion
from sphinx_docalc.kernel.proof import Theorem
from sphinx_docalc.notation.derivations.syntax import Citation
from sphinx_docalc.project.evidence import (
    Assumes,
    FallsShort,
    Justified,
    NeedsNoRule,
    NonZero,
    NothingAssumed,
    RestsOnFailure,
    Undecided,
)
from sphinx_docalc.project.steps.lemmas import Citing, Lemma
from sphinx_docalc.project.steps.refutation import (
    counterexample,
    failing_adjustment,
    failing_criterion,
    failing_rules,
    require_defined,
)
from sphinx_docalc.project.verdicts import Evidence, PastLimit, Status, Verdict
from sphinx_docalc.prover.facts import assumed
from sphinx_docalc.prover.prove import (
    QUICK_SEARCH_WORK,
    Means,
    by_algebra,
    by_factorisation,
    by_rules_in_place,
    by_search,
    search_budget,
    search_within,
)
from sphinx_docalc.prover.shapes import ALL_RULES


class Grounds(Struct, frozen=True):
    """What a step cites, and what its block offers to it."""

    citation: Citation = Citation()
    lemmas: Sequence[Lemma] = ()
    assumptions: Sequence[Equation] = ()
    # The block's earlier chains, if the step may use them.
    earlier: Lemma | None = None

    @property
    def is_open(self) -> bool:
        """Whether the step may use anything that the graph implies."""
        return self.citation.graph or self.citation == Citation()

    def opened(self) -> Grounds:
        """For an equation in the reason: the step's assumptions, and anything that the graph implies."""
        return replace(self, citation=Citation(graph=True, assumption=self.citation.assumption))


def judge_equality(graph: Graph, step: Equation, grounds: Grounds) -> Verdict:
    return _Trial(graph, step, grounds).verdict()


def proved(theorem: Theorem) -> tuple[Evidence, ...]:
    return (
        Justified(theorem.graph, theorem.proof.moves),
        *([Assumes(theorem.assumptions)] if theorem.assumptions else []),
        *([NonZero(_distinct_divisors(theorem))] if theorem.nonzero else []),
    )


def _distinct_divisors(theorem: Theorem) -> tuple[Formula, ...]:
    """The author's own, and those on the way that aren't one of them in another form."""
    found = [*doubtful_divisors((theorem.proof.start, theorem.proof.end))]
    for divisor in theorem.nonzero:
        if not any(divisor == each or equal_by_factorisation(theorem.graph, divisor, each) for each in found):
            found.append(divisor)
    return tuple(found)


class _Trial:
    """Cheap proofs come first, and a search is made only for a step that may well be true."""

    def __init__(self, graph: Graph, step: Equation, grounds: Grounds) -> None:
        self._graph, self._step, self._grounds = graph, step, grounds
        self._citation = grounds.citation
        self._own_assumptions = tuple(grounds.assumptions) if self._citation.assumption else ()
        self._rules = ALL_RULES if grounds.is_open else self._citation.rules
        self._limit: tuple[Evidence, ...] = ()
        self._cited_work = search_budget()

    def verdict(self) -> Verdict:
        require_defined(self._graph, self._step)
        if failed := tuple(RestsOnFailure(lemma.name) for lemma in self._grounds.lemmas if not lemma.ok):
            refuted = self._counterexample
            return Verdict(Status.FALSE if refuted else Status.UNPROVED, (*refuted, *failed))
        try:
            return (
                self._by_proof() or self._refuted() or Verdict(Status.UNPROVED, self._limit or (Undecided(),))
            )
        except WorkLimit as error:
            return self._refuted() or Verdict(Status.UNPROVED, (PastLimit(str(error)),))

    def _by_proof(self) -> Verdict | None:
        graph, step, citation = self._graph, self._step, self._citation
        if theorem := by_algebra(graph, step):
            if citation.rules or citation.criteria:
                return Verdict(Status.MISCITED, (NeedsNoRule(), *proved(theorem)))
            return Verdict(Status.VERIFIED, proved(theorem))
        if theorem := by_rules_in_place(graph, step, self._rules) or self._as_cited():
            return Verdict(Status.VERIFIED, proved(theorem))
        if theorem := self._in_any_way():
            return Verdict(Status.MISCITED, (*self._shortfall(), *proved(theorem)))
        return None

    @cached_property
    def _implied(self) -> Theorem | None:
        try:
            return by_factorisation(self._graph, self._step)
        except WorkLimit as error:
            self._limit = (PastLimit(str(error)),)
            return None

    @cached_property
    def _lemmas(self) -> Citing:
        return Citing(self._graph, self._step, self._grounds.lemmas)

    @cached_property
    def _earlier(self) -> Citing:
        return Citing(self._graph, self._step, [self._grounds.earlier] if self._grounds.earlier else [])

    @cached_property
    def _means(self) -> Means:
        facts = [*map(assumed, self._own_assumptions), *self._lemmas.facts(), *self._earlier.facts()]
        return Means(self._rules, self._citation.criteria, facts, self._grounds.is_open)

    @cached_property
    def _counterexample(self) -> tuple[Evidence, ...]:
        return counterexample(self._graph, self._step, self._own_assumptions + self._lemmas.assumptions)

    def _as_cited(self) -> Theorem | None:
        # The factorisation follows from the three rules together.
        if self._implied and self._rules == ALL_RULES:
            return self._from_results() or self._explained(self._implied)
        graph, step = self._graph, self._step
        if self._implied or self._earlier.assumptions:
            return search_within(self._cited_work, graph, step, self._means) or self._by_criteria_for_rules()
        # A vain search for a model that meets assumptions costs more than most proofs from them.
        assumes = self._own_assumptions or self._lemmas.assumptions
        if assumes and (theorem := by_search(graph, step, self._means, QUICK_SEARCH_WORK)):
            return theorem
        return None if self._counterexample else search_within(self._cited_work, graph, step, self._means)

    def _by_criteria_for_rules(self) -> Theorem | None:
        """Rules 2 and 3 prove both criteria, which are easier to find where sums are written out."""
        if not self._rules.issuperset((2, 3)):
            return None
        means = replace(self._means, criteria=frozenset(Criterion))
        return by_search(self._graph, self._step, means, QUICK_SEARCH_WORK)

    def _from_results(self) -> Theorem | None:
        """Pointing to a result that the reader has just seen teaches more than proving it again."""
        facts = self._lemmas.facts() + (
            [] if self._earlier.assumptions else self._earlier.facts(in_between=False)
        )
        return by_search(self._graph, self._step, Means(facts=facts), QUICK_SEARCH_WORK // 4)

    def _explained(self, implied: Theorem) -> Theorem:
        graph, step = self._graph, self._step
        by_criteria = Means(criteria=frozenset(Criterion))
        return (
            by_search(graph, step, Means(ALL_RULES))
            or by_search(graph, step, by_criteria, QUICK_SEARCH_WORK)
            or implied
        )

    def _in_any_way(self) -> Theorem | None:
        if self._implied:
            return by_rules_in_place(self._graph, self._step, ALL_RULES) or self._explained(self._implied)
        if self._grounds.is_open or self._counterexample:
            return None
        return by_search(self._graph, self._step, replace(self._means, rules=ALL_RULES, factorisation=True))

    def _obstacles(self) -> tuple[Evidence, ...]:
        graph, step, citation = self._graph, self._step, self._citation
        return (
            *failing_rules(graph, step, citation.rules),
            *failing_criterion(graph, step, citation.criteria),
            *self._lemmas.failures(),
            *([NothingAssumed()] if citation.assumption and not self._own_assumptions else []),
        )

    def _shortfall(self) -> tuple[Evidence, ...]:
        return self._obstacles() or (FallsShort(self._citation, self._cited_work.ran_out),)

    def _refuted(self) -> Verdict | None:
        if not self._counterexample:
            return None
        graph, step = self._graph, self._step
        obstacles = (
            self._obstacles() or failing_rules(graph, step, ALL_RULES) or failing_adjustment(graph, step)
        )
        return Verdict(Status.FALSE, (*obstacles, *self._counterexample))
