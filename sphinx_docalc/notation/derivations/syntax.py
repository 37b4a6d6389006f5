"""What a derivation's text is read into."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from enum import Enum
from typing import TYPE_CHECKING

from msgspec import Struct

from sphinx_docalc.errors import Place
from sphinx_docalc.graphs.graph import Separation
from sphinx_docalc.kernel.formula import Equation, Formula
from sphinx_docalc.kernel.moves import (
    Algebra,
    AssumptionUse,
    Criterion,
    CriterionUse,
    Factorisation,
    LemmaUse,
    Move,
    Rule,
    RuleUse,
)

if TYPE_CHECKING:
    from sphinx_docalc.notation.claims.syntax import GraphClaim


class Unreadable(Struct, frozen=True):
    """Stands in for a piece that is invalid, so that the rest can still be checked."""

    message: str
    place: Place
    text: str = ""


class Relation(Enum):
    EQUAL = "="
    APPROXIMATE = "≈"
    UNEQUAL = "!="
    LESS = "<"
    GREATER = ">"
    AT_MOST = "<="
    AT_LEAST = ">="


class Citation(Struct, frozen=True):
    """What a reason says that its step follows from. `Citation()` cites nothing."""

    rules: frozenset[Rule] = frozenset()
    criteria: frozenset[Criterion] = frozenset()
    lemmas: tuple[str, ...] = ()
    probability: bool = False
    # Factorisation, the g-formula or the do-calculus: anything that the graph implies.
    graph: bool = False
    assumption: bool = False

    @classmethod
    def of(cls, moves: Sequence[Move]) -> Citation:
        """What cites just these moves. An earlier chain has no name to cite."""
        return cls(
            rules=frozenset(move.rule for move in moves if isinstance(move, RuleUse)),
            criteria=frozenset(move.criterion for move in moves if isinstance(move, CriterionUse)),
            lemmas=tuple(dict.fromkeys(m.name for m in moves if isinstance(m, LemmaUse) and m.name)),
            probability=all(isinstance(move, Algebra) for move in moves),
            graph=any(isinstance(move, Factorisation) for move in moves),
            assumption=any(isinstance(move, AssumptionUse) for move in moves),
        )


class StatedSeparation(Struct, frozen=True):
    separation: Separation
    denied: bool = False


class StatedRelation(Struct, frozen=True):
    """An equation, or the same two sides with another relation between them."""

    sides: Equation
    relation: Relation = Relation.EQUAL


class Reason(Struct, frozen=True):
    citation: Citation = Citation()
    separations: tuple[StatedSeparation, ...] = ()
    relations: tuple[StatedRelation, ...] = ()
    claims: tuple[GraphClaim, ...] = ()
    # The words speak of substituting, so the block's earlier chains count beside what is cited.
    substitutes: bool = False
    # The author's other words, which are shown as not checked. Plain text, with no TeX commands.
    comment: str = ""
    # The words say that the step itself doesn't hold.
    denies: bool = False

    @property
    def states(self) -> bool:
        return bool(self.separations or self.relations or self.claims)


class Step(Struct, frozen=True):
    """`place` is that of the relation. The left side is the formula before it in the chain."""

    relation: Relation
    right: Formula | Unreadable
    reason: Reason | Unreadable
    place: Place


class Chain(Struct, frozen=True):
    """`name = start = ...`. A chain with no steps only defines its name, or is `Unreadable`."""

    start: Formula | Unreadable
    steps: tuple[Step, ...]
    place: Place
    name: str | None = None
    # The author's words beside that definition.
    comment: str = ""


class Assumption(Struct, frozen=True):
    place: Place
    comment: str = ""


class Derivation(Struct, frozen=True):
    chains: tuple[Chain, ...]
    assumptions: Mapping[Equation, Assumption] = {}
    has_unreadable_assumption: bool = False
