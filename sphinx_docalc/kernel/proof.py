"""Replay: the one way to make a Theorem."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import InitVar, dataclass
from fractions import Fraction

from sphinx_docalc.graphs.graph import Graph
from sphinx_docalc.kernel.criteria import clause_holds, criterion_clauses, criterion_equation
from sphinx_docalc.kernel.equality import equal_by_algebra, equal_by_factorisation
from sphinx_docalc.kernel.formula import Equation, Expectation, Formula, Named, Number, Sum
from sphinx_docalc.kernel.meaning import doubtful_divisors, require_meaning
from sphinx_docalc.kernel.moves import (
    Algebra,
    AssumptionUse,
    CriterionUse,
    Factorisation,
    LemmaUse,
    Link,
    Proof,
    Rewrite,
    RuleUse,
)
from sphinx_docalc.kernel.rules import rule_between
from sphinx_docalc.kernel.separation import separated
from sphinx_docalc.kernel.substitution import substitute

_SEAL = object()


@dataclass(frozen=True, eq=False)
class Theorem:
    """The equation holds in each strictly positive model of the graph that meets the assumptions,
    for all values of its free symbols at which every formula in `must_be_defined` has a value."""

    graph: Graph
    proof: Proof
    assumptions: tuple[Equation, ...]
    # The formulas on the way that have a doubtful divisor. They stay whole, so that a symbol keeps its sum.
    must_be_defined: tuple[Formula, ...]
    seal: InitVar[object]

    def __post_init__(self, seal: object) -> None:
        if seal is not _SEAL:
            raise TypeError("only replay() makes a Theorem")

    @property
    def equation(self) -> Equation:
        return Equation(self.proof.start, self.proof.end)

    @property
    def nonzero(self) -> tuple[Formula, ...]:
        return doubtful_divisors(self.must_be_defined)


def replay(graph: Graph, proof: Proof) -> Theorem | None:
    """The proof's theorem, or None if a link doesn't hold. Raises InvalidInput for a meaningless line."""
    line = proof.start
    require_meaning(graph, line)
    assumptions: list[Equation] = []
    passed = [line]
    for link in proof.links:
        require_meaning(graph, link.result)
        if not _follows(graph, line, link):
            return None
        passed.append(line := link.result)
        for rewrite in link.by if isinstance(link.by, tuple) else ():
            if isinstance(rewrite, AssumptionUse):
                assumptions.append(rewrite.assumption)
                instance = equation_of(rewrite)
                passed += (instance.left, instance.right)
            elif isinstance(rewrite, LemmaUse):
                assumptions += rewrite.theorem.assumptions
                mapping = dict(rewrite.substitution)
                passed += (substitute(each, mapping) for each in rewrite.theorem.must_be_defined)
    doubtful = dict.fromkeys(each for each in passed if doubtful_divisors([each]))
    theorem = Theorem(graph, proof, tuple(dict.fromkeys(assumptions)), tuple(doubtful), _SEAL)
    # By way of 0 / 0, anything could be proved.
    zero = Number(Fraction(0))
    return None if any(equal_by_factorisation(graph, each, zero) for each in theorem.nonzero) else theorem


def equation_of(rewrite: Rewrite) -> Equation:
    """What a rewrite says. It says so for every value, so it may be used under a sum."""
    match rewrite:
        case RuleUse():
            return Equation(rewrite.before, rewrite.after)
        case CriterionUse():
            return criterion_equation(rewrite)
    general = rewrite.theorem.equation if isinstance(rewrite, LemmaUse) else rewrite.assumption
    mapping = dict(rewrite.substitution)
    return Equation(substitute(general.left, mapping), substitute(general.right, mapping))


def _follows(graph: Graph, line: Formula, link: Link) -> bool:
    match link.by:
        case Algebra():
            return equal_by_algebra(graph, line, link.result)
        case Factorisation():
            return equal_by_factorisation(graph, line, link.result)
        case tuple(rewrites):
            equations = [*map(equation_of, rewrites)]
            for equation in equations:
                require_meaning(graph, equation.left)
                require_meaning(graph, equation.right)
            allowed = all(_is_allowed(graph, rewrite) for rewrite in rewrites)
            return allowed and _rewrites_to(line, link.result, _classes(equations))
    return False


def _is_allowed(graph: Graph, rewrite: Rewrite) -> bool:
    match rewrite:
        case RuleUse(before=before, after=after, condition=condition):
            return rewrite == rule_between(before, after) and separated(graph, condition)
        case CriterionUse():
            return all(clause_holds(graph, clause, separated) for clause in criterion_clauses(rewrite))
        case LemmaUse(theorem) if type(theorem) is not Theorem or theorem.graph != graph:
            return False
        case LemmaUse() | AssumptionUse():
            return all(symbol.variable == value.variable for symbol, value in rewrite.substitution)
    return False


def _classes(equations: Iterable[Equation]) -> dict[Formula, set[Formula]]:
    """For each side of an equation, all the sides that the equations make equal to it."""
    classes: dict[Formula, set[Formula]] = defaultdict(set)
    for each in equations:
        joined = classes[each.left] | classes[each.right] | {each.left, each.right}
        classes.update(dict.fromkeys(joined, joined))
    return classes


def _rewrites_to(before: Formula, after: Formula, classes: dict[Formula, set[Formula]]) -> bool:
    """Whether the formulas are alike but for parts that lie in one class."""
    if before == after or after in classes.get(before, ()):
        return True
    if isinstance(before, Named | Expectation) or isinstance(after, Named | Expectation):
        return _rewrites_to(_unfolded(before), _unfolded(after), classes)
    if type(before) is not type(after) or len(before.parts) != len(after.parts):
        return False
    if isinstance(before, Sum) and isinstance(after, Sum) and before.over != after.over:
        return False
    pairs = list(zip(before.parts, after.parts, strict=True))
    return bool(pairs) and all(_rewrites_to(one, other, classes) for one, other in pairs)


def _unfolded(formula: Formula) -> Formula:
    if isinstance(formula, Named):
        return formula.formula
    return formula.as_sum() if isinstance(formula, Expectation) else formula
