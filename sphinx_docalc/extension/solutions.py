"""Handouts: solutions are read and checked like the rest, and then left out of what is published."""

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment


def setup(app: Sphinx) -> None:
    app.add_config_value("docalc_handout", False, "env", bool)
    app.connect("config-inited", _configure, priority=900)


def _configure(app: Sphinx, config: Config) -> None:
    # sphinx-exercise would never read the solutions that it hides, so we hide them in its place.
    if getattr(config, "hide_solutions", False):
        config.hide_solutions = False
        config.docalc_handout = True
    if config.docalc_handout:
        config.html_copy_source = False
        app.tags.add("handout")


def hidden(env: BuildEnvironment) -> list[nodes.Element]:
    """This page's exercises and solutions with `:hidden:`, which were read but are not in its tree."""
    known = getattr(env, "sphinx_exercise_registry", {}).values()
    return [item["node"] for item in known if item["docname"] == env.docname and item["node"].get("hidden")]


def leave_out(env: BuildEnvironment, document: nodes.document) -> None:
    solutions = [node for node in document.findall(nodes.Element) if "solution" in node.get("classes", ())]
    cited = {note.get("refname") for node in solutions for note in node.findall(nodes.footnote_reference)}
    for solution in solutions:
        getattr(env, "sphinx_exercise_registry", {}).pop(solution.get("label"), None)
        _remove(document, solution)
    cited -= {note.get("refname") for note in document.findall(nodes.footnote_reference)}
    for footnote in list(document.findall(nodes.footnote)):
        if cited.intersection(footnote["names"]):
            _remove(document, footnote)
    # myst-parser 3 has already drawn the rule above the footnotes.
    for rule in list(document.findall(nodes.transition)):
        if "footnotes" in rule["classes"] and rule.parent[-1] is rule:
            rule.parent.remove(rule)


def _remove(document: nodes.document, tree: nodes.Element) -> None:
    """Also from the document's own tables, whence labels and footnotes would be published."""
    tree.parent.remove(tree)
    gone = {id(node) for node in tree.findall(nodes.Element)}
    for node in tree.findall(nodes.Element):
        for name in node["names"]:
            document.nameids.pop(name, None)
            document.nametypes.pop(name, None)
    for table in (
        "footnotes",
        "autofootnotes",
        "symbol_footnotes",
        "autofootnote_refs",
        "symbol_footnote_refs",
    ):
        setattr(document, table, [node for node in getattr(document, table) if id(node) not in gone])
