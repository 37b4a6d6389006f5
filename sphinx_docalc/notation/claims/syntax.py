"""What claims and families are read into."""

from dataclasses import dataclass
from enum import Enum

from sphinx_docalc.graphs.graph import Cut, Graph, Nodes, Separation
from sphinx_docalc.graphs.paths import Junction, Path
from sphinx_docalc.kernel.formula import Probability
from sphinx_docalc.notation.derivations.syntax import Chain


@dataclass(frozen=True, kw_only=True)
class GraphClaim:
    """A claim about the graph that `cut` leaves. `denied` is a `not` before it."""

    cut: Cut = Cut()
    denied: bool = False


@dataclass(frozen=True)
class Independence(GraphClaim):
    left: Nodes
    right: Nodes
    given: Nodes = ()

    @classmethod
    def of(cls, separation: Separation, denied: bool = False) -> "Independence":
        return cls(separation.left, separation.right, separation.given, cut=separation.cut, denied=denied)

    @property
    def separation(self) -> Separation:
        return Separation(self.left, self.right, self.given, self.cut)


@dataclass(frozen=True)
class Edges(GraphClaim):
    """Exactly these edges, each a path of two nodes."""

    edges: tuple[Path, ...]


@dataclass(frozen=True)
class Parents(GraphClaim):
    nodes: Nodes
    listed: Nodes


@dataclass(frozen=True)
class Children(GraphClaim):
    nodes: Nodes
    listed: Nodes


@dataclass(frozen=True)
class Isolated(GraphClaim):
    nodes: Nodes


@dataclass(frozen=True)
class Blocked(GraphClaim):
    """Each node of `at` blocks the path. With none, any node may."""

    path: Path
    given: Nodes = ()
    at: Nodes = ()


@dataclass(frozen=True)
class Open(GraphClaim):
    path: Path
    given: Nodes = ()


@dataclass(frozen=True)
class Shape(GraphClaim):
    """Every inner node of the path is a junction of this kind."""

    junction: Junction
    path: Path


@dataclass(frozen=True)
class Paths(GraphClaim):
    """Exactly these paths, each written from `left` to `right`."""

    left: Nodes
    right: Nodes
    listed: tuple[Path, ...]


@dataclass(frozen=True)
class Ancestry(GraphClaim):
    """A directed path leads from some source to some target. `upwards` names the descendant first."""

    sources: Nodes
    targets: Nodes
    upwards: bool = False


class SetCriterion(Enum):
    BACK_DOOR = "back-door"
    FRONT_DOOR = "front-door"
    ADJUSTMENT = "adjustment"


@dataclass(frozen=True)
class Meets(GraphClaim):
    """The set `through` meets the criterion."""

    criterion: SetCriterion
    treatment: Nodes
    outcome: Nodes
    through: Nodes = ()


@dataclass(frozen=True)
class MinimalAdjustments(GraphClaim):
    treatment: Nodes
    outcome: Nodes
    listed: tuple[Nodes, ...]


@dataclass(frozen=True)
class Instrument(GraphClaim):
    instrument: Nodes
    treatment: Nodes
    outcome: Nodes
    given: Nodes = ()


@dataclass(frozen=True)
class FormulaClaim:
    """`a = b`, `a != b` and the like: a chain on one line."""

    chain: Chain
    denied: bool = False


@dataclass(frozen=True)
class Identifiable:
    query: Probability
    denied: bool = False


@dataclass(frozen=True)
class SameDistribution:
    """`first` and `second` are the names of models."""

    first: str
    second: str
    denied: bool = False


Claim = GraphClaim | FormulaClaim | Identifiable | SameDistribution

Condition = Independence | Ancestry | Meets | Instrument
"""The claims that hold in a graph just when they hold in its latent projection onto their nodes."""


@dataclass(frozen=True)
class Family:
    """Every graph that meets the conditions.

    `vocabulary` has a node for each variable, sets included, and no edges.
    """

    vocabulary: Graph
    sets: Nodes = ()
    conditions: tuple[Condition, ...] = ()

    @property
    def variables(self) -> Nodes:
        return self.vocabulary.nodes
