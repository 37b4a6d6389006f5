"""From terms to shapes and back, and rewriting a formula's terms in place."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

from sphinx_docalc.errors import Budget
from sphinx_docalc.graphs.graph import Graph
from sphinx_docalc.kernel.formula import Action, Event, Formula, Probability, Value, map_parts
from sphinx_docalc.kernel.moves import Rule, RuleUse
from sphinx_docalc.kernel.rules import names, rule_between
from sphinx_docalc.prover.shapes import ALL_RULES, Calculus, Hop, Role, Shape

Values = Mapping[str, Value]
"""The value that each variable has."""


def values_of(*terms: Probability) -> dict[str, Value]:
    """Where the terms disagree, the first one wins."""
    found: dict[str, Value] = {}
    for term in terms:
        for value in term.values:
            found.setdefault(value.variable, value)
    return found


def probability(
    outcomes: Sequence[Value], actions: Sequence[Value], conditions: Iterable[Value]
) -> Probability:
    return Probability(tuple(outcomes), (*([Action(tuple(actions))] if actions else []), *conditions))


def map_terms(formula: Formula, change: Callable[[Probability], Formula]) -> Formula:
    """Terms are met in the order of `kernel.formula.terms`."""
    if isinstance(formula, Probability):
        return change(formula)
    return map_parts(formula, lambda part: map_terms(part, change))


def with_terms(formula: Formula, replacements: Iterable[Formula]) -> Formula:
    remaining = iter(replacements)
    return map_terms(formula, lambda _: next(remaining))


class Rewriter:
    """Applies some of the three rules to terms."""

    def __init__(
        self, graph: Graph, rules: Collection[Rule] = ALL_RULES, budget: Budget | None = None
    ) -> None:
        self.graph = graph
        self.calculus = Calculus(graph, rules, budget)
        self._shapes: dict[Probability, Shape] = {}
        self._uses: dict[tuple[Probability, Probability], tuple[RuleUse, ...] | None] = {}

    def shape(self, term: Probability) -> Shape:
        if (shape := self._shapes.get(term)) is None:
            shape = self._shapes[term] = Shape(*[self.graph.mask(names(part)) for part in term.roles])
        return shape

    def term(self, shape: Shape, values: Values) -> Probability:
        """The variables keep the order of `values`."""
        bits = self.graph.bits
        return probability(*[[v for name, v in values.items() if bits[name] & mask] for mask in shape])

    def smallest(self, term: Probability) -> Probability:
        shape = self.calculus.smallest(self.shape(term))
        return term if shape == self.shape(term) else self.term(shape, values_of(term))

    def hops(self, start: Probability, goal: Probability) -> tuple[Hop, ...] | None:
        one, other = self.shape(start), self.shape(goal)
        if one.outcomes != other.outcomes:
            return None
        old = values_of(start)
        renewed = self.graph.mask(v.variable for v in goal.values if old.get(v.variable, v) != v)
        return None if renewed & one.outcomes else self.calculus.route(one, other, renewed)

    def uses(self, start: Probability, goal: Probability) -> tuple[RuleUse, ...] | None:
        """Rules that turn one term into the other. None are needed if only the order differs."""
        if (start, goal) not in self._uses:
            self._uses[start, goal] = () if start == goal else self._found_uses(start, goal)
        return self._uses[start, goal]

    def _found_uses(self, start: Probability, goal: Probability) -> tuple[RuleUse, ...] | None:
        hops = self.hops(start, goal)
        if not hops:
            return None if hops is None else ()
        values = values_of(goal, start)
        stops = [start]
        for hop in hops[:-1]:
            stops.append(self._after(stops[-1], hop, values))
        found = map(rule_between, stops, [*stops[1:], goal])
        return tuple(use for use in found if use)

    def _after(self, term: Probability, hop: Hop, values: Values) -> Probability:
        """The term after a hop, with everything left where the author put it."""
        nodes = self.graph.names(hop.nodes)

        def in_new_role(moved: tuple[Value, ...]) -> tuple[Event | Action, ...]:
            if not moved or hop.new is Role.ABSENT:
                return ()
            return (Action(moved),) if hop.new is Role.ACTION else moved

        given: list[Event | Action] = []
        for each in term.given:
            if isinstance(each, Action):
                kept = tuple(value for value in each.values if value.variable not in nodes)
                given += [Action(kept)] if kept else []
                given += in_new_role(tuple(value for value in each.values if value not in kept))
            elif isinstance(each, Value) and each.variable in nodes:
                given += in_new_role((each,))
            else:
                given.append(each)
        if hop.old is Role.ABSENT:
            given += in_new_role(tuple(values[node] for node in nodes))
        return Probability(term.outcomes, tuple(given))


def after_rules(term: Probability, uses: Sequence[RuleUse]) -> Probability:
    return uses[-1].after if uses else term
