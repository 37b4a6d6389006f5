"""Keeps from furo the rows of the sidebar that it would leave as they are.

For each page, furo parses the whole sidebar, to mark the current row and those that have rows under them.
While it does, a comment stands in for each run of other rows.
"""

import re
from collections.abc import Callable
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config

_PLAIN_ROWS = re.compile(r'(?:<li class="toctree-l\d+"><a .*</a></li>\n)+')
_STAND_IN = re.compile(r"<!--docalc-rows-(\d+)-->")


def setup(app: Sphinx) -> None:
    app.connect("config-inited", _surround_furo, priority=1000)


def _surround_furo(app: Sphinx, config: Config) -> None:
    if config.html_theme == "furo":
        # The extensions have connected by now, and the theme has not, so only furo runs between these.
        app.connect("html-page-context", _take_out)
        app.connect("html-page-context", _put_back, priority=501)


class _Shortened:
    def __init__(self, whole: Callable[..., str]) -> None:
        self.whole = whole
        self._runs: list[str] = []

    def __call__(self, **options: Any) -> str:
        return _PLAIN_ROWS.sub(self._stand_in, self.whole(**options))

    def _stand_in(self, run: re.Match[str]) -> str:
        self._runs.append(run[0])
        return f"<!--docalc-rows-{len(self._runs) - 1}-->"

    def restored(self, html: str) -> str:
        return _STAND_IN.sub(lambda comment: self._runs[int(comment[1])], html)


def _take_out(_app: Sphinx, _page: str, _template: str, context: dict[str, Any], _tree: object) -> None:
    if "toctree" in context:
        context["toctree"] = _Shortened(context["toctree"])


def _put_back(_app: Sphinx, _page: str, _template: str, context: dict[str, Any], _tree: object) -> None:
    if isinstance(shortened := context.get("toctree"), _Shortened):
        context["toctree"] = shortened.whole
        # An EPUB has a theme of its own.
        if tree := context.get("furo_navigation_tree"):
            context["furo_navigation_tree"] = shortened.restored(tree)
