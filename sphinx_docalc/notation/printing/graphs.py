"""A graph as arrow text that reads back as the same graph."""

from collections.abc import Iterator

from sphinx_docalc.graphs.graph import Graph, Level


def graph_source(graph: Graph, separator: str = "; ") -> str:
    return separator.join(_statements(graph))


def _statements(graph: Graph) -> Iterator[str]:
    yield from (f"{parent} -> {child}" for parent, child in graph.directed)
    yield from (f"{one} <-> {other}" for one, other in graph.bidirected)
    joined = {node for edge in (*graph.directed, *graph.bidirected) for node in edge}
    for node in graph.nodes:
        details = f" {_quoted(graph.labels[node])}" if node in graph.labels else ""
        if node in graph.positions:
            details += " at ({:.12g}, {:.12g})".format(*graph.positions[node])
        if details or node not in joined:
            yield node + details
    if graph.latent:
        yield f"latent {', '.join(node for node in graph.nodes if node in graph.latent)}"
    if graph.selection:
        yield f"selection {', '.join(graph.selection)}"
    yield from (f"{node} in {{{', '.join(map(_level, levels))}}}" for node, levels in graph.levels.items())
    yield from (f"{name} = {{{', '.join(members)}}}" for name, members in graph.sets.items())


def _quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _level(level: Level) -> str:
    return _quoted(level) if isinstance(level, str) and not level.isalpha() else str(level)
