"""Lets a block come first in sphinx-proof's `prf:proof`, which puts "Proof." in front of its first line."""

import re

from docutils import nodes
from docutils.statemachine import StringList
from sphinx.application import Sphinx
from sphinx.config import Config

_BLOCK = re.compile(r"\s*(?:```|~~~|:::|\.\. )")


def setup(app: Sphinx) -> None:
    app.connect("config-inited", _mend_proof)


def _mend_proof(app: Sphinx, _config: Config) -> None:
    if "sphinx_proof" not in app.extensions:
        return
    from sphinx_proof.directive import ProofDirective

    class Proof(ProofDirective):  # type: ignore[misc]
        content: StringList

        def run(self) -> list[nodes.Node]:
            if not self.content or _BLOCK.match(self.content[0]):
                self.content = StringList(["", ""], self.state.document["source"]) + self.content
            return list(super().run())

    app.add_directive_to_domain("prf", "proof", Proof, override=True)
