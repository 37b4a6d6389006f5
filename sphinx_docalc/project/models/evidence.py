"""The evidence behind verdicts in and about models."""

from dataclasses import dataclass

from sphinx_docalc.graphs.graph import Level, Nodes
from sphinx_docalc.kernel.formula import Formula, Probability, Quotient, Symbol
from sphinx_docalc.models.distributions import Discrepancy
from sphinx_docalc.models.evaluation import Case
from sphinx_docalc.models.expressions import State
from sphinx_docalc.models.model import Model
from sphinx_docalc.notation.derivations.syntax import Relation
from sphinx_docalc.project.verdicts import Evidence

SymbolValues = tuple[tuple[Symbol, State], ...]


@dataclass(frozen=True)
class Evaluated(Evidence):
    """`deciding` settles the step by itself, if any case does. `cases` are the first few of `count`.

    For `≈`, `places` is the number of digits after the point on the right.
    """

    left: Formula
    relation: Relation
    right: Formula
    holds: bool
    cases: tuple[Case, ...]
    count: int
    deciding: Case | None = None
    places: int | None = None


@dataclass(frozen=True)
class NoValue(Evidence):
    """A condition has probability zero, or a divisor is zero."""

    part: Probability | Quotient
    values: SymbolValues


@dataclass(frozen=True)
class Fits(Evidence):
    """The model is one of the graph that it names."""


class Misfit(Evidence):
    """A way in which a model isn't one of its graph."""


@dataclass(frozen=True)
class MissingVariables(Misfit):
    nodes: Nodes


@dataclass(frozen=True)
class WronglyHidden(Misfit):
    """The graph observes it, and the model doesn't."""

    node: str


@dataclass(frozen=True)
class WronglyObserved(Misfit):
    """The model observes it. The graph has it as `latent`, or not at all."""

    node: str
    latent: bool


@dataclass(frozen=True)
class ExtraArrow(Misfit):
    """`path` is directed, and its inner nodes are latent."""

    path: Nodes


@dataclass(frozen=True)
class ExtraCommonCause(Misfit):
    cause: str
    one: str
    other: str


@dataclass(frozen=True)
class ExtraValue(Misfit):
    node: str
    value: Level
    declared: tuple[Level, ...]


@dataclass(frozen=True)
class Compared(Evidence):
    """Two models' observed distributions. They agree if they observe the same and have no `discrepancy`."""

    names: tuple[str, str]
    models: tuple[Model, Model]
    discrepancy: Discrepancy | None = None
