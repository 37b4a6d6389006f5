"""Lets `numref` and `ref` use the name of a captioned graph, as they use any other label."""

from collections import Counter

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from sphinx_docalc.extension.domain import DoDomain


def setup(app: Sphinx) -> None:
    app.connect("env-before-read-docs", _withdraw_labels)
    app.connect("env-updated", _add_labels)


def _withdraw_labels(_app: Sphinx, env: BuildEnvironment, _docnames: list[str]) -> None:
    """They give way to the author's own labels, so they are out of the way while pages are read."""
    ours, standard = DoDomain.of(env).data["labels"], env.domaindata["std"]
    for label in ours:
        standard["labels"].pop(label, None)
        standard["anonlabels"].pop(label, None)
    ours.clear()


def _add_labels(_app: Sphinx, env: BuildEnvironment) -> None:
    domain, standard = DoDomain.of(env), env.domaindata["std"]
    figures = [(e.block.name.lower(), e) for e in domain.entries() if e.block.name and e.caption is not None]
    uses = Counter(label for label, _ in figures)
    for label, entry in figures:
        if uses[label] == 1 and label not in standard["anonlabels"]:
            standard["anonlabels"][label] = entry.key.page, entry.anchor
            standard["labels"][label] = entry.key.page, entry.anchor, entry.caption
            domain.data["labels"].append(label)
