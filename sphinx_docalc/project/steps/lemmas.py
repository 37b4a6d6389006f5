"""The results of a checked derivation, proved again in the graph of a step that cites them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from itertools import groupby

from msgspec import Struct

from sphinx_docalc.errors import InvalidInput
from sphinx_docalc.graphs.graph import Graph
from sphinx_docalc.kernel.formula import Equation, Formula, Symbol, free_symbols, variables
from sphinx_docalc.kernel.moves import LemmaUse, Link, Proof
from sphinx_docalc.kernel.proof import Theorem, replay
from sphinx_docalc.kernel.substitution import substitute
from sphinx_docalc.notation.claims.syntax import Family
from sphinx_docalc.notation.derivations.syntax import Relation, Unreadable
from sphinx_docalc.notation.formulas.instances import written_out
from sphinx_docalc.notation.names import names_in
from sphinx_docalc.project.evidence import LemmaFailsHere
from sphinx_docalc.project.families.checks import matches
from sphinx_docalc.project.outcomes import CheckedChain, Setting
from sphinx_docalc.project.steps.refutation import counterexample
from sphinx_docalc.project.verdicts import Evidence, Problem
from sphinx_docalc.prover.facts import Fact, Substitution, assumed
from sphinx_docalc.prover.prove import Means, by_factorisation, by_search
from sphinx_docalc.prover.shapes import ALL_RULES


class Lemma(Struct, frozen=True, dict=True):
    """A derivation as those that cite it see it. Without a name, it is the block's earlier chains."""

    name: str | None
    chains: tuple[CheckedChain, ...]
    setting: Setting | None
    ok: bool = True

    @cached_property
    def runs(self) -> list[Run]:
        return [run for chain in self.chains for run in runs_of(chain)]


class Run(Struct, frozen=True):
    """Formulas that verified steps make equal, with the assumptions of each step."""

    formulas: tuple[Formula, ...]
    assumptions: tuple[tuple[Equation, ...], ...]

    @property
    def result(self) -> Equation:
        return Equation(self.formulas[0], self.formulas[-1])

    def translated(self, translate: Callable[[Formula], Formula]) -> Run:
        def both(equation: Equation) -> Equation:
            return Equation(translate(equation.left), translate(equation.right))

        return Run((*map(translate, self.formulas),), tuple((*map(both, each),) for each in self.assumptions))

    def seen_from(self, graph: Graph) -> Run:
        """The citing block shows its assumptions, and there a name may mean something else."""

        def plain(equation: Equation) -> Equation:
            return Equation(_without_names(equation.left, graph), _without_names(equation.right, graph))

        return Run(self.formulas, tuple((*map(plain, step),) for step in self.assumptions))


def _without_names(formula: Formula, graph: Graph) -> Formula:
    """With its quantities written out, and so each set that this graph doesn't have under the same name."""
    names, unnamed = names_in(graph), {}
    for symbol in free_symbols(formula):
        spelling = symbol.look.spelling
        if (
            spelling
            and spelling.is_set
            and graph.sets.get(names.find(spelling.name) or "") != spelling.variables
        ):
            unnamed[symbol] = Symbol(symbol.variable, symbol.mark)
    return substitute(written_out(formula), unnamed)


def runs_of(chain: CheckedChain) -> Iterator[Run]:
    for usable, group in groupby(
        chain.steps, lambda s: s.verdict.verified and s.step.relation is Relation.EQUAL
    ):
        if usable:
            steps = list(group)
            sides = (steps[0].left, *(each.step.right for each in steps))
            formulas = tuple(side for side in sides if not isinstance(side, Unreadable))
            yield Run(formulas, tuple(each.assumptions for each in steps))


