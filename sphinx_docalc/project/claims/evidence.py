"""The evidence behind the verdict on a claim about one graph. It states facts, whatever was claimed."""

from msgspec import Struct

from sphinx_docalc.graphs.graph import Graph, Nodes
from sphinx_docalc.graphs.paths import Path
from sphinx_docalc.notation.claims.syntax import (
    Ancestry,
    Blocked,
    Children,
    Edges,
    Instrument,
    Isolated,
    Meets,
    MinimalAdjustments,
    Open,
    Parents,
    Paths,
    Shape,
)
from sphinx_docalc.project.claims.clauses import Requirement
from sphinx_docalc.project.verdicts import Evidence


class EdgesFound(Evidence, frozen=True):
    """`missing` are in the graph but not in the claim, and `extra` the other way round."""

    graph: Graph
    claim: Edges | Isolated
    missing: tuple[Path, ...]
    extra: tuple[Path, ...] = ()


class RelativesFound(Evidence, frozen=True):
    """`edges` join the claim's nodes to their parents or children, which are `found`."""

    graph: Graph
    claim: Parents | Children
    found: Nodes
    edges: tuple[Path, ...]


class PathsFound(Evidence, frozen=True):
    """`missing` are the first few paths that the claim leaves out."""

    graph: Graph
    claim: Paths
    missing: tuple[Path, ...]
    extra: tuple[Path, ...]


class PathRead(Evidence, frozen=True):
    """The junctions of the claim's path, and what they do to it."""

    graph: Graph
    claim: Blocked | Open | Shape


class Lineage(Evidence, frozen=True):
    """A directed path from the claim's sources to its targets, or None if there is none."""

    graph: Graph
    claim: Ancestry
    path: Path | None


class Finding(Struct, frozen=True):
    """`path` is the directed or open path that the clause denies, if there is one."""

    requirement: Requirement
    is_met: bool
    path: Path | None


class CriterionRead(Evidence, frozen=True):
    graph: Graph
    claim: Meets | Instrument
    findings: tuple[Finding, ...]

    @property
    def is_met(self) -> bool:
        return all(finding.is_met for finding in self.findings)


class AdjustmentsFound(Evidence, frozen=True):
    """`missing` are the first few minimal sets that the claim leaves out.

    Each of `too_large` is a listed set with a smaller one inside it that serves.
    """

    graph: Graph
    claim: MinimalAdjustments
    missing: tuple[Nodes, ...]
    too_large: tuple[tuple[Nodes, Nodes], ...]
    unfit: tuple[CriterionRead, ...]

    @property
    def agrees(self) -> bool:
        return not (self.missing or self.too_large or self.unfit)
