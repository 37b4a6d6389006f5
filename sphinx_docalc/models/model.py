"""A structural model: one that an author declared, a counterexample, or a witness."""

from __future__ import annotations

from collections.abc import Container, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any

from sphinx_docalc.graphs.graph import Graph, Nodes
from sphinx_docalc.models.definitions import Definition
from sphinx_docalc.models.expressions import level_of
from sphinx_docalc.models.tables import Row, Tables, tabulate


@dataclass(frozen=True)
class Model:
    """`definitions` are in the author's order.

    `context` is the graph that the model is said to fit. It lends its sets, labels and positions.
    """

    definitions: tuple[Definition, ...]
    latent: frozenset[str] = frozenset()
    context: Graph | None = field(default=None, repr=False)

    def __getstate__(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self)}

    @cached_property
    def by_name(self) -> dict[str, Definition]:
        return {each.variable: each for each in self.definitions}

    @property
    def observed(self) -> Nodes:
        return tuple(name for name in self.by_name if name not in self.latent)

    @cached_property
    def graph(self) -> Graph:
        """An arrow leads to each variable from those that its equation names."""
        edges = tuple((parent, each.variable) for each in self.definitions for parent in each.parents)
        graph = Graph(tuple(self.by_name), edges, latent=self.latent)
        if self.context is None:
            return graph
        labels = {name: label for name, label in self.context.labels.items() if name in self.by_name}
        placed = self.by_name.keys() == self.context.positions.keys()
        return replace(graph, labels=labels, positions=self.context.positions if placed else {})

    def graph_without_constants(self, but: Container[str] = ()) -> Graph:
        """A name for a number, such as `p := 0.3`, ties nothing together, so it loses its arrows."""
        constants = {
            name
            for name, table in self.tables.items()
            if len(table.states) == 1 and not table.parents and not table.continuous and name not in but
        }
        return replace(
            self.graph, directed=tuple(edge for edge in self.graph.directed if edge[0] not in constants)
        )

    @cached_property
    def tables(self) -> Tables:
        """Raises `InvalidInput` at the equation that is at fault."""
        return self.tables_under({})

    def tables_under(self, forced: Mapping[str, Row]) -> Tables:
        """With rows for values that only an action can give."""
        return tabulate([self.by_name[name] for name in self.graph.order], forced)

    @cached_property
    def vocabulary(self) -> Graph:
        """The names that formulas may use, with their values."""
        levels = {
            name: tuple(map(level_of, table.states))
            for name, table in self.tables.items()
            if not table.continuous
        }
        if self.context is None:
            return replace(self.graph, levels=levels)
        known = self.by_name.keys()
        sets = {name: nodes for name, nodes in self.context.sets.items() if name not in known >= {*nodes}}
        selection = self.context.selection if known >= {*self.context.selection} else ()
        return replace(self.graph, levels=levels, sets=sets, selection=selection)
