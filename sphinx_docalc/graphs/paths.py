"""Paths, as the evidence that a separation holds or fails."""

from dataclasses import dataclass
from enum import Enum

from sphinx_docalc.graphs.graph import Nodes


class Arrow(Enum):
    FORWARD = "->"
    BACKWARD = "<-"
    BOTH = "<->"


@dataclass(frozen=True)
class Path:
    """`arrows[i]` joins `nodes[i]` to `nodes[i + 1]`. No node repeats."""

    nodes: Nodes
    arrows: tuple[Arrow, ...]
