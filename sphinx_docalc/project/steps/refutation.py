"""The evidence against a step: what stops its rule or criterion, and a model that refutes it."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction

from sphinx_docalc.errors import InvalidInput, WorkLimit
from sphinx_docalc.graphs.graph import Graph
from sphinx_docalc.graphs.paths import open_path
from sphinx_docalc.kernel.equality import equal_by_factorisation
from sphinx_docalc.kernel.formula import Equation, Number, terms, variables
from sphinx_docalc.kernel.meaning import doubtful_divisors, require_meaning
from sphinx_docalc.kernel.moves import Criterion, Rule
from sphinx_docalc.models.counterexample import find_counterexample, is_defined_somewhere
from sphinx_docalc.notation.printing.printer import plain
from sphinx_docalc.project.claims.checks import check_criterion
from sphinx_docalc.project.evidence import Differs, RuleFails
from sphinx_docalc.project.verdicts import Evidence
from sphinx_docalc.prover.direct import apparent_rules
from sphinx_docalc.prover.prove import apparent_criteria
from sphinx_docalc.prover.terms import Rewriter

# A message is a few lines, and the first obstacles are enough to go on.
_OBSTACLES_SHOWN = 2
# An effect, or the difference of two.
_MOST_EFFECTS = 2


def counterexample(
    graph: Graph, step: Equation, assumptions: Sequence[Equation] = ()
) -> tuple[Evidence, ...]:
    """A model that meets the assumptions and refutes the step, if one is found."""
    # An assumption may come from a lemma about nodes or values that this graph lacks.
    with suppress(WorkLimit, InvalidInput):
        for equation in (step, *assumptions):
            require_meaning(graph, equation.left)
            require_meaning(graph, equation.right)
        if found := find_counterexample(graph, step, tuple(assumptions)):
            return (Differs(step, found),)
    return ()


def failing_rules(graph: Graph, step: Equation, rules: frozenset[Rule]) -> tuple[Evidence, ...]:
    uses = (use for use in apparent_rules(Rewriter(graph), step) if use.rule in rules)
    failing = {use.condition: use for use in uses if not graph.holds(use.condition)}
    shown = list(failing.values())[:_OBSTACLES_SHOWN]
    return tuple(RuleFails(graph, use, path) for use in shown if (path := open_path(graph, use.condition)))


def failing_criterion(graph: Graph, step: Equation, criteria: frozenset[Criterion]) -> tuple[Evidence, ...]:
    uses = apparent_criteria(graph, step, criteria) if criteria else []
    return check_criterion(graph, uses[0]).evidence if uses else ()


def failing_adjustment(graph: Graph, step: Equation) -> tuple[Evidence, ...]:
    """For a step that cites nothing, but looks like the back-door formula over some set."""
    counts = sorted(sum(bool(term.actions) for term in terms(side)) for side in (step.left, step.right))
    if counts[0] or not 0 < counts[1] <= _MOST_EFFECTS:
        return ()
    uses = [use for use in apparent_criteria(graph, step, frozenset([Criterion.BACK_DOOR])) if use.through]
    return check_criterion(graph, uses[0]).evidence if uses else ()


def require_defined(graph: Graph, step: Equation) -> None:
    """A step that is defined nowhere would be true for no better reason than that."""
    divisors = doubtful_divisors((step.left, step.right))
    for divisor in divisors:
        if equal_by_factorisation(graph, divisor, Number(Fraction(0))):
            where = " in this graph" if variables(divisor) else ""
            raise InvalidInput(f"the divisor {plain(divisor, graph)} is always zero{where}")
    if divisors and not is_defined_somewhere(graph, step.left, step.right):
        raise InvalidInput(
            "one of the divisors is zero in every model that was tried, so the step says nothing"
        )
