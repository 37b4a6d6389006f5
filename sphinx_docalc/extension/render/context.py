"""What rendering needs to know about the place where a block stands."""

from collections.abc import Callable

from docutils import nodes
from msgspec import Struct
from sphinx.builders import Builder

from sphinx_docalc.project.declarations import Key

Link = Callable[[Key, nodes.Node], nodes.Node]
"""Wraps a node in a reference to a declaration, or returns it as it is if there is nothing to point at."""


class Context(Struct, frozen=True):
    builder: Builder
    link: Link
    # Starts every id in the block. It is unique in the project, and the same in every build.
    id_prefix: str
    # A role, which stands inside a paragraph.
    inline: bool = False
    # The author's `:class:`, unless a wrapper carries it.
    classes: tuple[str, ...] = ()
    # Under `:nofigure:` only failures are shown.
    nofigure: bool = False
