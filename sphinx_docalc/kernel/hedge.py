"""The hedge: the proof that an effect can't be identified (Shpitser and Pearl, 2006)."""

from dataclasses import dataclass

from sphinx_docalc.graphs.graph import Nodes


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
