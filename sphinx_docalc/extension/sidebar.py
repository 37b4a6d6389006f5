"""Gives themes the same sidebar as Sphinx's `toctree()`, without working out each row again for each page.

That work grows with the square of the number of pages, and would be most of a long course's build. An entry
of the root page's toctrees looks the same from every page outside it, but for its links. So each entry is
rendered once. For a page, Sphinx renders only the entries that lead to it, with gaps for the rest.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache, partial
from html import escape
from itertools import groupby
from typing import Any

from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder
from sphinx.environment.adapters.toctree import TocTree
from sphinx.util.osutil import relative_uri

from sphinx_docalc.extension.reaching import reach

# A title, if one is given, and the page or address.
_Entry = tuple[str | None, str]
# The HTML of each entry of one toctree.
_Rows = dict[_Entry, str]

_GAP: _Entry = ("gap", "sphinx-docalc://gap")
_GAP_ROW = re.compile(rf'<li [^<]*<a [^<]*href="{_GAP[1]}".*</li>\n')
# No toctree leads to this page, and each link from it is `../` and then an address within the site.
_OUTSIDE = "sphinx-docalc-outside/index"
_LINK_FROM_OUTSIDE = re.compile(r'( internal" href=")\.\./([^"#]*)')


def setup(app: Sphinx) -> None:
    sidebar_of = cache(_Sidebar)

    def offer(app: Sphinx, page: str, _template: str, context: dict[str, Any], _tree: object) -> None:
        if app.builder.name in ("html", "dirhtml") and (sidebar := sidebar_of(app.builder)).lists(page):
            context["toctree"] = partial(sidebar.html, page, context["toctree"])

    # First, so that themes and other extensions find it in place, and may still replace it.
    app.connect("html-page-context", offer, priority=0)
    app.connect("build-finished", lambda *_: sidebar_of.cache_clear())


class _Sidebar:
    def __init__(self, builder: StandaloneHTMLBuilder) -> None:
        self._builder = builder
        self._toctrees = list(builder.env.master_doctree.findall(addnodes.toctree))
        self._parents: dict[str, list[str]] = defaultdict(list)
        for parent, children in builder.env.toctree_includes.items():
            for child in children:
                self._parents[child].append(parent)
        self._rows_by_options: dict[str, list[_Rows | None]] = {}

    def lists(self, page: str) -> bool:
        return bool(self._parents[page]) and page != self._builder.config.root_doc

    def html(self, page: str, usual: Callable[..., str], /, **options: Any) -> str:
        leading = reach([page], self._parents.__getitem__)
        shortened, fillings = [], []
        for toctree, rows in zip(self._toctrees, self._rows(options), strict=True):
            if rows is None:
                return usual(**options)
            entries: list[_Entry] = []
            for leads_here, run in groupby(toctree["entries"], lambda entry: entry[1] in leading):
                if leads_here:
                    entries += run
                elif filling := "".join(rows[title, target] for title, target in run):
                    entries.append(_GAP)
                    fillings.append(self._linked_from(page, filling))
            shortened.append((toctree, entries))
        return _GAP_ROW.sub(lambda _: fillings.pop(0), self._render(page, shortened, **options))

    def _rows(self, options: dict[str, Any]) -> list[_Rows | None]:
        """For each toctree, as it looks from outside."""
        if (key := repr(options)) not in self._rows_by_options:
            self._rows_by_options[key] = [self._rows_of(toctree, options) for toctree in self._toctrees]
        return self._rows_by_options[key]

    def _rows_of(self, toctree: addnodes.toctree, options: dict[str, Any]) -> _Rows | None:
        """None if another extension has changed the gaps, or put in pictures with addresses of their own."""
        entries = [(title, target) for title, target in toctree["entries"]]
        parted = [_GAP, *(each for entry in entries for each in (entry, _GAP))]
        if not (html := self._render(_OUTSIDE, [(toctree, parted)], **options)):
            return dict.fromkeys(entries, "")
        rows = _GAP_ROW.split(html)[1:-1]
        is_portable = len(rows) == len(entries) > 0 and ' src="' not in html
        return dict(zip(entries, rows, strict=True)) if is_portable else None

    def _linked_from(self, page: str, rows: str) -> str:
        here = escape(self._builder.get_target_uri(page), quote=False)
        return _LINK_FROM_OUTSIDE.sub(lambda link: link[1] + relative_uri(here, link[2]), rows)

    def _render(
        self,
        page: str,
        toctrees: Iterable[tuple[addnodes.toctree, list[_Entry]]],
        *,
        collapse: bool = True,
        maxdepth: int | str = 0,
        **options: Any,
    ) -> str:
        """What Sphinx gives if the toctrees have these entries."""
        whole = addnodes.compact_paragraph(toctree=True)
        for toctree, entries in toctrees:
            copy = toctree.copy()
            copy["entries"] = entries
            resolved = TocTree(self._builder.env).resolve(
                page, self._builder, copy, collapse=collapse, maxdepth=int(maxdepth or 0), **options
            )
            whole += resolved.children if resolved else []
        return self._builder.render_partial(whole)["fragment"]
