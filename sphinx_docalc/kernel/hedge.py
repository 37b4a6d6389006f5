"""The hedge: the proof that an effect can't be identified (Shpitser and Pearl, 2006)."""

from dataclasses import dataclass

from sphinx_docalc.graphs.graph import Graph, Nodes
from sphinx_docalc.graphs.masks import spread
from sphinx_docalc.graphs.projection import districts, project
from sphinx_docalc.kernel.formula import Probability
from sphinx_docalc.kernel.meaning import require_meaning
from sphinx_docalc.kernel.rules import names, rule_condition
from sphinx_docalc.kernel.separation import separated


@dataclass(frozen=True)
class Hedge:
    """Two nested sets of observed nodes, in the graph's projection onto its observed nodes.

    Bidirected edges join each set. Within each, every node has a directed path to `roots`, which
    lie in `inner` and are ancestors of `outcomes` once the arrows into `actions` are cut.
    `outer` holds an action, and `inner` holds none. For a conditional query, `actions` includes
    the conditions that rule 2 can turn into actions, and `outcomes` includes the others.
    """

    actions: Nodes
    outcomes: Nodes
    outer: Nodes
    inner: Nodes
    roots: Nodes


def is_hedge(graph: Graph, query: Probability, hedge: Hedge) -> bool:
    """Whether the hedge shows that `query` can't be identified in `graph`."""
    require_meaning(graph, query)
    y, x, w = (graph.mask(names(part)) for part in query.roles)
    if (y | x | w | graph.mask(hedge.outer + hedge.inner + hedge.roots)) & graph.mask(graph.latent):
        return False
    moved = graph.mask(hedge.actions) & w
    if graph.mask(hedge.actions) != x | moved or graph.mask(hedge.outcomes) != y | w & ~moved:
        return False

    def exchangeable(actions: int, changed: int) -> bool:
        sets = map(graph.names, (actions, y, changed, w & ~actions & ~changed))
        return separated(graph, rule_condition(2, *sets))

    # Only once no more conditions can become actions does the joint effect decide the conditional.
    if moved and not exchangeable(x, moved):
        return False
    if any(exchangeable(x | moved, graph.bits[node]) for node in graph.names(w & ~moved)):
        return False
    return _fits(project(graph, (node for node in graph.nodes if node not in graph.latent)), hedge)


def _fits(graph: Graph, hedge: Hedge) -> bool:
    actions, outcomes = graph.mask(hedge.actions), graph.mask(hedge.outcomes)
    outer, inner, roots = map(graph.mask, (hedge.outer, hedge.inner, hedge.roots))

    def is_forest(nodes: int) -> bool:
        rooted = spread(graph.masks.parents, roots, enter=nodes) == nodes
        return rooted and len(districts(graph, nodes)) == 1

    nested = not inner & ~outer and not inner & actions and bool(outer & actions)
    matters = not roots & ~graph.masks.ancestors(outcomes, over=actions)
    return nested and matters and is_forest(outer) and is_forest(inner)
