"""A step on a family is judged in the family's largest graphs.

A model of a subgraph is a model of the graph too, and taking out edges opens no path. So the equality,
and the conditions of the rules that it cites, pass down to every other member.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import TypeVar

from msgspec.structs import replace

from sphinx_docalc.errors import InvalidInput, WorkLimit
from sphinx_docalc.graphs.graph import Graph
from sphinx_docalc.kernel.criteria import clause_holds, criterion_clauses
from sphinx_docalc.kernel.equality import equal_by_factorisation
from sphinx_docalc.kernel.formula import Equation, Formula
from sphinx_docalc.kernel.moves import CriterionUse, Factorisation, LemmaUse, Move, RuleUse
from sphinx_docalc.kernel.proof import equation_of
from sphinx_docalc.notation.claims.syntax import Condition, Family, GraphClaim
from sphinx_docalc.notation.derivations.syntax import Reason, Relation, StatedRelation
from sphinx_docalc.notation.printing.graphs import graph_source
from sphinx_docalc.project.evidence import Assumes, FallsShort, Justified, NeedsNoRule, NonZero
from sphinx_docalc.project.families.checks import check_family_claim, require_members
from sphinx_docalc.project.families.evidence import BrokenBy, ByCases, InEveryGraph
from sphinx_docalc.project.families.members import Members, is_covered, members_of
from sphinx_docalc.project.families.translation import Translation
from sphinx_docalc.project.steps.equalities import Grounds, judge_equality
from sphinx_docalc.project.steps.lemmas import Lemma, Run
from sphinx_docalc.project.steps.reasons import with_conditions, with_stated
from sphinx_docalc.project.verdicts import Evidence, Status, Verdict, worst

# The search for the smallest graph that breaks a step stops after this many, and shows a larger one.
MAX_GRAPHS_TRIED = 1_500
_COST_OF_JUDGING = 25

_T = TypeVar("_T")


def judge_in_family(family: Family, equation: Equation, reason: Reason, grounds: Grounds) -> Verdict:
    require_members(family)

    def judge_claim(claim: GraphClaim) -> Verdict | None:
        return check_family_claim(family, claim) if isinstance(claim, Condition) else None

    def judge_relation(stated: StatedRelation) -> Verdict | None:
        is_equation = stated.relation is Relation.EQUAL
        return _judge(family, stated.sides, Reason(), grounds.opened()) if is_equation else None

    return with_stated(_judge(family, equation, reason, grounds), reason, judge_claim, judge_relation)


def _judge(family: Family, equation: Equation, reason: Reason, grounds: Grounds) -> Verdict:
    trials = []
    for members in members_of(family):
        trials.append(_Trial(members, equation, reason, grounds))
        if trials[-1].status is Status.FALSE:
            break
    failed = worst(trial.worst for trial in trials)
    if not failed.verified:
        return next(trial for trial in trials if trial.status is failed.status).failure()
    graphs, largest = sum(len(t.members.codes) for t in trials), sum(len(t.verdicts) for t in trials)
    provisos = _provisos(trials, [*grounds.assumptions, *_earlier_assumptions(grounds)])
    return Verdict(Status.VERIFIED, (InEveryGraph(family, graphs, largest), *trials[0].proofs(), *provisos))


class _Earlier(Lemma, frozen=True, kw_only=True, dict=True):
    """The block's earlier chains, which speak of these very variables and so are matched to no others."""

    translation: Translation

    @cached_property
    def runs(self) -> list[Run]:
        return [run.translated(self.translation.formula) for run in Lemma(None, self.chains, None).runs]


