"""A brute-force judge of formulas. It shares no code with the product, only the data types.

A random model gives each node a table of exact probabilities. Every query lists every world.
"""

import random
from fractions import Fraction
from functools import cache
from itertools import combinations, product
from math import prod

from sphinx_docalc.graphs.graph import Graph
from sphinx_docalc.kernel import formula as f


def random_graph(rng, size, *, directed=0.4, bidirected=0.2, latent=0.0):
    nodes = [f"V{index}" for index in range(size)] if size > 6 else list("ABCXYZ"[:size])
    pairs = list(combinations(rng.sample(nodes, size), 2))
    return Graph(
        tuple(nodes),
        tuple(pair for pair in pairs if rng.random() < directed),
        tuple(pair for pair in pairs if rng.random() < bidirected),
        frozenset(node for node in nodes if rng.random() < latent),
    )


class RandomModel:
    """Strictly positive. The nodes in `wide` take three values, and others two unless declared."""

    def __init__(self, graph, seed=0, wide=()):
        rng = random.Random(seed)
        self.domains = {
            node: tuple(graph.levels.get(node) or ((0, 1, 2) if node in wide else (0, 1)))
            for node in graph.nodes
        }
        self.nodes = graph.nodes
        self.causes = dict.fromkeys(graph.bidirected, (0, 1))
        domains = {**self.domains, **self.causes}
        self.parents = {node: [a for a, b in graph.directed if b == node] for node in domains}
        for edge in self.causes:
            for end in edge:
                self.parents[end].append(edge)
        # Whole-number weights with the same total in every row keep the arithmetic quick.
        self.tables = {}
        for node, domain in domains.items():
            self.tables[node] = {}
            for row in product(*(domains[parent] for parent in self.parents[node])):
                cuts = [0, *sorted(rng.sample(range(1, 1009), len(domain) - 1)), 1009]
                self.tables[node][row] = {
                    value: b - a for value, a, b in zip(domain, cuts, cuts[1:], strict=False)
                }
        self.joint = cache(self._joint)
        self.weight = cache(self._weight)

    def _joint(self, actions):
        fixed = dict(actions)
        domains = {n: (fixed[n],) if n in fixed else d for n, d in self.domains.items()} | self.causes
        weights = {}
        for row in product(*domains.values()):
            world = dict(zip(domains, row, strict=True))
            weight = prod(
                self.tables[node][tuple(world[parent] for parent in self.parents[node])][world[node]]
                for node in domains
                if node not in fixed
            )
            seen = row[: len(self.nodes)]
            weights[seen] = weights.get(seen, 0) + weight
        return weights

    def _weight(self, events, actions):
        wanted = [(self.nodes.index(node), value) for node, value in events]
        return sum(w for row, w in self.joint(actions).items() if all(row[i] == v for i, v in wanted))

    def probability(self, outcomes, conditions=(), actions=()):
        """Each argument is a collection of (node, value) pairs."""
        given, done = frozenset(conditions), frozenset(actions)
        return Fraction(self.weight(frozenset(outcomes) | given, done), self.weight(given, done))

    def value(self, formula, env):
        def pair(value):
            return value.variable, value.level if isinstance(value, f.Constant) else env[value]

        def over(symbols, parts):
            return sum(
                prod(self.value(part, env | dict(zip(symbols, row, strict=True))) for part in parts)
                for row in product(*(self.domains[symbol.variable] for symbol in symbols))
            )

        match formula:
            case f.Probability(outcomes, given):
                actions = [pair(v) for each in given if isinstance(each, f.Action) for v in each.values]
                conditions = [pair(each) for each in given if not isinstance(each, f.Action)]
                return self.probability(map(pair, outcomes), conditions, actions)
            case f.Number(number):
                return number
            case f.Magnitude(value):
                return Fraction(pair(value)[1])
            case f.Sum(symbols, body):
                return over(symbols, [body])
            case f.Expectation(body, weight):
                return over([each for each in weight.outcomes if isinstance(each, f.Symbol)], [body, weight])
            case f.Product(factors):
                return prod(self.value(each, env) for each in factors)
            case f.Quotient(numerator, divisor):
                return Fraction(self.value(numerator, env)) / self.value(divisor, env)
            case f.Addition(terms):
                return sum(self.value(each, env) for each in terms)
            case f.Negation(operand):
                return -self.value(operand, env)
            case f.Named(_, meaning):
                return self.value(meaning, env)
        raise TypeError(formula)

    def agrees(self, left, right, samples=None):
        """Whether the sides are equal at every assignment that defines both, or at a sample."""
        symbols = sorted(_symbols(left) | _symbols(right), key=repr)
        domains = [self.domains[symbol.variable] for symbol in symbols]
        rng = random.Random(0)
        if samples is None or prod(map(len, domains)) <= samples:
            rows = product(*domains)
        else:
            rows = ([rng.choice(domain) for domain in domains] for _ in range(samples))
        for row in rows:
            env = dict(zip(symbols, row, strict=True))
            try:
                if self.value(left, env) != self.value(right, env):
                    return False
            except ZeroDivisionError:
                continue
        return True


def _symbols(thing):
    """The free symbols."""
    match thing:
        case f.Symbol():
            return {thing}
        case f.Sum(over, body):
            return _symbols(body) - set(over)
        case f.Expectation(body, weight):
            return _symbols((body, weight)) - set(weight.outcomes)
        case tuple():
            return set().union(*map(_symbols, thing))
    return _symbols(tuple(getattr(thing, name) for name in getattr(type(thing), "__match_args__", ())))
