"""Node positions from Graphviz's `dot`. It gets numbers and sizes, and never words, so it loads no fonts.

This uses pygraphviz's binding of the C library. Its `AGraph` would write a temporary file and load the
plug-ins again for each graph, which takes twice as long as the layout.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from msgspec import Struct

PIXELS_PER_INCH = 72
_GRAPH, _NODE, _EDGE = range(3)
_DEFAULTS: Mapping[int, Mapping[bytes, bytes]] = {
    _GRAPH: {b"splines": b"none", b"rank": b""},
    _NODE: {b"shape": b"box", b"fixedsize": b"true", b"label": b""},
}


class Link(Struct, frozen=True):
    """An edge between nodes that go by their numbers, and its attributes."""

    tail: int
    head: int
    attributes: Mapping[str, object]


@cache
def _graphviz() -> tuple[Any, Any]:
    from pygraphviz import graphviz

    return graphviz, graphviz.gvContextWithBuiltins()


def centres(
    sizes: Sequence[complex], links: Sequence[Link], row: Sequence[int], settings: Mapping[str, object]
) -> list[complex]:
    """In pixels. The nodes of `row` share a layer."""
    gv, context = _graphviz()

    def described(thing: Any, attributes: Mapping[str, object]) -> Any:
        for name, value in attributes.items():
            gv.agsafeset(thing, name.encode(), str(value).encode(), b"")
        return thing

    graph = gv.agraphnew(b"", False, True)
    try:
        for kind, defaults in _DEFAULTS.items():
            for name, value in defaults.items():
                gv.agattr(graph, kind, name, value)
        described(graph, settings)
        nodes = [
            described(gv.agnode(graph, b"%d" % number, True), _in_inches(size))
            for number, size in enumerate(sizes)
        ]
        for link in links:
            described(gv.agedge(graph, nodes[link.tail], nodes[link.head], None, True), link.attributes)
        layer = described(gv.agsubg(graph, b"row", True), {"rank": "same"})
        for number in row:
            gv.agsubnode(layer, nodes[number], True)
        gv.gvLayout(context, graph, b"dot")
        # With no file to write to, this only gives each node its `pos`.
        gv.gvRender(context, graph, b"dot")
        gv.gvFreeLayout(context, graph)
        return [complex(*map(float, gv.agget(node, b"pos").split(b","))).conjugate() for node in nodes]
    finally:
        gv.agclose(graph)


def _in_inches(size: complex) -> dict[str, float]:
    return {"width": round(size.real / PIXELS_PER_INCH, 3), "height": round(size.imag / PIXELS_PER_INCH, 3)}
