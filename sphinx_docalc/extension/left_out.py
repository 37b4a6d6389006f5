"""A graph may be missing from its place on the page, and a reader then sees another above the next claim.

That is so in a handout's solution, under `only`, in a tab that isn't open, or in a footnote, which moves.
"""

from collections.abc import Hashable, Iterable, Sequence

from docutils import nodes

from sphinx_docalc.errors import InvalidInput
from sphinx_docalc.extension.reading import Draft, Placed, around
from sphinx_docalc.project.declarations import CHOOSE_A_SETTING

_UNSEEN = (
    "the nearest graph above may be left out of its place on the page, and a reader would then take this to "
    "be about an earlier one; put a do:use above this, to say which is meant"
)
_DROPPED = "dropped"

_Covers = frozenset[Hashable]
"""All that may keep a block from its place."""


def refuse_unseen(placed: Placed) -> None:
    """Gives a fault to each block that could be shown under another graph than its own."""
    settings: list[tuple[Draft, _Covers]] = []
    for draft, node in placed:
        if draft.kind in CHOOSE_A_SETTING:
            settings.append((draft, frozenset([_DROPPED] if node is None else _covers(node))))
        elif node is not None and draft.takes_current_setting and _misleads(settings, node):
            draft.header.fault = draft.header.fault or InvalidInput(_UNSEEN)


def _covers(node: nodes.Element) -> Iterable[Hashable]:
    for parent in around(node):
        if parent.tagname in ("only", "ifconfig", "todo_node"):
            yield parent.tagname, parent.get("expr")
        elif parent.tagname == "footnote" or parent.get("design_component") == "tab-item":
            yield id(parent)


def _misleads(settings: Sequence[tuple[Draft, _Covers]], node: nodes.Element) -> bool:
    """Looks up the page as far as the first setting that is shown whenever this block is."""
    for setting, covers in reversed(settings):
        if _DROPPED not in covers and _identity(setting) != _identity(settings[-1][0]):
            return True
        if not covers or covers.issubset(_covers(node)):
            break
    return False


def _identity(setting: Draft) -> str:
    return setting.header.name or setting.text
