"""The evidence behind verdicts in and about models."""

from sphinx_docalc.graphs.graph import Level, Nodes
from sphinx_docalc.kernel.formula import Formula, Probability, Quotient, Symbol
from sphinx_docalc.models.distributions import Discrepancy
from sphinx_docalc.models.evaluation import Case
from sphinx_docalc.models.expressions import State
from sphinx_docalc.models.model import Model
from sphinx_docalc.notation.derivations.syntax import Relation
from sphinx_docalc.project.verdicts import Evidence

SymbolValues = tuple[tuple[Symbol, State], ...]


class Evaluated(Evidence, frozen=True):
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


class NoValue(Evidence, frozen=True):
    """A condition has probability zero, or a divisor is zero."""

    part: Probability | Quotient
    values: SymbolValues


class Fits(Evidence, frozen=True):
    """The model is one of the graph that it names."""


class Misfit(Evidence, frozen=True):
    """A way in which a model isn't one of its graph."""


class MissingVariables(Misfit, frozen=True):
    nodes: Nodes


class WronglyHidden(Misfit, frozen=True):
    """The graph observes it, and the model doesn't."""

    node: str


class WronglyObserved(Misfit, frozen=True):
    """The model observes it. The graph has it as `latent`, or not at all."""

    node: str
    latent: bool


class ExtraArrow(Misfit, frozen=True):
    """`path` is directed, and its inner nodes are latent."""

    path: Nodes


class ExtraCommonCause(Misfit, frozen=True):
    cause: str
    one: str
    other: str


class ExtraValue(Misfit, frozen=True):
    node: str
    value: Level
    declared: tuple[Level, ...]


class Compared(Evidence, frozen=True):
    """Two models' observed distributions. They agree if they observe the same and have no `discrepancy`."""

    names: tuple[str, str]
    models: tuple[Model, Model]
    discrepancy: Discrepancy | None = None
