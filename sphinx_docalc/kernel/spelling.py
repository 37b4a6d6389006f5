"""How an author wrote a value. It guides the printer, and no verdict depends on it."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Spelling:
    name: str
