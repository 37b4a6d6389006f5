"""How one block refers to another, and what it then gets."""

from collections.abc import Mapping
from typing import NamedTuple

from sphinx_docalc.project.declarations import Block, Kind
from sphinx_docalc.project.outcomes import Outcome


class Reference(NamedTuple):
    name: str
    kinds: tuple[Kind, ...]


class Found(NamedTuple):
    """A block that has been checked. `digest` covers all that its verdicts rest on."""

    block: Block
    outcome: Outcome
    digest: str


Targets = Mapping[Reference, Found | str]
"""For each reference, the block that it means, or why there is none."""
