"""Whether a separation that a reason states is the condition of the rule that it cites."""

from collections.abc import Collection, Sequence

from sphinx_docalc.graphs.graph import Graph, Nodes, Separation
from sphinx_docalc.kernel.moves import Rule, RuleUse
from sphinx_docalc.kernel.rules import rule_condition


def is_condition(graph: Graph, stated: Separation, uses: Sequence[RuleUse], rules: Collection[Rule]) -> bool:
    if any(_says_the_same(graph, stated, use.condition, use.x) for use in uses):
        return True
    # Where a term changes in several hops, the author may have taken them in another order.
    for y, z in ((stated.left, stated.right), (stated.right, stated.left)):
        hops = [use for use in uses if set(use.y) == set(y)]
        changed = {node for use in hops for node in use.z}
        if len(hops) < 2 or not changed.issuperset(z):
            continue
        x = tuple(
            dict.fromkeys(
                n
                for n in (*hops[0].x, *stated.cut.over)
                if n not in z and (n in stated.cut.over or n not in changed)
            )
        )
        w = tuple(node for node in stated.given if node not in x)
        same_context = {*x, *w} - changed == {*hops[0].x, *hops[0].w} - changed
        if same_context and any(
            _says_the_same(graph, stated, rule_condition(rule, x, y, z, w), x) for rule in rules
        ):
            return True
    return False


def _says_the_same(graph: Graph, stated: Separation, condition: Separation, actions: Nodes) -> bool:
    """The sides may be swapped, actions left out of what is given, and the graph named in any way."""

    def sides(separation: Separation) -> set[frozenset[str]]:
        return {frozenset(separation.left), frozenset(separation.right)}

    return (
        sides(stated) == sides(condition)
        and {*stated.given, *actions} == set(condition.given)
        and graph.edges_after(stated.cut) == graph.edges_after(condition.cut)
    )
