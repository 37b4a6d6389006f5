"""sphinx-exercise can't write plain text by itself, and stops the build there."""

from importlib import import_module

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.writers.text import TextTranslator


def add_text_visitors(app: Sphinx) -> None:
    theirs = import_module("sphinx_exercise.nodes")
    for kind in (theirs.exercise_node, theirs.exercise_enumerable_node, theirs.solution_node):
        if kind.__name__ not in app.registry.translation_handlers.get("text", {}):
            app.add_node(kind, override=True, text=(_visit, lambda *_: None))


def _visit(translator: TextTranslator, node: nodes.Element) -> None:
    title, *body = node.children
    # The word and number of a numbered exercise are added only by the HTML and LaTeX writers.
    words = ("Exercise" if "enumerable" in node.tagname else "") + title.astext()
    parts = (part for each in body for part in (each.children if isinstance(each, nodes.section) else [each]))
    node[:] = [nodes.container("", nodes.rubric("", words), *parts)]
