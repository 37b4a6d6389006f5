"""The manual is built with the extension that it describes, so its examples are checked."""

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from sphinx_docalc import __version__

project = "sphinx-docalc"
release = __version__

extensions = ["myst_parser", "sphinx_design", "sphinx_exercise", "sphinx-mathjax-offline", "sphinx_docalc"]
myst_enable_extensions = ["amsmath", "colon_fence", "deflist", "dollarmath"]
myst_heading_anchors = 3
exclude_patterns = ["_build"]

html_theme = "furo"
html_title = project
html_show_copyright = False


class Example(SphinxDirective):
    """Shows its MyST source, and then what that source gives."""

    has_content = True

    def run(self) -> list[nodes.Node]:
        source = "\n".join(self.content)
        result = nodes.container()
        self.state.nested_parse(self.content, self.content_offset, result)
        return [nodes.literal_block(source, source, language="markdown"), result]


def setup(app: Sphinx) -> None:
    app.add_directive("example", Example)
