"""The moves of a proof. They are only proposals until `kernel.proof.replay` accepts them."""

from __future__ import annotations

from enum import Enum
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from sphinx_docalc.graphs.graph import Nodes, Separation
from sphinx_docalc.kernel.formula import Equation, Formula, Probability, Symbol, Value

if TYPE_CHECKING:
    from sphinx_docalc.kernel.proof import Theorem

Rule = Literal[1, 2, 3]


class Criterion(Enum):
    BACK_DOOR = "back-door"
    FRONT_DOOR = "front-door"


class Algebra(Struct, frozen=True):
    """Probability and algebra, which hold on any graph."""


class Factorisation(Struct, frozen=True):
    """The graph's truncated factorisation, with probability and algebra."""


class RuleUse(Struct, frozen=True):
    """A rule of the do-calculus turns the term `before` into `after`.

    `x`, `y`, `z` and `w` are Pearl's sets: other actions, outcomes, what changes, other conditions.
    """

    rule: Rule
    before: Probability
    after: Probability
    x: Nodes
    y: Nodes
    z: Nodes
    w: Nodes
    condition: Separation


class CriterionUse(Struct, frozen=True):
    """`term` equals its back-door or front-door formula, for `treatment`, over the set `through`."""

    criterion: Criterion
    term: Probability
    treatment: Nodes
    through: Nodes


class LemmaUse(Struct, frozen=True):
    """A theorem of the same graph, with values put for its free symbols."""

    theorem: Theorem
    substitution: tuple[tuple[Symbol, Value], ...] = ()
    # The derivation that it comes from. None stands for an earlier chain of the same block.
    name: str | None = None


class AssumptionUse(Struct, frozen=True):
    assumption: Equation
    substitution: tuple[tuple[Symbol, Value], ...] = ()


Rewrite = RuleUse | CriterionUse | LemmaUse | AssumptionUse
Move = Algebra | Factorisation | Rewrite


class Link(Struct, frozen=True):
    """One line of a proof: `result` follows by algebra, by factorisation, or by rewrites in place."""

    result: Formula
    by: Algebra | Factorisation | tuple[Rewrite, ...]


class Proof(Struct, frozen=True):
    start: Formula
    links: tuple[Link, ...]

    @property
    def end(self) -> Formula:
        return self.links[-1].result if self.links else self.start

    @property
    def moves(self) -> tuple[Move, ...]:
        """Each move once. Algebra is free beside other moves, so it is listed only when alone."""
        found: list[Move] = []
        for link in self.links:
            found += link.by if isinstance(link.by, tuple) else [link.by]
        return tuple(dict.fromkeys(m for m in found if not isinstance(m, Algebra))) or (Algebra(),)
