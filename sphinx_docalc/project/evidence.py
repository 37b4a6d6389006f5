"""The evidence behind the verdict on a step."""

from dataclasses import dataclass

from sphinx_docalc.graphs.graph import Graph, Nodes, Separation
from sphinx_docalc.graphs.paths import Path
from sphinx_docalc.kernel.formula import Equation, Formula, Probability
from sphinx_docalc.kernel.hedge import Hedge
from sphinx_docalc.kernel.moves import Move, RuleUse
from sphinx_docalc.models.counterexample import Counterexample
from sphinx_docalc.models.witness import Witnesses
from sphinx_docalc.notation.derivations.syntax import Citation
from sphinx_docalc.project.verdicts import Evidence


@dataclass(frozen=True)
class Justified(Evidence):
    """The moves of a replayed proof. Beside `miscited`, they are the reason that works."""

    graph: Graph
    moves: tuple[Move, ...]


@dataclass(frozen=True)
class Assumes(Evidence):
    assumptions: tuple[Equation, ...]


@dataclass(frozen=True)
class NonZero(Evidence):
    """The result holds wherever these divisors aren't zero."""

    divisors: tuple[Formula, ...]


@dataclass(frozen=True)
class Separated(Evidence):
    graph: Graph
    separation: Separation


@dataclass(frozen=True)
class Connected(Evidence):
    """The separation fails, because `path` is open."""

    graph: Graph
    separation: Separation
    path: Path


@dataclass(frozen=True)
class RuleFails(Evidence):
    """The step has the rule's shape, but `path` is open in the rule's cut graph."""

    graph: Graph
    use: RuleUse
    path: Path


@dataclass(frozen=True)
class FallsShort(Evidence):
    """What is cited doesn't give the step: it is the wrong kind of move, or not enough."""

    citation: Citation


@dataclass(frozen=True)
class NeedsNoRule(Evidence):
    """A rule or criterion is cited for a step that is plain probability."""


@dataclass(frozen=True)
class NothingAssumed(Evidence):
    """An assumption is cited, but the block has no `assume` line."""


@dataclass(frozen=True)
class WrongCondition(Evidence):
    """The reason states a true separation that isn't the condition of any rule in `uses`."""

    stated: Separation
    uses: tuple[RuleUse, ...]


@dataclass(frozen=True)
class ReasonFails(Evidence):
    """An equation or separation in the reason isn't verified. The evidence after this says why."""

    stated: Equation | Separation


@dataclass(frozen=True)
class Differs(Evidence):
    """The sides differ in a model of the graph."""

    equation: Equation
    counterexample: Counterexample


@dataclass(frozen=True)
class LemmaFailsHere(Evidence):
    """The lemma holds where it stands, but not in this graph. The evidence after this says why."""

    name: str


@dataclass(frozen=True)
class RestsOnFailure(Evidence):
    """`name` is a lemma, graph, family or model that failed. None is the formula before the step."""

    name: str | None


@dataclass(frozen=True)
class Undecided(Evidence):
    """Neither a proof nor a counterexample was found."""


@dataclass(frozen=True)
class Identified(Evidence):
    """`query` equals `formula`, which has no action and no latent.

    `formula` is None if it is too long to write out. No value of `arbitrary` changes it.
    """

    query: Probability
    formula: Formula | None
    arbitrary: Nodes = ()


@dataclass(frozen=True)
class NotIdentifiable(Evidence):
    """`graph` is the projection onto the observed nodes, in which the hedge lies."""

    graph: Graph
    query: Probability
    hedge: Hedge
    witnesses: Witnesses | None


@dataclass(frozen=True)
class Ending(Evidence):
    """What a derivation's last formula still holds. With neither, it is identified."""

    actions: Nodes
    latents: Nodes


@dataclass(frozen=True)
class Flaws(Evidence):
    """How many steps of a `:flawed:` block are false or miscited."""

    count: int
