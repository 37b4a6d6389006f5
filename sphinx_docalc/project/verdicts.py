"""What the checker says about one step, claim or error."""

from collections.abc import Iterable
from enum import StrEnum

from msgspec import Struct
from msgspec.structs import replace

from sphinx_docalc.errors import InvalidInput, Place, WorkLimit
from sphinx_docalc.notation.derivations.syntax import Unreadable


class Status(StrEnum):
    VERIFIED = "verified"
    FALSE = "false"
    MISCITED = "miscited"
    UNPROVED = "unproved"
    INVALID = "invalid"


class Evidence(Struct, frozen=True):
    """A fact behind a verdict. `report` puts each kind into words."""


class Problem(Evidence, frozen=True):
    message: str


class PastLimit(Evidence, frozen=True):
    message: str


class Verdict(Struct, frozen=True):
    """`evidence` is in reading order. Without a place, the verdict is about the whole block."""

    status: Status
    evidence: tuple[Evidence, ...] = ()
    place: Place | None = None

    @property
    def verified(self) -> bool:
        return self.status is Status.VERIFIED

    def at(self, place: Place | None) -> "Verdict":
        """With this place, unless it already has one of its own."""
        return replace(self, place=self.place or place)

    def denied(self) -> "Verdict":
        """The verdict on the opposite claim."""
        swapped = {Status.VERIFIED: Status.FALSE, Status.FALSE: Status.VERIFIED}
        return replace(self, status=swapped.get(self.status, self.status))


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    """The first of the verdicts that stand most in the way."""
    order = [Status.INVALID, Status.FALSE, Status.UNPROVED, Status.MISCITED, Status.VERIFIED]
    return min(verdicts, key=lambda verdict: order.index(verdict.status))


def refusal(error: InvalidInput | Unreadable | WorkLimit, place: Place | None = None) -> Verdict:
    """The verdict on input that was not checked. `place` serves if the error has none."""
    if isinstance(error, WorkLimit):
        return Verdict(Status.UNPROVED, (PastLimit(str(error)),), error.place or place)
    return Verdict(Status.INVALID, (Problem(error.message),), error.place or place)
