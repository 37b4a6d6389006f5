"""A footnote is read at its mark but often written far below it, where another graph may be current."""

from collections import Counter
from collections.abc import Hashable, Sequence

from docutils import nodes

from sphinx_docalc.errors import InvalidInput
from sphinx_docalc.extension.reading import SLOT, Draft
from sphinx_docalc.project.declarations import CHOOSE_A_SETTING

_UNCLEAR = (
    "this footnote and its mark stand under different graphs, so it is unclear which is meant; "
    "write the footnote next to its mark, or start it with a do:use"
)


def refuse_unclear(drafts: Sequence[Draft], document: nodes.document) -> None:
    """Gives a fault to each claim in a footnote whose mark has another graph above it."""
    if not (document.footnotes or document.autofootnotes or document.symbol_footnotes):
        return
    at_marks: set[tuple[Hashable, Hashable]] = set()
    in_notes: list[tuple[Hashable, Hashable, Draft]] = []
    unnamed: Counter[Hashable] = Counter()
    setting: Hashable = None
    note: Hashable = None
    open_to_doubt: set[nodes.Element] = set()
    for node in document.findall(nodes.Element):
        if isinstance(node, nodes.footnote_reference):
            at_marks.add((_label(node, node.get("refname"), unnamed), setting))
        elif isinstance(node, nodes.footnote):
            note = _label(node, next(iter(node["names"]), None), unnamed)
            open_to_doubt = {*node.findall(nodes.Element)}
        elif SLOT in node.attributes:
            draft = drafts[node[SLOT]]
            if draft.kind in CHOOSE_A_SETTING:
                setting, open_to_doubt = draft.header.name or node[SLOT], set()
            elif node in open_to_doubt and draft.takes_current_setting:
                in_notes.append((note, setting, draft))
    for note, setting, draft in in_notes:
        if any(label == note and other not in (None, setting) for label, other in at_marks):
            draft.header.fault = draft.header.fault or InvalidInput(_UNCLEAR)


def _label(node: nodes.Element, name: str | None, unnamed: Counter[Hashable]) -> Hashable:
    """reST pairs `[#]_` and `[*]_` with their footnotes by order."""
    if name:
        return name
    unnamed[node.tagname, node.get("auto")] += 1
    return node.get("auto"), unnamed[node.tagname, node.get("auto")]
