"""The evidence behind the verdict on a step."""

from sphinx_docalc.graphs.graph import Graph, Nodes, Separation
from sphinx_docalc.graphs.paths import Path
from sphinx_docalc.kernel.formula import Equation, Formula, Probability
from sphinx_docalc.kernel.hedge import Hedge
from sphinx_docalc.kernel.moves import Move, RuleUse
from sphinx_docalc.models.counterexample import Counterexample
from sphinx_docalc.models.witness import Witnesses
from sphinx_docalc.notation.claims.syntax import GraphClaim
from sphinx_docalc.notation.derivations.syntax import Citation, StatedRelation, StatedSeparation
from sphinx_docalc.project.verdicts import Evidence


class Justified(Evidence, frozen=True):
    """The moves of a replayed proof. Beside `miscited`, they are the reason that works."""

    graph: Graph
    moves: tuple[Move, ...]


class Assumes(Evidence, frozen=True):
    assumptions: tuple[Equation, ...]


class NonZero(Evidence, frozen=True):
    """The result holds wherever these divisors aren't zero."""

    divisors: tuple[Formula, ...]


class Separated(Evidence, frozen=True):
    graph: Graph
    separation: Separation


class Connected(Evidence, frozen=True):
    """The separation fails, because `path` is open."""

    graph: Graph
    separation: Separation
    path: Path


class RuleFails(Evidence, frozen=True):
    """The step has the rule's shape, but `path` is open in the rule's cut graph."""

    graph: Graph
    use: RuleUse
    path: Path


class FallsShort(Evidence, frozen=True):
    """What is cited doesn't give the step: it is the wrong kind of move, or not enough."""

    citation: Citation
    # The search ran out of work, so the citation may yet be enough.
    gave_up: bool = False


class NeedsNoRule(Evidence, frozen=True):
    """A rule or criterion is cited for a step that is plain probability."""


class NothingAssumed(Evidence, frozen=True):
    """An assumption is cited, but the block has no `assume` line."""


class NeedsAssumption(Evidence, frozen=True):
    """The step would follow from its block's assumptions, which it doesn't cite."""


class OnlyEvaluated(Evidence, frozen=True):
    """The step puts in a model's numbers, so what it cites was not held against it."""

    citation: Citation


class WrongCondition(Evidence, frozen=True):
    """The reason states a true separation that isn't the condition of any rule in `uses`."""

    stated: Separation
    uses: tuple[RuleUse, ...]


class ReasonFails(Evidence, frozen=True):
    """Something that the reason states isn't verified. The evidence after this says why."""

    stated: StatedRelation | StatedSeparation | GraphClaim


class Differs(Evidence, frozen=True):
    """The sides differ in a model of the graph."""

    equation: Equation
    counterexample: Counterexample


class LemmaFailsHere(Evidence, frozen=True):
    """The lemma holds where it stands, but not in this graph. The evidence after this says why."""

    name: str


class RestsOnFailure(Evidence, frozen=True):
    """`name` is a lemma, graph, family or model that failed. None is the formula before the step."""

    name: str | None


class Undecided(Evidence, frozen=True):
    """Neither a proof nor a counterexample was found."""


class Identified(Evidence, frozen=True):
    """`query` equals `formula`, which has no action and no latent.

    `formula` is None if it is too long to write out. No value of `arbitrary` changes it.
    """

    query: Probability
    formula: Formula | None
    arbitrary: Nodes = ()


class NotIdentifiable(Evidence, frozen=True):
    """`graph` is the projection onto the observed nodes, in which the hedge lies."""

    graph: Graph
    query: Probability
    hedge: Hedge
    witnesses: Witnesses | None


class Ending(Evidence, frozen=True):
    """What a derivation's last formula still holds. With neither, it is identified."""

    actions: Nodes
    latents: Nodes


class Flaws(Evidence, frozen=True):
    """How many steps of a `:flawed:` block are false or miscited."""

    count: int
