"""The Sphinx extension.

While a page is read, `markup` records its blocks and leaves placeholders, and `audit` makes sure
that none was lost. Then `checking` judges the whole project, `outputs` picks the pages to write,
and `placing` has `render` fill their placeholders.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from sphinx_docalc.extension.garbage import collect_rarely

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.util.typing import ExtensionMetadata


def setup(app: Sphinx) -> ExtensionMetadata:
    app.connect("build-finished", collect_rarely(), priority=1000)

    from sphinx_docalc import __version__
    from sphinx_docalc.extension import checking, collecting, labels, markup, proofs, rereading, solutions
    from sphinx_docalc.extension.domain import DoDomain
    from sphinx_docalc.extension.version import code_version

    app.require_sphinx((7, 4))
    app.add_domain(DoDomain)
    for part in (markup, collecting, rereading, solutions, proofs, labels, checking):
        part.setup(app)
    # `docalc check` writes no page, and starts sooner without the code that does.
    if getattr(app, "writes_pages", True):
        from sphinx_docalc.extension import furo_sidebar, outputs, placing, render, sidebar

        for part in (render, placing, sidebar, furo_sidebar):
            part.setup(app)
        outputs.Outputs(app)
    return {
        "version": __version__,
        "env_version": code_version(),
        "parallel_read_safe": True,
        "parallel_write_safe": True,
    }