class _Trial:
    """The step, for one choice of the sizes of the family's sets."""

    def __init__(self, members: Members, equation: Equation, reason: Reason, grounds: Grounds) -> None:
        self.members, translation = members, members.translation
        self._equation, self._reason = translation.equation(equation), reason
        self._stated = [
            replace(s, separation=translation.statement(s.separation)) for s in reason.separations
        ]
        earlier = grounds.earlier and _Earlier(None, grounds.earlier.chains, None, translation=translation)
        assumptions = [*map(translation.equation, grounds.assumptions)]
        self._grounds = replace(grounds, assumptions=assumptions, earlier=earlier)
        self.verdicts: dict[int, Verdict] = {}
        for code in members.maximal:
            try:
                self.verdicts[code] = self._judged(code)
            except InvalidInput as error:
                raise InvalidInput(f"{error.message} ({graph_source(members.graph(code))})") from None
            if self.verdicts[code].status is Status.FALSE:
                break
        self.worst = worst(self.verdicts.values())
        self.status = self.worst.status

    def _judged(self, code: int) -> Verdict:
        verdict = judge_equality(self.members.graph(code), self._equation, self._grounds)
        return with_conditions(verdict, self._reason, self._stated)

    def proofs(self) -> tuple[Evidence, ...]:
        """One proof that serves every graph if there is one, and otherwise one for each case."""
        found = (each for v in self.verdicts.values() for each in v.evidence if isinstance(each, Justified))
        cases: dict[frozenset[object], Justified] = {}
        for proof in found:
            cases.setdefault(frozenset(map(_outline, proof.moves)), proof)
        graphs = [*map(self.members.graph, self.verdicts)]
        general = (p for p in cases.values() if all(_applies(m, graph) for m in p.moves for graph in graphs))
        # Rules teach more than factorisation does.
        best = sorted(general, key=lambda proof: Factorisation() in proof.moves)
        return (*cases.values(),) if len(cases) < 2 else (best[0] if best else ByCases((*cases.values(),)),)

    def failure(self) -> Verdict:
        code = next(code for code, verdict in self.verdicts.items() if verdict is self.worst)
        smallest = self._smallest() if self.status is Status.FALSE else None
        code, verdict = smallest or (code, self.worst)
        where = BrokenBy(
            self.members.graph(code), (*self.members.translation.images.items(),), bool(smallest)
        )
        if self.status is not Status.MISCITED:
            return Verdict(self.status, (where, *verdict.evidence))
        # The reason that is offered must serve the whole family, and not only this graph.
        obstacles = [each for each in verdict.evidence if not isinstance(each, Justified)]
        in_any_graph = isinstance(obstacles[0], NeedsNoRule | FallsShort) and not any(
            each.verified for each in self.verdicts.values()
        )
        return Verdict(self.status, (*([] if in_any_graph else [where]), *obstacles, *self.proofs()))

    def _smallest(self) -> tuple[int, Verdict] | None:
        sound = [code for code, verdict in self.verdicts.items() if verdict.verified]
        sides, work = (self._equation.left, self._equation.right), 0
        for code in self.members.codes:
            if work > MAX_GRAPHS_TRIED:
                break
            if is_covered(code, sound):
                continue
            work += 1
            try:
                if not equal_by_factorisation(self.members.graph(code), *sides):
                    work += _COST_OF_JUDGING
                    if (verdict := self._judged(code)).status is Status.FALSE:
                        return code, verdict
            except (InvalidInput, WorkLimit):
                # A divisor may be zero throughout so small a graph, and then it refutes nothing.
                work += _COST_OF_JUDGING
        return None


def _outline(move: Move) -> object:
    """A lemma's theorem holds its graph, which would tell like proofs apart."""
    return (move.name, equation_of(move)) if isinstance(move, LemmaUse) else move


def _applies(move: Move, graph: Graph) -> bool:
    match move:
        case RuleUse():
            return graph.holds(move.condition)
        case CriterionUse():
            return all(clause_holds(graph, clause) for clause in criterion_clauses(move))
    return not isinstance(move, LemmaUse)


def _earlier_assumptions(grounds: Grounds) -> list[Equation]:
    return [each for chain in grounds.earlier.chains for each in chain.assumptions] if grounds.earlier else []


def _provisos(trials: Sequence[_Trial], stated: Sequence[Equation]) -> tuple[Evidence, ...]:
    """Every assumption and doubtful divisor of any graph, in the family's own names where it has them."""
    assumptions: dict[Equation, None] = {}
    divisors: dict[Formula, None] = {}
    for trial in trials:
        translation = trial.members.translation
        evidence = [each for verdict in trial.verdicts.values() for each in verdict.evidence]
        used = (a for each in evidence if isinstance(each, Assumes) for a in each.assumptions)
        assumptions |= _named(used, [*stated, *assumptions], translation.equation)
        doubted = (d for each in evidence if isinstance(each, NonZero) for d in each.divisors)
        divisors |= _named(doubted, [*divisors], translation.formula)
    return (
        *([Assumes((*assumptions,))] if assumptions else []),
        *([NonZero((*divisors,))] if divisors else []),
    )


def _named(found: Iterable[_T], known: Iterable[_T], translate: Callable[[_T], _T]) -> dict[_T, None]:
    originals = {translate(each): each for each in known}
    return dict.fromkeys(originals.get(each, each) for each in found)
