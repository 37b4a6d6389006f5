"""The evidence behind a verdict on a family, and behind the use of its lemmas."""

from sphinx_docalc.graphs.graph import Graph, Nodes
from sphinx_docalc.notation.claims.syntax import Condition, Family
from sphinx_docalc.project.evidence import Justified
from sphinx_docalc.project.verdicts import Evidence

Roles = tuple[tuple[str, Nodes], ...]
"""Variables of a family, each with the nodes that stand for it."""


class InEveryGraph(Evidence, frozen=True):
    """It holds in all the `graphs` on the family's own nodes. With sets, that proves nothing beyond them.

    An equality is proved in the `largest` of them, which have the others as subgraphs.
    """

    family: Family
    graphs: int
    largest: int | None = None


class ByCases(Evidence, frozen=True):
    """No one proof was found that serves all of the family's graphs. Each of these serves some."""

    cases: tuple[Justified, ...]


class BrokenBy(Evidence, frozen=True):
    """A graph of the family in which it fails. The evidence after this is about that graph."""

    graph: Graph
    sets: Roles
    is_smallest: bool = True


class ConditionUnmet(Evidence, frozen=True):
    """With these nodes for its variables, a family's condition fails. The evidence after this says why."""

    graph: Graph
    roles: Roles
    condition: Condition
