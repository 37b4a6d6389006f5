"""The two ways to show that formulas are equal without a rule. False means only "not shown"."""

from collections.abc import Callable
from functools import lru_cache, partial

from sphinx_docalc.errors import Budget
from sphinx_docalc.graphs.graph import Graph
from sphinx_docalc.graphs.projection import project
from sphinx_docalc.kernel.factorisation import Factoriser
from sphinx_docalc.kernel.forms import Form
from sphinx_docalc.kernel.formula import Constant, Formula, Magnitude, own_values, variables, walk
from sphinx_docalc.kernel.levels import Levels
from sphinx_docalc.kernel.normal_form import Normaliser

MAX_ALGEBRA_WORK = 500_000


def algebra_budget() -> Budget:
    return Budget(MAX_ALGEBRA_WORK, "the algebra of this step")


def equal_by_algebra(graph: Graph, left: Formula, right: Formula) -> bool:
    return _equal(Normaliser(graph, algebra_budget()), partial(_plain_form, graph), left, right)


def equal_by_factorisation(graph: Graph, left: Formula, right: Formula) -> bool:
    # Every model of the graph is a model of its projection, which is usually far smaller.
    factored = Factoriser(project(graph, variables(left, right)), algebra_budget())

    def algebra_first(formula: Formula) -> Form:
        return factored.rebuild(_plain_form(graph, formula), lambda joint: factored.joint(*joint))

    return _equal(factored, algebra_first, left, right) or _equal(factored, factored.form, left, right)


@lru_cache(maxsize=256)
def _plain_form(graph: Graph, formula: Formula) -> Form:
    """Each line is a side of two steps. With a budget of its own, no verdict depends on what is cached."""
    return Normaliser(graph, algebra_budget()).form(formula)


def spelled_out(graph: Graph, *formulas: Formula) -> list[str]:
    """The variables with declared values whose particular values matter to these formulas."""
    if not graph.levels:
        return []
    named = {
        value.variable
        for formula in formulas
        for part in walk(formula)
        for value in own_values(part)
        if isinstance(part, Magnitude) or isinstance(value, Constant)
    }
    return [variable for variable in graph.levels if variable in named]


def _equal(forms: Normaliser, form: Callable[[Formula], Form], left: Formula, right: Formula) -> bool:
    try:
        one, other = form(left), form(right)
        if forms.equal(one, other):
            return True
        listed = spelled_out(forms.graph, left, right)
        return bool(listed) and Levels(forms, listed).equal(one, other)
    except ZeroDivisionError:
        return False
