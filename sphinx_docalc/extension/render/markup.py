"""One node for a whole block: finished HTML or LaTeX, with docutils nodes only for maths and links.

A node for every tag would cost more to build and walk than the block costs to check.
"""

import re
from collections.abc import Callable

from docutils import nodes
from sphinx.writers.html5 import HTML5Translator
from sphinx.writers.latex import LaTeXTranslator

# Writers remove this character from an author's text.
SLOT = "\0"
_SLOTS = re.compile(rf"{SLOT}(\d+){SLOT}")


class Markup(nodes.Inline, nodes.TextElement):
    """The attribute `markup` has a numbered slot wherever a child goes."""


class Slots:
    """Gathers the children of a `Markup`. A formula that is used twice is one child."""

    def __init__(self, shortcut: Callable[[str], str] | None = None) -> None:
        """`shortcut` writes a formula as its node would be written, at a fraction of the cost."""
        self._shortcut = shortcut
        self._children: list[nodes.Node] = []
        self._formulas: dict[str, str] = {}

    def add(self, node: nodes.Node) -> str:
        self._children.append(node)
        return f"{SLOT}{len(self._children) - 1}{SLOT}"

    def math(self, latex: str) -> str:
        if latex not in self._formulas:
            # The first is always a node, which tells Sphinx that the page has maths.
            quick = self._shortcut if self._formulas else None
            self._formulas[latex] = quick(latex) if quick else self.add(nodes.math(latex, latex))
        return self._formulas[latex]

    def fill(self, markup: str) -> Markup:
        return Markup("", "", *self._children, markup=markup)


def visit_markup(translator: HTML5Translator | LaTeXTranslator, node: Markup) -> None:
    written = []
    for child in node.children:
        start = len(translator.body)
        child.walkabout(translator)
        written.append("".join(translator.body[start:]))
        del translator.body[start:]
    translator.body.append(_SLOTS.sub(lambda slot: written[int(slot[1])], node["markup"]))
    raise nodes.SkipNode
