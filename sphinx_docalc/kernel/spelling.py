"""How an author wrote a value. It guides the printer, and no verdict depends on it."""

from dataclasses import dataclass

from sphinx_docalc.graphs.graph import Nodes


@dataclass(frozen=True, slots=True)
class Spelling:
    name: str
    # The variable that it was written for, or all the members of a named set.
    variables: Nodes
    # In `X = x`, the name before the sign.
    subject: str | None = None
    is_set: bool = False
