"""The back-door and front-door criteria (Pearl, 2009, definitions 3.3.1 and 3.3.3).

With `over`, a criterion is read in the graph that other actions have already cut.
"""

from collections.abc import Callable

from msgspec import Struct

from sphinx_docalc.errors import InvalidInput
from sphinx_docalc.graphs.graph import Cut, Graph, Nodes, Separation
from sphinx_docalc.kernel.formula import Action, Equation, Formula, Probability, Product, Sum, Symbol, Value
from sphinx_docalc.kernel.moves import Criterion, CriterionUse
from sphinx_docalc.kernel.rules import names
from sphinx_docalc.kernel.substitution import fresh_symbol


class Observed(Struct, frozen=True):
    nodes: Nodes


class NoDirectedPath(Struct, frozen=True):
    sources: Nodes
    targets: Nodes
    cut: Cut = Cut()


Clause = Observed | NoDirectedPath | Separation


def back_door_clauses(x: Nodes, y: Nodes, z: Nodes, over: Nodes = ()) -> tuple[Clause, ...]:
    """A path from one treatment through another is no back door, since the action fixes both."""
    return (Observed(z), NoDirectedPath(x, z, Cut(over)), Separation(y, x, z + over, Cut(over, under=x)))


def front_door_clauses(x: Nodes, y: Nodes, m: Nodes, over: Nodes = ()) -> tuple[Clause, ...]:
    blocked = (Separation(m, x, over, Cut(over, under=x)), Separation(y, m, x + over, Cut(over, under=m)))
    return (Observed(m), NoDirectedPath(x, y, Cut(over, under=m)), *(blocked if m else ()))


def clause_holds(
    graph: Graph, clause: Clause, separated: Callable[[Graph, Separation], bool] = Graph.holds
) -> bool:
    match clause:
        case Observed(nodes):
            return graph.latent.isdisjoint(nodes)
        case NoDirectedPath(sources, targets, cut):
            return set(targets).isdisjoint(graph.descendants(sources, cut))
        case Separation():
            return separated(graph, clause)


def criterion_clauses(use: CriterionUse) -> tuple[Clause, ...]:
    """The term's own conditions count as part of a back-door set."""
    y, actions, w = map(names, use.term.roles)
    over = tuple(node for node in actions if node not in use.treatment)
    if use.criterion is Criterion.BACK_DOOR:
        return back_door_clauses(use.treatment, y, use.through + w, over)
    return front_door_clauses(use.treatment, y, use.through, over)


def criterion_equation(use: CriterionUse) -> Equation:
    y, actions, w = use.term.roles
    x = tuple(value for value in actions if value.variable in use.treatment)
    others = tuple(value for value in actions if value not in x)
    if not x or len(x) != len(use.treatment) or set(use.through) & set(names(y + actions + w)):
        raise InvalidInput("the criterion's sets don't fit the term")

    def term(outcomes: tuple[Value, ...], conditions: tuple[Value, ...]) -> Probability:
        return Probability(outcomes, ((Action(others),) if others else ()) + conditions)

    def averaged(formula: Formula, over: tuple[Symbol, ...], given: tuple[Value, ...]) -> Formula:
        return Sum(over, Product((formula, term(over, given)))) if over else formula

    through = tuple(map(Symbol, use.through))
    if use.criterion is Criterion.BACK_DOOR:
        return Equation(use.term, averaged(term(y, x + through + w), through, w))
    if w:
        raise InvalidInput("the front-door formula has no conditions")
    again = tuple(fresh_symbol(value.variable, x) for value in x)
    return Equation(use.term, averaged(averaged(term(y, through + again), again, ()), through, x))
