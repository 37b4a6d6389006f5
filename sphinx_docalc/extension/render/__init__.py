"""Checked blocks as they appear on a page."""

import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

from sphinx_docalc.extension.domain import DoDomain
from sphinx_docalc.extension.render.cards import card_for, inline_line, scene_of
from sphinx_docalc.extension.render.context import Context
from sphinx_docalc.extension.render.html import HtmlWriter
from sphinx_docalc.extension.render.index import index_cards
from sphinx_docalc.extension.render.latex import LatexWriter
from sphinx_docalc.extension.render.markup import Markup, visit_markup
from sphinx_docalc.extension.render.plain import PlainWriter
from sphinx_docalc.extension.render.plain_exercises import add_text_visitors
from sphinx_docalc.extension.render.writer import Writer
from sphinx_docalc.project.declarations import Declaration, Key, Kind
from sphinx_docalc.project.outcomes import Outcome

__all__ = ["Context", "render", "render_index", "setup"]

STATIC = Path(__file__).parent.parent / "static"
_WRITERS: dict[str, type[Writer]] = {"html": HtmlWriter, "latex": LatexWriter}
_SHOW_NO_PAGE = ("gettext", "linkcheck", "dummy")
_BEFORE_MATHJAX = 400


def render(outcome: Outcome, declaration: Declaration, context: Context) -> list[nodes.Node]:
    """What stands on the page for a block or role. Every verdict that isn't verified is in it."""
    if context.builder.name in _SHOW_NO_PAGE:
        return []
    block = declaration.block
    if block.kind is Kind.REF and isinstance(outcome.content, Key):
        return [context.link(outcome.content, nodes.Text(block.name or ""))]
    about = outcome.setting_key and DoDomain.of(context.builder.env).entry(outcome.setting_key).block.name
    if context.inline:
        return _writer(context, outcome.cites).inline(inline_line(outcome, block, about))
    shown: list[nodes.Node] = []
    if not context.nofigure and (scene := scene_of(outcome)):
        shown += _writer(context, outcome.cites).picture(scene)
    writer = _writer(context, outcome.cites)
    if card := card_for(outcome, block, about, writer.highlight):
        shown += writer.card(card)
    return shown


def render_index(entries: Sequence[tuple[Declaration, Outcome]], context: Context) -> list[nodes.Node]:
    if context.builder.name in _SHOW_NO_PAGE:
        return []
    titles = {page: title.astext() for page, title in context.builder.env.titles.items()}
    return [node for card in index_cards(entries, titles) for node in _writer(context, {}).card(card)]


def _writer(context: Context, cites: Mapping[str, Key]) -> Writer:
    return _WRITERS.get(context.builder.format, PlainWriter)(context, cites)


def setup(app: Sphinx) -> None:
    app.add_node(Markup, html=(visit_markup, None), latex=(visit_markup, None))
    app.add_css_file("docalc.css")
    app.add_js_file("docalc.js", priority=_BEFORE_MATHJAX, loading_method="defer")
    app.add_latex_package("docalc")
    app.connect("builder-inited", _supply_files)
    app.connect("builder-inited", _complete_visitors)
    app.connect("html-page-context", _ask_for_mathjax, priority=_BEFORE_MATHJAX)


def _complete_visitors(app: Sphinx) -> None:
    """Sphinx drops a format's visitors once its builder has any, as singlehtml has from sphinx-exercise."""
    handlers, builder = app.registry.translation_handlers, app.builder
    if builder.name in handlers:
        handlers[builder.name] = handlers.get(builder.format, {}) | handlers[builder.name]
    if builder.format == "text" and "sphinx_exercise" in app.extensions:
        add_text_visitors(app)


def _supply_files(app: Sphinx) -> None:
    if app.builder.format == "html":
        # Ours come first, so that a project's own file of the same name wins.
        ours = [str(STATIC / name) for name in ("docalc.css", "docalc.js")]
        app.config.html_static_path = [*ours, *app.config.html_static_path]
    elif app.builder.format == "latex":
        Path(app.outdir).mkdir(parents=True, exist_ok=True)
        shutil.copyfile(STATIC / "docalc.sty", Path(app.outdir, "docalc.sty"))


def _ask_for_mathjax(app: Sphinx, page: str, template: str, values: dict[str, Any], doctree: object) -> None:
    """Older Sphinx notes which pages have maths while it reads them, which is before ours exists."""
    if "has_maths_elements" not in values and 'class="math' in values.get("body", ""):
        app.env.get_domain("math").data["has_equations"][page] = True
