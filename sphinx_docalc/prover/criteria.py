"""Guesses at the sets for which a step cites the back-door or the front-door criterion."""

from collections.abc import Collection, Iterator
from functools import partial

from msgspec.structs import replace

from sphinx_docalc.graphs.masks import indices
from sphinx_docalc.kernel.criteria import clause_holds, criterion_clauses, criterion_equation
from sphinx_docalc.kernel.formula import (
    Constant,
    Equation,
    Expectation,
    Probability,
    Sum,
    Symbol,
    terms,
    values,
    walk,
)
from sphinx_docalc.kernel.moves import Criterion, CriterionUse
from sphinx_docalc.kernel.rules import names
from sphinx_docalc.kernel.substitution import substitute
from sphinx_docalc.prover.facts import Fact, Substitution
from sphinx_docalc.prover.shapes import Shape
from sphinx_docalc.prover.terms import Rewriter

_MAX_FACTS = 40


def criterion_facts(
    rewriter: Rewriter, step: Equation, criteria: Collection[Criterion], *, met: bool = True
) -> list[Fact]:
    """The criteria's formulas for sets that meet them, or else for sets that don't."""
    facts = []
    for use in dict.fromkeys(_guesses(rewriter, step, criteria)):
        if met == all(clause_holds(rewriter.graph, clause) for clause in criterion_clauses(use)):
            facts.append(Fact(criterion_equation(use), partial(_instance, use)))
            if len(facts) == _MAX_FACTS:
                break
    return facts


def _instance(use: CriterionUse, substitution: Substitution) -> CriterionUse | None:
    term = substitute(use.term, dict(substitution))
    return replace(use, term=term) if isinstance(term, Probability) else None


def _guesses(rewriter: Rewriter, step: Equation, criteria: Collection[Criterion]) -> Iterator[CriterionUse]:
    graph, sides = rewriter.graph, (step.left, step.right)
    shapes = list(dict.fromkeys(rewriter.shape(term) for side in sides for term in terms(side)))
    shapes.sort(key=lambda shape: not shape.actions)
    parts = (p.as_sum() if isinstance(p, Expectation) else p for side in sides for p in walk(side))
    sums = [graph.mask(names(part.over)) for part in parts if isinstance(part, Sum)]
    written_out = graph.mask(v.variable for v in values(*sides) if isinstance(v, Constant))
    generic = {value.variable: Symbol(value.variable) for value in values(*sides)}
    acted = [shape.actions for shape in shapes if shape.actions]

    for outcomes, actions, conditions in shapes:
        given = actions | conditions
        singles = [1 << index for index in indices(actions or (0 if acted else conditions))]
        related = (shape.given for shape in shapes if shape.outcomes & outcomes)
        sets = dict.fromkeys([0, *related, *sums, written_out])
        for treatment in dict.fromkeys(
            each for each in (actions, *acted, *singles) if each and not each & ~given
        ):
            for guess in sets:
                for through in dict.fromkeys(
                    guess & ~(actions | treatment | kept) for kept in (conditions | outcomes, outcomes, 0)
                ):
                    shape = Shape(
                        outcomes & ~through, actions | treatment, conditions & ~treatment & ~through
                    )
                    for criterion in Criterion:
                        fits = shape.outcomes and (criterion is Criterion.BACK_DOOR or not shape.conditions)
                        if fits and criterion in criteria:
                            term = rewriter.term(shape, generic)
                            yield CriterionUse(criterion, term, graph.names(treatment), graph.names(through))
