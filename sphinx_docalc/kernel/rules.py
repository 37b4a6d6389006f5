"""The three rules of the do-calculus (Pearl, 1995, theorem 3)."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import permutations
from typing import Any

from sphinx_docalc.graphs.graph import Cut, Graph, Nodes, Separation
from sphinx_docalc.kernel.formula import Probability, Value
from sphinx_docalc.kernel.meaning import roles
from sphinx_docalc.kernel.moves import Rule, RuleUse


def names(values: Iterable[Value]) -> Nodes:
    return tuple(value.variable for value in values)


def rule_condition(rule: Rule, x: Nodes, y: Nodes, z: Nodes, w: Nodes) -> Separation:
    match rule:
        case 1:
            cut = Cut(over=x)
        case 2:
            cut = Cut(over=x, under=z)
        case 3:
            cut = Cut(over=x, over_unless=z, spared_by=w) if w else Cut(over=x + z)
    return Separation(y, z, x + w, cut)


def rule_between(before: Probability, after: Probability) -> RuleUse | None:
    """The rule that has the shape of this change, either way round. Its condition may fail."""
    for one, other in permutations((roles(before), roles(after))):
        actions, conditions = set(other.actions), set(other.conditions)
        x = tuple(value for value in one.actions if value in actions)
        w = tuple(value for value in one.conditions if value in conditions)
        lost_actions = tuple(value for value in one.actions if value not in actions)
        lost_conditions = tuple(value for value in one.conditions if value not in conditions)
        new_conditions = conditions.difference(w)
        if set(one.outcomes) != set(other.outcomes) or len(x) != len(actions):
            continue
        rule: Rule
        if lost_conditions and not lost_actions and not new_conditions:
            rule = 1
        elif lost_actions and not lost_conditions and new_conditions == set(lost_actions):
            rule = 2
        elif lost_actions and not lost_conditions and not new_conditions:
            rule = 3
        else:
            continue
        sets = names(x), names(one.outcomes), names(lost_actions + lost_conditions), names(w)
        return RuleUse(rule, before, after, *sets, rule_condition(rule, *sets))
    return None


@lru_cache(maxsize=1024)
def separated(graph: Graph, separation: Separation) -> bool:
    """Decided by networkx. The prover has a routine of its own, so a rule rests on both."""
    import networkx as nx

    sides = set(separation.left), set(separation.right), set(separation.given)
    # An open path runs through ancestors of the three sets alone, so the rest of the graph is left out.
    nodes = set(graph.ancestors(set[str]().union(*sides), separation.cut))
    directed, bidirected = graph.edges_after(separation.cut)
    dag: nx.DiGraph[Any] = nx.DiGraph()
    dag.add_nodes_from(nodes)
    dag.add_edges_from(edge for edge in directed if edge[1] in nodes)
    # A bidirected edge serves as the name of its own hidden cause.
    dag.add_edges_from((edge, end) for edge in bidirected if nodes.issuperset(edge) for end in edge)
    return bool(nx.is_d_separator(dag, *sides))
