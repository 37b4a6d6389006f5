"""The two ways in which work stops early: bad input, and too much of it."""

from msgspec import Struct


class Place(Struct, frozen=True, order=True):
    """A position in the body of a block. Rows and columns count from 0."""

    row: int
    column: int = 0


class InvalidInput(ValueError):
    """Input that can't be read, or that names something unknown."""

    def __init__(self, message: str, place: Place | None = None) -> None:
        super().__init__(message, place)
        self.message = message
        self.place = place

    def __str__(self) -> str:
        if self.place is None:
            return self.message
        return f"line {self.place.row + 1}, column {self.place.column + 1}: {self.message}"


class WorkLimit(Exception):
    """A job passed a stated limit. The message names the limit."""

    place: Place | None = None


class Budget:
    """Counts work, never time, so that every machine reaches the same verdict."""

    def __init__(self, limit: int, job: str) -> None:
        self._left = self._limit = limit
        self._job = job

    @property
    def ran_out(self) -> bool:
        return self._left < 0

    def spend(self, amount: int = 1) -> None:
        self._left -= amount
        if self._left < 0:
            raise WorkLimit(f"{self._job} needs more than {self._limit:,} units of work")
