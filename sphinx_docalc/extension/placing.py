"""Fills the placeholders of a page as it is written, and makes the index of results."""

from collections import Counter
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.builders import Builder
from sphinx.errors import NoUri
from sphinx.util.nodes import make_refnode

from sphinx_docalc.extension.domain import DoDomain
from sphinx_docalc.extension.pages import RESULTS_PAGE, RESULTS_TITLE, Entry
from sphinx_docalc.extension.reading import RESULTS, SLOT
from sphinx_docalc.extension.render import Context, render, render_index
from sphinx_docalc.project.declarations import Key
from sphinx_docalc.project.digests import digest_of


def setup(app: Sphinx) -> None:
    app.connect("doctree-resolved", _fill)


class Linker:
    def __init__(self, builder: Builder, docname: str) -> None:
        self.builder, self.docname = builder, docname

    def __call__(self, key: Key, node: nodes.Node) -> nodes.Node:
        entry = DoDomain.of(self.builder.env).entry(key)
        if entry.anchor is None or not is_shown(entry, self.builder):
            return node
        start = key.page if self.builder.name == "singlehtml" else self.docname
        try:
            return make_refnode(self.builder, start, key.page, entry.anchor, node)
        except NoUri:
            return node


def is_shown(entry: Entry, builder: Builder) -> bool:
    try:
        return entry.published and all(map(builder.tags.eval_condition, entry.conditions))
    except Exception:
        # Sphinx warns of an expression that it can't read, and keeps the content.
        return True


def _fill(app: Sphinx, tree: nodes.document, docname: str) -> None:
    domain = DoDomain.of(app.env)
    elements = list(tree.findall(nodes.Element))
    pages = {docname, *(node["docname"] for node in elements if isinstance(node, addnodes.start_of_file))}
    uses: Counter[Key] = Counter()
    for node in elements:
        if node.attributes.pop(RESULTS, None):
            node += _index(app.builder, docname)
        # A copy of another page's title stays plain text: it wouldn't be rewritten with that page.
        elif (slot := node.attributes.pop(SLOT, None)) and isinstance(slot, tuple) and slot[0] in pages:
            key = Key(*slot)
            uses[key] += 1
            _fill_placeholder(node, domain, app.builder, key, uses[key])


def _fill_placeholder(node: nodes.Element, domain: DoDomain, builder: Builder, key: Key, use: int) -> None:
    outcome, link = domain.outcomes[key], Linker(builder, key.page)
    if node.get("titled") and isinstance(outcome.content, Key):
        node[:] = [link(outcome.content, nodes.Text(node.astext()))]
        return
    # Two pages whose names differ only in case or punctuation still get different ids.
    prefix = f"do-{digest_of(key.page)[:6]}-{key.number}" + (f"-{use}" if use > 1 else "")
    inline = isinstance(node, nodes.inline)
    context = Context(builder, link, prefix, inline=inline, nofigure=node.get("nofigure", False))
    node[:] = render(outcome, domain.entry(key), context)


def _index(builder: Builder, docname: str) -> list[nodes.Node]:
    env = builder.env
    domain = DoDomain.of(env)
    order = dict.fromkeys([*env.collect_relations(), *sorted(domain.pages)])
    entries = [entry for name in order if name in domain.pages for entry in domain.pages[name].entries]
    listed = [(entry, domain.outcomes[entry.key]) for entry in entries if is_shown(entry, builder)]
    return render_index(listed, Context(builder, Linker(builder, docname), "do-index"))


def has_own_results_page(app: Sphinx) -> bool:
    pages = DoDomain.of(app.env).pages
    return RESULTS_PAGE in pages or any(page.lists_results for page in pages.values())


def results_page(app: Sphinx) -> tuple[str, dict[str, Any], str]:
    """For a site in which no page holds `do:results`."""
    section = nodes.section("", nodes.title("", RESULTS_TITLE), ids=[RESULTS_PAGE])
    section += _index(app.builder, RESULTS_PAGE)
    body = app.builder.render_partial(nodes.container("", section))["fragment"]  # type: ignore[attr-defined]
    app.env.domaindata["math"].get("has_equations", {})[RESULTS_PAGE] = True
    return RESULTS_PAGE, {"title": RESULTS_TITLE, "body": body, "has_maths_elements": True}, "page.html"