class Rechecked:
    """A run in the citing graph. Each of its results is proved there when it is first needed."""

    def __init__(self, graph: Graph, run: Run, name: str | None) -> None:
        self._graph, self.run, self._name = graph, run, name
        self._theorems: dict[tuple[int, int], Theorem | None] = {}

    def facts(self, *, in_between: bool = True) -> list[Fact]:
        """Its result comes first. The formulas on the way are equal to its ends too."""
        formulas = self.run.formulas
        last = len(formulas) - 1
        middle = range(1, last) if in_between else ()
        pairs = [(0, last), *(pair for at in middle for pair in ((0, at), (at, last), (at, at + 1)))]
        return [
            Fact(Equation(formulas[start], formulas[end]), partial(self._use, start, end))
            for start, end in dict.fromkeys(pairs)
            if not self._missing(formulas[start], formulas[end])
        ]

    def why_not(self) -> tuple[Evidence, ...] | None:
        """None if its result holds here."""
        result = self.run.result
        if missing := self._missing(result.left, result.right):
            return (Problem(f"this graph has no node {missing[0]}"),)
        if self._theorem(0, len(self.run.formulas) - 1):
            return None
        return counterexample(self._graph, result, sum(self.run.assumptions, ()))

    def _missing(self, *formulas: Formula) -> list[str]:
        return [name for name in variables(*formulas) if name not in self._graph.bits]

    def _use(self, start: int, end: int, substitution: Substitution) -> LemmaUse | None:
        theorem = self._theorem(start, end)
        return LemmaUse(theorem, substitution, self._name) if theorem else None

    def _theorem(self, start: int, end: int) -> Theorem | None:
        if (start, end) not in self._theorems:
            try:
                self._theorems[start, end] = self._prove(start, end)
            except InvalidInput:
                # This graph lacks one of its variables or values.
                self._theorems[start, end] = None
        return self._theorems[start, end]

    def _prove(self, start: int, end: int) -> Theorem | None:
        graph, formulas = self._graph, self.run.formulas
        equation = Equation(formulas[start], formulas[end])
        assumptions = sum(self.run.assumptions[start:end], ())
        if not assumptions:
            return by_factorisation(graph, equation)
        if end == start + 1:
            return by_search(
                graph, equation, Means(ALL_RULES, facts=[*map(assumed, assumptions)], factorisation=True)
            )
        links = []
        for at in range(start, end):
            if not (step := self._theorem(at, at + 1)):
                return None
            links.append(Link(formulas[at + 1], (LemmaUse(step),)))
        return replay(graph, Proof(formulas[start], tuple(links)))


class Citing:
    """What some lemmas offer to one step."""

    def __init__(self, graph: Graph, step: Equation, lemmas: Sequence[Lemma]) -> None:
        self._runs: dict[str | None, list[Rechecked]] = {}
        self._unmet: dict[str | None, tuple[Evidence, ...]] = {}
        for lemma in lemmas:
            self._runs[lemma.name] = [
                Rechecked(graph, run, lemma.name) for run in self._in_graph(graph, step, lemma)
            ]

    def _in_graph(self, graph: Graph, step: Equation, lemma: Lemma) -> Iterator[Run]:
        if not isinstance(lemma.setting, Family):
            yield from (run.seen_from(graph) if lemma.name else run for run in lemma.runs)
            return
        for run in lemma.runs:
            found = list(matches(lemma.setting, run.formulas, graph, (step.left, step.right)))
            if found and not found[0].conditions.verified:
                self._unmet.setdefault(lemma.name, found[0].conditions.evidence)
            yield from (
                run.translated(match.translate).seen_from(graph)
                for match in found
                if match.conditions.verified
            )

    @property
    def _all(self) -> list[Rechecked]:
        return [each for runs in self._runs.values() for each in runs]

    @property
    def assumptions(self) -> tuple[Equation, ...]:
        return tuple(dict.fromkeys(a for each in self._all for step in each.run.assumptions for a in step))

    def facts(self, *, in_between: bool = True) -> list[Fact]:
        return [fact for each in self._all for fact in each.facts(in_between=in_between)]

    def failures(self) -> tuple[Evidence, ...]:
        """Why a lemma, though it holds where it stands, can't be used here."""
        for name, runs in self._runs.items():
            reasons = (why for each in runs if (why := each.why_not()) is not None)
            if name and (why := self._unmet.get(name) or next(reasons, None)) is not None:
                return (LemmaFailsHere(name), *why)
        return ()
