"""What the checker says about one step, claim or error."""

from dataclasses import dataclass
from enum import StrEnum

from sphinx_docalc.errors import InvalidInput, Place, WorkLimit
from sphinx_docalc.notation.syntax import Unreadable


class Status(StrEnum):
    VERIFIED = "verified"
    FALSE = "false"
    MISCITED = "miscited"
    UNPROVED = "unproved"
    INVALID = "invalid"


class Evidence:
    """A fact behind a verdict. Each kind is a frozen dataclass, and `report` puts it into words."""


@dataclass(frozen=True)
class Problem(Evidence):
    message: str


@dataclass(frozen=True)
class PastLimit(Evidence):
    message: str


@dataclass(frozen=True)
class Verdict:
    """`evidence` is in reading order. Without a place, the verdict is about the whole block."""

    status: Status
    evidence: tuple[Evidence, ...] = ()
    place: Place | None = None

    @property
    def verified(self) -> bool:
        return self.status is Status.VERIFIED


def refusal(error: InvalidInput | Unreadable | WorkLimit, place: Place | None = None) -> Verdict:
    """The verdict on input that was not checked. `place` serves if the error has none."""
    if isinstance(error, WorkLimit):
        return Verdict(Status.UNPROVED, (PastLimit(str(error)),), place)
    return Verdict(Status.INVALID, (Problem(error.message),), error.place or place)
