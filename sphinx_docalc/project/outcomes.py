"""A checked block: its verdicts, and all that its page shows."""

from collections.abc import Mapping

from msgspec import Struct, field

from sphinx_docalc.errors import Place
from sphinx_docalc.graphs.graph import Cut, Graph
from sphinx_docalc.kernel.formula import Equation, Formula
from sphinx_docalc.models.model import Model
from sphinx_docalc.notation.claims.syntax import Claim, Family
from sphinx_docalc.notation.derivations.syntax import Chain, Citation, Step, Unreadable
from sphinx_docalc.project.declarations import Key
from sphinx_docalc.project.evidence import Assumes, Ending
from sphinx_docalc.project.verdicts import Status, Verdict, refusal

Setting = Graph | Family | Model
"""What a step or claim is about."""


def vocabulary(setting: Setting) -> Graph:
    """A graph with the names that formulas may use."""
    return setting if isinstance(setting, Graph) else setting.vocabulary


class Choice(Struct, frozen=True):
    """An answer in a quiz, and the verdict that the step would get if it cited that."""

    citation: Citation
    verdict: Verdict


class CheckedStep(Struct, frozen=True):
    left: Formula | Unreadable
    step: Step
    verdict: Verdict
    choices: tuple[Choice, ...] = ()

    @property
    def assumptions(self) -> tuple[Equation, ...]:
        return tuple(
            a for each in self.verdict.evidence if isinstance(each, Assumes) for a in each.assumptions
        )


class CheckedChain(Struct, frozen=True):
    chain: Chain
    steps: tuple[CheckedStep, ...]

    @property
    def verdicts(self) -> tuple[Verdict, ...]:
        """One for each step and each error. Steps that share an error report it once."""
        start = self.chain.start
        found = [refusal(start)] if isinstance(start, Unreadable) else []
        for each in self.steps:
            if each.verdict.status is not Status.INVALID or each.verdict not in found[-1:]:
                found.append(each.verdict)
        return tuple(found)

    @property
    def assumptions(self) -> tuple[Equation, ...]:
        return tuple(dict.fromkeys(assumption for each in self.steps for assumption in each.assumptions))


class CheckedDerivation(Struct, frozen=True):
    """A written derivation, or one that `do:identify` found."""

    chains: tuple[CheckedChain, ...]
    # Its own `assume` lines, each with the author's words.
    assumptions: tuple[tuple[Equation, str], ...] = ()
    # Every assumption that a step uses, with those that come through lemmas.
    rests_on: tuple[Equation, ...] = ()
    ending: Ending | None = None
    # About the whole block: `:identifies:`, `:flawed:`, or the answer to `do:identify`.
    conclusion: Verdict | None = None


class CheckedClaim(Struct, frozen=True):
    """A claim about formulas has a `chain`, with a verdict on each of its steps."""

    claim: Claim | Unreadable
    place: Place
    verdict: Verdict
    chain: CheckedChain | None = None


class CheckedClaims(Struct, frozen=True):
    claims: tuple[CheckedClaim, ...]


Content = Graph | Family | Model | Cut | CheckedDerivation | CheckedClaims | Key


class Outcome(Struct, frozen=True):
    """`verdicts` are the block's results. A graph, family, use, figure or ref has only failures.

    `content` is None if the block couldn't be read. It is a `Cut` for a figure, and the target's
    `Key` for a use or a ref.
    """

    verdicts: tuple[Verdict, ...]
    content: Content | None = None
    setting: Setting | None = None
    setting_key: Key | None = None
    # The named things that it cites, extends or compares.
    cites: Mapping[str, Key] = field(default_factory=dict)
    # Changes whenever the block, or anything that it rests on, does.
    fingerprint: str = ""

    @property
    def ok(self) -> bool:
        return all(verdict.verified for verdict in self.verdicts)
