"""A judge of models that shares no code with the product.

It reads a model's source with Python's own parser, and lists every value of all the noise.
"""

import ast
import operator
import re
from collections import defaultdict
from fractions import Fraction
from functools import cache, reduce
from graphlib import TopologicalSorter
from itertools import product
from math import prod

from sphinx_docalc.kernel import formula as f
from tests.oracle import RandomModel

OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: Fraction,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.USub: operator.neg,
    ast.Not: operator.not_,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}

# A uniform variable stands at the middle of each tenth, which is exact for thresholds in tenths.
TENTHS = {Fraction(2 * tenth + 1, 20): Fraction(1, 10) for tenth in range(10)}


def interpret(node, world):
    match node:
        case ast.Constant(value):
            return Fraction(str(value)) if isinstance(value, float) else value
        case ast.Name(name):
            return world[name]
        case ast.IfExp(test, body, otherwise):
            return interpret(body if interpret(test, world) else otherwise, world)
        case ast.UnaryOp(op, operand):
            return OPERATORS[type(op)](interpret(operand, world)) + 0
        case ast.BinOp(left, op, right) | ast.Compare(left, [op], [right]):
            return OPERATORS[type(op)](interpret(left, world), interpret(right, world)) + 0
        case ast.BoolOp(op, [_, ast.Constant("xor"), *_] as operands):
            return reduce(operator.xor, (bool(interpret(each, world)) for each in operands[::2])) + 0
        case ast.BoolOp(op, operands):
            return (all if isinstance(op, ast.And) else any)(interpret(each, world) for each in operands) + 0
    raise TypeError(ast.dump(node))


class ListedModel(RandomModel):
    """Formulas are evaluated as in `RandomModel`, on the probabilities of this source."""

    def __init__(self, source):
        self.lines, self.latent = {}, set()
        for line in source.splitlines():
            if line.startswith("latent "):
                self.latent |= set(line.removeprefix("latent ").split(", "))
                continue
            name, kind, body = re.fullmatch(r"(\w+) (:=|~ \w+) ?(.*)", line).groups()
            body = "{" + body[1:-1] + "}" if kind == "~ Categorical" else body
            self.lines[name] = kind, ast.parse(body.replace(" xor ", " or 'xor' or "), mode="eval").body
        self.parents = {
            name: sorted({node.id for node in ast.walk(tree) if isinstance(node, ast.Name)})
            for name, (_, tree) in self.lines.items()
        }
        self.nodes = tuple(TopologicalSorter(self.parents).static_order())
        self.domains = {}
        for name in self.nodes:
            rows = product(*(self.domains[parent] for parent in self.parents[name]))
            chances = (self.chances(name, dict(zip(self.parents[name], row, strict=True))) for row in rows)
            self.domains[name] = sorted({value for each in chances for value in each})
        self.joint, self.weight = cache(self._joint), cache(self._weight)

    def chances(self, name, world):
        kind, tree = self.lines[name]
        if kind == ":=":
            return {interpret(tree, world): 1}
        if kind == "~ Bernoulli":
            return {0: 1 - interpret(tree, world), 1: interpret(tree, world)}
        if kind == "~ Uniform":
            return TENTHS
        return {interpret(k, {}): interpret(v, world) for k, v in zip(tree.keys, tree.values, strict=True)}

    def _joint(self, actions):
        fixed, worlds = dict(actions), [({}, Fraction(1))]
        for name in self.nodes:
            worlds = [
                (world | {name: value}, weight * chance)
                for world, weight in worlds
                for value, chance in (
                    {fixed[name]: 1} if name in fixed else self.chances(name, world)
                ).items()
                if chance
            ]
        return {tuple(world.values()): weight for world, weight in worlds}

    def observed(self):
        """The distribution of the variables that aren't latent, in alphabetical order."""
        places = [self.nodes.index(name) for name in sorted(set(self.nodes) - self.latent)]
        found = defaultdict(Fraction)
        for row, weight in self.joint(frozenset()).items():
            found[tuple(row[at] for at in places)] += weight
        return dict(found)

    def is_positive(self):
        return len(self.observed()) == prod(len(self.domains[n]) for n in self.nodes if n not in self.latent)

    def across_worlds(self, events):
        """The probability of counterfactual events, where only variables without parents are drawn."""
        noise = {n: self.chances(n, {}) for n in self.nodes if self.lines[n][0] != ":="}

        def happens(event, drawn):
            event = event if isinstance(event, f.Counterfactual) else f.Counterfactual(event, ())
            world = drawn | {each.variable: each.level for each in event.world}
            for name in self.nodes:
                if name not in world:
                    world[name] = interpret(self.lines[name][1], world)
            return world[event.value.variable] == event.value.level

        draws = (dict(zip(noise, row, strict=True)) for row in product(*noise.values()))
        return sum(
            prod(noise[name][value] for name, value in drawn.items())
            for drawn in draws
            if all(happens(event, drawn) for event in events)
        )

    def fits(self, graph):
        """Whether it is a model of the graph, where each new latent stands for a bidirected edge."""
        new = set(self.nodes) - set(graph.nodes)
        edges = {(parent, name) for name in self.nodes for parent in self.parents[name]}
        joined = {frozenset(edge) for edge in graph.bidirected}
        return (
            set(self.nodes) - self.latent == set(graph.nodes) - graph.latent
            and all(edge in graph.directed for edge in edges if edge[0] not in new)
            and all(any({b for a, b in edges if a == name} <= ends for ends in joined) for name in new)
            and all(set(self.domains[n]) == set(graph.levels[n]) for n in graph.levels if n in self.domains)
        )
