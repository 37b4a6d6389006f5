"""Verdicts that come from a model's numbers: on a step, on its fit to a graph, on two distributions."""

from __future__ import annotations

import operator
import re
from collections.abc import Iterator

from sphinx_docalc.errors import InvalidInput
from sphinx_docalc.graphs.graph import Graph
from sphinx_docalc.graphs.projection import project
from sphinx_docalc.kernel.formula import Equation, Formula, Negation, Number, free_symbols
from sphinx_docalc.models.distributions import find_discrepancy
from sphinx_docalc.models.evaluation import Case, Evaluator, Undefined, evaluation_budget
from sphinx_docalc.models.model import Model
from sphinx_docalc.models.rounding import rounded
from sphinx_docalc.models.routes import Link, hidden_link, links_of, route
from sphinx_docalc.notation.derivations.syntax import Relation, Step, Unreadable
from sphinx_docalc.project.models.evidence import (
    Compared,
    Evaluated,
    ExtraArrow,
    ExtraCommonCause,
    ExtraValue,
    Fits,
    Misfit,
    MissingVariables,
    NoValue,
    WronglyHidden,
    WronglyObserved,
)
from sphinx_docalc.project.verdicts import Status, Verdict, refusal

_CASES_KEPT = 16
_MISFITS_SHOWN = 20
_TESTS = {
    Relation.EQUAL: operator.eq,
    # As on a graph, `a != b` denies `a = b`: the sides differ for some values.
    Relation.UNEQUAL: operator.eq,
    Relation.LESS: operator.lt,
    Relation.GREATER: operator.gt,
    Relation.AT_MOST: operator.le,
    Relation.AT_LEAST: operator.ge,
}


def check_step(model: Model, left: Formula, step: Step) -> Verdict:
    """The step must hold, and have a value, for every value of its free symbols."""
    right, relation = step.right, step.relation
    if isinstance(right, Unreadable):
        return refusal(right)
    places = _places(right) if relation is Relation.APPROXIMATE else None
    try:
        cases = [*Evaluator.for_formulas(model, left, right).cases(Equation(left, right))]
    except Undefined as error:
        known = tuple((symbol, error.values[symbol]) for symbol in free_symbols(error.part))
        return Verdict(Status.INVALID, (NoValue(error.part, known),))

    def passes(case: Case) -> bool:
        if places is None:
            return bool(_TESTS[relation](case.left, case.right))
        return rounded(case.left, places) == case.right

    deciding = next((case for case in cases if not passes(case)), None)
    holds = (deciding is None) != (relation is Relation.UNEQUAL)
    evidence = Evaluated(
        left, relation, right, holds, tuple(cases[:_CASES_KEPT]), len(cases), deciding, places
    )
    return Verdict(Status.VERIFIED if holds else Status.FALSE, (evidence,))


def _places(decimal: Formula) -> int:
    number = decimal.operand if isinstance(decimal, Negation) else decimal
    written = (number.look.digits or str(number.value)) if isinstance(number, Number) else ""
    if not (match := re.fullmatch(r"-?(?=.?\d)\d*(?:\.(\d*))?", written)):
        raise InvalidInput("≈ takes a decimal, such as 0.33")
    return len(match[1] or "")


def check_same_distribution(name_a: str, a: Model, name_b: str, b: Model) -> Verdict:
    if set(a.observed) != set(b.observed):
        return Verdict(Status.FALSE, (Compared((name_a, name_b), (a, b)),))
    found = find_discrepancy(a, b, evaluation_budget())
    return Verdict(Status.FALSE if found else Status.VERIFIED, (Compared((name_a, name_b), (a, b), found),))


def check_fit(model: Model, graph: Graph) -> tuple[Verdict, ...]:
    """One verdict if the model fits, and otherwise one at each equation that breaks the fit."""
    misfits: dict[str | None, Misfit] = {}
    for name, misfit in (*_wrong_variables(model, graph), *_wrong_edges(model, graph)):
        misfits.setdefault(name, misfit)
    verdicts = (
        Verdict(Status.FALSE, (misfits[name],), model.by_name[name].place if name else None)
        for name in (None, *model.by_name)
        if name in misfits
    )
    return tuple(verdicts)[:_MISFITS_SHOWN] or (Verdict(Status.VERIFIED, (Fits(),)),)


def _wrong_variables(model: Model, graph: Graph) -> Iterator[tuple[str | None, Misfit]]:
    observed = dict.fromkeys(node for node in graph.nodes if node not in graph.latent)
    if missing := tuple(node for node in observed if node not in model.by_name):
        yield None, MissingVariables(missing)
    for name in model.by_name:
        if name in model.latent:
            if name in observed:
                yield name, WronglyHidden(name)
        elif name not in observed:
            yield name, WronglyObserved(name, name in graph.latent)
        elif declared := graph.levels.get(name):
            extra = (level for level in model.vocabulary.levels[name] if level not in declared)
            yield from ((name, ExtraValue(name, level, declared)) for level in extra)


def _wrong_edges(model: Model, graph: Graph) -> Iterator[tuple[str, Misfit]]:
    """Judged among the variables that the graph observes, so that one slip is reported once."""
    shared = [node for node in graph.nodes if node not in graph.latent and node in model.by_name]
    own = model.graph_without_constants(but=shared)
    theirs = project(graph, shared)
    allowed = {*(Link(*edge) for edge in theirs.directed), *(hidden_link(own, *e) for e in theirs.bidirected)}
    reported: set[str] = set()
    for link in links_of(project(own, shared)):
        if link not in allowed and link.end not in reported and len(reported) < _MISFITS_SHOWN:
            reported.add(link.end)
            edges = route(own, own.mask(shared), link)
            if link.hidden:
                cause = next(edge.start for edge in edges if all(edge.start != other.end for other in edges))
                yield link.end, ExtraCommonCause(cause, link.start, link.end)
            else:
                yield link.end, ExtraArrow((link.start, *(edge.end for edge in edges)))
