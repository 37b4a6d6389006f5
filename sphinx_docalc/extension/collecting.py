"""Follows Sphinx as it reads a page, and ends with that page's declarations."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from docutils import nodes
from msgspec.structs import replace
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.transforms import SphinxTransform

from sphinx_docalc.extension import footnotes, solutions
from sphinx_docalc.extension.audit import audit
from sphinx_docalc.extension.domain import DoDomain
from sphinx_docalc.extension.left_out import refuse_unseen
from sphinx_docalc.extension.locating import declare, location_of
from sphinx_docalc.extension.pages import Entry, Page, digest_file
from sphinx_docalc.extension.reading import SLOT, Draft, Placed, Reading, around
from sphinx_docalc.project.declarations import Key


def setup(app: Sphinx) -> None:
    # Last, so as to see the text as other extensions leave it.
    app.connect("source-read", _start_page, priority=999)
    app.connect("include-read", _note_include, priority=999)
    app.add_transform(Collect)


def _start_page(app: Sphinx, docname: str, text: list[str]) -> None:
    path = Path(app.env.doc2path(docname))
    domain = DoDomain.of(app.env)
    digest = domain.digests_before.get(docname) or digest_file(path)
    domain.reading = Reading(Path(app.srcdir), path, digest, text[0], app.config.source_encoding)


def _note_include(app: Sphinx, path: Path, _parent: str, text: list[str]) -> None:
    if reading := DoDomain.of(app.env).reading:
        reading.include(path, text[0])


class Collect(SphinxTransform):
    # After substitutions, and before anything is gathered from the page for the rest of the site.
    default_priority = 230

    def apply(self, **_: Any) -> None:
        domain, docname = DoDomain.of(self.env), self.env.docname
        reading = domain.reading
        if reading is None or self.document["source"].endswith("<translated>"):
            return
        domain.reading = None
        faults = audit(reading, [self.document, *solutions.hidden(self.env)])
        if self.config.docalc_handout:
            solutions.leave_out(self.env, self.document)
        placed = _in_order(reading, self.document)
        footnotes.refuse_unclear(reading.drafts, self.document)
        for fault in faults:
            _insert_fault(placed, fault, self.document)
        refuse_unseen(placed)
        domain.pages[docname] = Page(
            tuple(_entries(docname, placed)),
            tuple(reading.files),
            tuple(reading.digests),
            lists_results=any(draft.kind is None for draft in reading.drafts),
            cites_numbers=any(
                x.get("reftype") == "numref" for x in self.document.findall(addnodes.pending_xref)
            ),
        )


def _in_order(reading: Reading, document: nodes.document) -> Placed:
    """A substitution's claim counts wherever it is used, since each use may have another graph above it."""
    if not reading.drafts:
        return []
    placeholders = [node for node in document.findall(nodes.Element) if SLOT in node.attributes]
    definitions = [
        n for n in placeholders if any(isinstance(a, nodes.substitution_definition) for a in around(n))
    ]
    substituted = {node[SLOT] for node in definitions}
    for node in definitions:
        del node[SLOT]

    order: list[tuple[int, Draft, nodes.Element | None]] = []
    seen: set[int] = set()
    above = -1
    for node in placeholders:
        if (serial := node.get(SLOT)) is not None:
            above = above if serial in substituted else serial
            order.append((above, reading.drafts[serial], node))
            seen.add(serial)
    order += [(serial, draft, None) for serial, draft in enumerate(reading.drafts) if serial not in seen]
    return [(draft, node) for _, draft, node in sorted(order, key=lambda item: item[0])]


def _insert_fault(placed: Placed, fault: Draft, document: nodes.document) -> None:
    """It has no place in the tree, so it shows under the page's title."""
    placeholder = nodes.container()
    section = document.next_node(nodes.section)
    holder, index = (section, 1) if section and section.parent is document else (document, len(document))
    while index < len(holder) and any(holder[index] is node for _, node in placed):
        index += 1
    holder.insert(index, placeholder)
    here = fault.guess
    later = (n for n, (d, _) in enumerate(placed) if (at := location_of(d)).file == here.file and at > here)
    placed.insert(next(later, len(placed)), (fault, placeholder))


def _entries(docname: str, placed: Placed) -> Iterator[Entry]:
    declared = [(draft, draft.kind, node) for draft, node in placed if draft.kind]
    for number, (draft, kind, node) in enumerate(declared):
        entry = declare(draft, kind, Key(docname, number))
        if node is None:
            yield replace(entry, published=False)
            continue
        node[SLOT] = tuple(entry.key)
        node["nofigure"] = "nofigure" in draft.header.options
        captioned = isinstance(node.parent, nodes.figure) and draft.anchor in node.parent["ids"]
        yield replace(
            entry,
            caption=node.parent[1].astext() if captioned else None,
            published=not any(parent.tagname in ("ifconfig", "todo_node") for parent in around(node)),
            conditions=tuple(parent["expr"] for parent in around(node) if isinstance(parent, addnodes.only)),
        )
