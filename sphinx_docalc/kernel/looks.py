"""How an author wrote a part of a formula. It guides the printer, and no equality depends on it."""

from dataclasses import dataclass

from msgspec import Struct

from sphinx_docalc.graphs.graph import Nodes


class Spelling(Struct, frozen=True):
    name: str
    # The variable that it was written for, or all the members of a named set.
    variables: Nodes
    # In `X = x`, the name before the sign.
    subject: str | None = None
    is_set: bool = False


@dataclass(frozen=True, eq=False, kw_only=True)
class Look(tuple[()]):
    """An empty tuple with attributes. So all looks are equal, and comparing formulas never leaves C."""

    spelling: Spelling | None = None
    # The digits of a number such as 0.40, which `≈` rounds to.
    digits: str | None = None
    # `P^*`, `∫` and `E_z[f]`.
    starred: bool = False
    integral: bool = False
    subscripted: bool = False


USUAL = Look()
