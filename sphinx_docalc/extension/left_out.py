"""A graph in a solution or under `only` may be missing from the page, whose reader then sees another."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from sphinx_docalc.extension.pages import Entry
from sphinx_docalc.project.declarations import CHOOSE_A_SETTING, NEED_A_SETTING, Kind

_UNSEEN = (
    "the nearest graph above may be left out of the page, and a reader would take this to be about an "
    "earlier one; put a do:use above this, to say which is meant"
)


def refuse_unseen(entries: Iterable[Entry]) -> Iterator[Entry]:
    """Gives a fault to each block that would be shown under another graph than its own."""
    settings: list[Entry] = []
    for entry in entries:
        block = entry.block
        if block.kind in CHOOSE_A_SETTING:
            settings.append(entry)
        elif block.kind in NEED_A_SETTING and not (block.graph or block.model) and _misleads(settings, entry):
            entry = replace(entry, block=replace(block, problem=block.problem or _UNSEEN))
        yield entry


def _misleads(settings: list[Entry], entry: Entry) -> bool:
    def is_beside(setting: Entry) -> bool:
        return setting.published and {*setting.conditions} <= {*entry.conditions}

    if not entry.published or not settings or settings[-1].block.kind is Kind.USE:
        return False
    return not is_beside(settings[-1]) and any(map(is_beside, settings))
