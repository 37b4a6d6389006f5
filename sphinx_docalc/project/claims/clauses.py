"""Each criterion as a list of clauses. One graph and a whole family are held to the same list."""

from collections.abc import Iterable
from enum import Enum, auto
from itertools import chain, repeat

from msgspec import Struct
from msgspec.structs import replace

from sphinx_docalc.graphs.adjustment import causal_nodes, without_causal_paths
from sphinx_docalc.graphs.graph import Cut, Graph, Separation
from sphinx_docalc.kernel.criteria import (
    Clause,
    NoDirectedPath,
    Observed,
    back_door_clauses,
    clause_holds,
    front_door_clauses,
)
from sphinx_docalc.notation.claims.syntax import (
    Ancestry,
    Condition,
    Independence,
    Instrument,
    Meets,
    SetCriterion,
)


class Purpose(Enum):
    """What a clause is for."""

    WHOLE_CLAIM = auto()
    OBSERVED = auto()
    UNAFFECTED = auto()
    BLOCKS_BACK_DOORS = auto()
    INTERCEPTS = auto()
    FIRST_LEG = auto()
    SECOND_LEG = auto()
    SPARES_CAUSAL_PATHS = auto()
    BLOCKS_OTHER_PATHS = auto()
    RELEVANT = auto()
    EXCLUDED = auto()


class Requirement(Struct, frozen=True):
    """`clause` must hold in `graph`, or must fail there if it isn't `wanted`."""

    purpose: Purpose
    graph: Graph
    clause: Clause
    wanted: bool = True

    @property
    def is_met(self) -> bool:
        return clause_holds(self.graph, self.clause) == self.wanted


def condition_holds(graph: Graph, condition: Condition) -> bool:
    return all(each.is_met for each in requirements(graph, condition)) != condition.denied


def requirements(graph: Graph, claim: Condition) -> tuple[Requirement, ...]:
    """What the claim asks for, leaving aside any `not`. No bidirected edge changes which clauses it has."""
    match claim:
        case Independence():
            return (Requirement(Purpose.WHOLE_CLAIM, graph, claim.separation),)
        case Ancestry(sources, targets):
            no_path = NoDirectedPath(sources, targets, claim.cut)
            return (Requirement(Purpose.WHOLE_CLAIM, graph, no_path, wanted=False),)
        case Instrument(z, x, y, w):
            clauses = (NoDirectedPath(x, z + w), Separation(z, x, w), Separation(z, y, w, Cut(over=x)))
            unaffected, unrelated, excluded = (_after(graph, claim.cut, clause) for clause in clauses)
            return (
                Requirement(Purpose.UNAFFECTED, graph, unaffected),
                Requirement(Purpose.RELEVANT, graph, unrelated, wanted=False),
                Requirement(Purpose.EXCLUDED, graph, excluded),
            )
        case Meets(SetCriterion.ADJUSTMENT, x, y, z):
            spared = NoDirectedPath(causal_nodes(graph, x, y, claim.cut), z, Cut(over=x))
            rest = without_causal_paths(graph, x, y, claim.cut)
            return (
                Requirement(Purpose.OBSERVED, graph, Observed(z)),
                Requirement(Purpose.SPARES_CAUSAL_PATHS, graph, _after(graph, claim.cut, spared)),
                Requirement(Purpose.BLOCKS_OTHER_PATHS, rest, _after(graph, claim.cut, Separation(y, x, z))),
            )
        case Meets(criterion, x, y, z):
            of_door = back_door_clauses if criterion is SetCriterion.BACK_DOOR else front_door_clauses
            return door_requirements(
                graph, criterion, (_after(graph, claim.cut, c) for c in of_door(x, y, z))
            )


def door_requirements(
    graph: Graph, criterion: SetCriterion, clauses: Iterable[Clause]
) -> tuple[Requirement, ...]:
    """The kernel's clauses of the back-door or front-door criterion, each with its purpose."""
    purposes: Iterable[Purpose]
    if criterion is SetCriterion.BACK_DOOR:
        purposes = chain((Purpose.OBSERVED, Purpose.UNAFFECTED), repeat(Purpose.BLOCKS_BACK_DOORS))
    else:
        purposes = (Purpose.OBSERVED, Purpose.INTERCEPTS, Purpose.FIRST_LEG, Purpose.SECOND_LEG)
    return tuple(map(Requirement, purposes, repeat(graph), clauses))


def _after(graph: Graph, cut: Cut, clause: Clause) -> Clause:
    """The clause, read in the graph that `cut` leaves."""
    if isinstance(clause, Observed) or cut == Cut():
        return clause
    masks = zip(graph.cut_masks(cut), graph.cut_masks(clause.cut), strict=True)
    return replace(clause, cut=Cut(*(graph.names(one | other) for one, other in masks)))
