"""The evidence behind a verdict on a family, and behind the use of its lemmas."""

from dataclasses import dataclass

from sphinx_docalc.graphs.graph import Graph, Nodes
from sphinx_docalc.notation.claims.syntax import Condition, Family
from sphinx_docalc.project.evidence import Justified
from sphinx_docalc.project.verdicts import Evidence

Roles = tuple[tuple[str, Nodes], ...]
"""Variables of a family, each with the nodes that stand for it."""


@dataclass(frozen=True)
class InEveryGraph(Evidence):
    """It holds in all the `graphs` on the family's own nodes. With sets, that proves nothing beyond them.

    An equality is proved in the `largest` of them, which have the others as subgraphs.
    """

    family: Family
    graphs: int
    largest: int | None = None


@dataclass(frozen=True)
class ByCases(Evidence):
    """No one proof was found that serves all of the family's graphs. Each of these serves some."""

    cases: tuple[Justified, ...]


@dataclass(frozen=True)
class BrokenBy(Evidence):
    """A graph of the family in which it fails. The evidence after this is about that graph."""

    graph: Graph
    sets: Roles
    is_smallest: bool = True


@dataclass(frozen=True)
class ConditionUnmet(Evidence):
    """With these nodes for its variables, a family's condition fails. The evidence after this says why."""

    graph: Graph
    roles: Roles
    condition: Condition
