"""What claims and families are read into."""

from enum import Enum

from msgspec import Struct

from sphinx_docalc.graphs.graph import Cut, Graph, Nodes, Separation
from sphinx_docalc.graphs.paths import Junction, Path
from sphinx_docalc.kernel.formula import Probability
from sphinx_docalc.notation.derivations.syntax import Chain


class GraphClaim(Struct, frozen=True, kw_only=True):
    """A claim about the graph that `cut` leaves. `denied` is a `not` before it."""

    cut: Cut = Cut()
    denied: bool = False


class Independence(GraphClaim, frozen=True):
    left: Nodes
    right: Nodes
    given: Nodes = ()

    @classmethod
    def of(cls, separation: Separation, denied: bool = False) -> "Independence":
        return cls(separation.left, separation.right, separation.given, cut=separation.cut, denied=denied)

    @property
    def separation(self) -> Separation:
        return Separation(self.left, self.right, self.given, self.cut)


class Edges(GraphClaim, frozen=True):
    """Exactly these edges, each a path of two nodes."""

    edges: tuple[Path, ...]


class Parents(GraphClaim, frozen=True):
    nodes: Nodes
    listed: Nodes


class Children(GraphClaim, frozen=True):
    nodes: Nodes
    listed: Nodes


class Isolated(GraphClaim, frozen=True):
    nodes: Nodes


class Blocked(GraphClaim, frozen=True):
    """Each node of `at` blocks the path. With none, any node may."""

    path: Path
    given: Nodes = ()
    at: Nodes = ()


class Open(GraphClaim, frozen=True):
    path: Path
    given: Nodes = ()


class Shape(GraphClaim, frozen=True):
    """Every inner node of the path is a junction of this kind."""

    junction: Junction
    path: Path


class Paths(GraphClaim, frozen=True):
    """Exactly these paths, each written from `left` to `right`."""

    left: Nodes
    right: Nodes
    listed: tuple[Path, ...]


class Ancestry(GraphClaim, frozen=True):
    """A directed path leads from some source to some target. `upwards` names the descendant first."""

    sources: Nodes
    targets: Nodes
    upwards: bool = False


class SetCriterion(Enum):
    BACK_DOOR = "back-door"
    FRONT_DOOR = "front-door"
    ADJUSTMENT = "adjustment"


class Meets(GraphClaim, frozen=True):
    """The set `through` meets the criterion."""

    criterion: SetCriterion
    treatment: Nodes
    outcome: Nodes
    through: Nodes = ()


class MinimalAdjustments(GraphClaim, frozen=True):
    treatment: Nodes
    outcome: Nodes
    listed: tuple[Nodes, ...]


class Instrument(GraphClaim, frozen=True):
    instrument: Nodes
    treatment: Nodes
    outcome: Nodes
    given: Nodes = ()


class FormulaClaim(Struct, frozen=True):
    """`a = b`, `a != b` and the like: a chain on one line."""

    chain: Chain
    denied: bool = False


class Identifiable(Struct, frozen=True):
    query: Probability
    denied: bool = False


class SameDistribution(Struct, frozen=True):
    """`first` and `second` are the names of models."""

    first: str
    second: str
    denied: bool = False


Claim = GraphClaim | FormulaClaim | Identifiable | SameDistribution

Condition = Independence | Ancestry | Meets | Instrument
"""The claims that hold in a graph just when they hold in its latent projection onto their nodes."""


class Family(Struct, frozen=True):
    """Every graph that meets the conditions.

    `vocabulary` has a node for each variable, sets included, and no edges.
    """

    vocabulary: Graph
    sets: Nodes = ()
    conditions: tuple[Condition, ...] = ()

    @property
    def variables(self) -> Nodes:
        return self.vocabulary.nodes
