"""The three rules of the do-calculus (Pearl, 1995, theorem 3)."""

from collections.abc import Iterable
from itertools import permutations

from sphinx_docalc.graphs.graph import Cut, Nodes, Separation
from sphinx_docalc.kernel.formula import Probability, Value
from sphinx_docalc.kernel.moves import Rule, RuleUse


def names(values: Iterable[Value]) -> Nodes:
    return tuple([value.variable for value in values])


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
    if set(before.outcomes) != set(after.outcomes):
        return None
    for one, other in permutations((before.roles, after.roles)):
        actions, conditions = set(other.actions), set(other.conditions)
        if not actions.issubset(one.actions):
            continue
        x = [value for value in one.actions if value in actions]
        w = [value for value in one.conditions if value in conditions]
        lost_actions = [value for value in one.actions if value not in actions]
        lost_conditions = [value for value in one.conditions if value not in conditions]
        new_conditions = conditions.difference(w)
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
