"""Random steps and claims over the whole language, checked from their text and held against the oracles."""

import dataclasses
import random
import re
from collections import Counter
from fractions import Fraction
from itertools import count

from msgspec.structs import replace

from sphinx_docalc.graphs.graph import Graph
from sphinx_docalc.kernel import formula as f
from sphinx_docalc.notation.claims import syntax as c
from sphinx_docalc.notation.printing.graphs import graph_source
from sphinx_docalc.notation.printing.printer import latex, plain
from sphinx_docalc.project.declarations import Block, Kind
from tests.blocks import outcomes
from tests.claims import definitions
from tests.claims.random_claims import random_condition
from tests.oracle import RandomModel, random_graph
from tests.random_steps import random_formula, random_moves, random_term, replace_term, rule_move


class Tally:
    """`wrong` has the pages on which a verdict and an oracle disagree, and `missed` the true but unproved."""

    def __init__(self):
        self.statuses, self.wrong, self.missed, self.true_steps = Counter(), [], [], 0


def run(seed, rounds):
    """A round is one graph, and about 60 steps and claims on it."""
    tally = Tally()
    for number in range(rounds):
        _Round(random.Random(f"{seed}-{number}"), tally).play()
    return tally


def _claim_text(claim):
    def listed(*sets):
        *named, given = ("{" + ", ".join(nodes) + "}" for nodes in sets)
        return f"({', '.join(named)} | {given})"

    match claim:
        case c.Independence():
            text = plain(replace(claim.separation, cut=type(claim.cut)()))
        case c.Ancestry(sources, targets):
            text = "ancestor" + listed(sources, targets, ()).replace(" | {}", "")
        case c.Instrument():
            text = "instrument" + listed(claim.instrument, claim.treatment, claim.outcome, claim.given)
        case c.Meets():
            text = claim.criterion.value + listed(claim.treatment, claim.outcome, claim.through)
    return f"{'not ' * claim.denied}{text} in {plain(claim.cut)}"


def near_miss(rng, formula):
    """The formula with one value or one sum changed."""
    sums = [part for part in f.walk(formula) if isinstance(part, f.Sum)]
    if sums and rng.random() < 0.4:
        old = rng.choice(sums)
        new = rng.choice([old.body, f.Sum((replace(old.over[0], mark="''"),), old.body)])

        def visit(part):
            return new if part is old else f.map_parts(part, visit)

        return visit(formula)
    position, term = rng.choice(list(enumerate(f.terms(formula))))
    old = rng.choice(list(f.own_values(term)))
    new = rng.choice(
        [f.Symbol(old.variable, "'"), f.Symbol(old.variable), f.Constant(old.variable, Fraction(0))]
    )

    def put(values):
        return tuple(
            f.Action(put(each.values)) if isinstance(each, f.Action) else new if each == old else each
            for each in values
        )

    return replace_term(formula, position, f.Probability(put(term.outcomes), put(term.given)))


class _Round:
    def __init__(self, rng, tally):
        self.rng, self.tally = rng, tally
        graph = random_graph(rng, rng.choice([3, 4, 4, 4, 5]), bidirected=0.15, latent=0.1)
        binary = {node: (Fraction(0), Fraction(1)) for node in graph.nodes if rng.random() < 0.15}
        self.graph = dataclasses.replace(graph, levels=binary, sets={"S": graph.nodes[:2]})
        self.model = self._model(self.graph)
        self.blocks, self.judges = [Block(Kind.GRAPH, graph_source(self.graph), "g")], [None]
        self.names = (f"n{number}" for number in count())

    def _model(self, graph):
        return RandomModel(graph, self.rng.random(), wide=self.rng.sample(graph.nodes, 1))

    def play(self):
        kinds = {self.true_step: 14, self.doubtful_step: 5, self.claim: 30, self.lemma: 1, self.assumption: 1}
        kinds |= {self.claim_in_reason: 6, self.relation_in_reason: 3}
        for make, times in kinds.items():
            for _ in range(times):
                make()
        if self.rng.random() < 0.3:
            self.family()
        for block, judge, outcome in zip(self.blocks, self.judges, outcomes(*self.blocks), strict=True):
            if judge:
                kind, agrees, is_true = judge
                self._record(block, kind, outcome.verdicts[-1].status, agrees, is_true)

    def _record(self, block, kind, status, agrees, is_true):
        """`agrees` asks the oracle. `is_true` says that the statement is true by construction."""
        tally = self.tally
        tally.statuses[kind, str(status)] += 1
        tally.true_steps += bool(is_true) and kind not in ("claim", "reason") and status != "invalid"
        about = [
            each for each in self.blocks if each.name and each.name in f"{block.graph} {block.body}".split()
        ]
        page = "\n".join(f"{each.kind} {each.name or ''}: {each.body}" for each in (*about, block))
        if (status in ("verified", "miscited") and not agrees()) or (status == "false" and is_true):
            tally.wrong.append(f"{status}: {page}")
        elif is_true and status in ("unproved", "miscited"):
            tally.missed.append(f"{status}: {page}")

    def add(self, kind, text, agrees, is_true, block=Kind.DERIVATION, graph="g", name=None):
        self.blocks.append(Block(block, text, name, graph=graph))
        self.judges.append((kind, agrees, is_true))

    def setting(self, kind, text):
        self.blocks.append(Block(kind, text, next(self.names)))
        self.judges.append(None)
        return self.blocks[-1].name

    def written(self, left, right, *, sets=False):
        text = self.rng.choice([plain, plain, latex])(f.Equation(left, right))
        # The set stands for its members wherever they are side by side.
        return re.sub(r"\ba, b(?=[,)]| \|| \\mid)", "s", text) if sets else text

    def _start(self):
        rng = self.rng
        return random_formula(rng, self.graph, rng.choice([0, 0, 1, 1, 2]))

    def true_step(self):
        rng, left = self.rng, self._start()
        right, rules = random_moves(rng, self.graph, left, rng.randint(1, 4))
        # Rules that undo each other can't be cited, so only single moves have a reason.
        if rng.random() < 0.25:
            right, rules = random_moves(rng, self.graph, left, 1)
            reason = f" by rule {min(rules)}" if rules and isinstance(left, f.Probability) else ""
        else:
            reason = ""
        text = self.written(left, right, sets=True) + reason
        self.add("step", text, lambda: self.model.agrees(left, right, samples=2), True)

    def doubtful_step(self):
        rng, left = self.rng, self._start()
        slip = rng.random() < 0.5
        right, _ = random_moves(rng, self.graph, left, rng.randint(1, 3), slip=slip)
        right = right if slip else near_miss(rng, right)
        self.add(
            "near miss", self.written(left, right), lambda: self.model.agrees(left, right, samples=16), None
        )

    def claim(self):
        claim = random_condition(self.rng, self.graph.nodes)
        holds = definitions.holds(self.graph, claim)
        self.add("claim", _claim_text(claim), lambda: holds, holds, Kind.CLAIM)

    def _with_reason(self, stated, denied):
        """A step that holds, so that its verdict is that of what its reason states."""
        rng, term = self.rng, random_term(self.rng, self.graph)
        if denied:
            stated = rng.choice(["it is not true that {}", "{} does not hold", "{} is false"]).format(stated)
        layout = rng.choice(["   since {}", "   [because {}]", "   by algebra: {}", "\n    since {}"])
        return self.written(term, term) + layout.format(stated)

    def claim_in_reason(self):
        claim = random_condition(self.rng, self.graph.nodes)
        holds = definitions.holds(self.graph, claim)
        text = self._with_reason(_claim_text(replace(claim, denied=False)), claim.denied)
        self.add("reason", text, lambda: holds, holds)

    def relation_in_reason(self):
        rng, left = self.rng, random_term(self.rng, self.graph)
        is_slip, sign = rng.random() < 0.5, rng.choice(["=", "=", "!="])
        right, _ = random_moves(rng, self.graph, left, rng.randint(1, 2), slip=is_slip)
        denied = sign == "=" and rng.random() < 0.4
        text = self._with_reason(f"{plain(left)} {sign} {plain(right)}", denied)
        if sign == "=" and not denied:
            self.add("reason", text, lambda: self.model.agrees(left, right, samples=8), not is_slip or None)
        else:
            # One random model can't show that no other tells the sides apart, so only true moves are known.
            self.add("reason", text, lambda: is_slip, None)

    def _subgraph(self):
        edges = [edge for edge in self.graph.directed if self.rng.random() < 0.6]
        return dataclasses.replace(self.graph, directed=tuple(edges), bidirected=())

    def _use(self, left, right):
        factor = random_term(self.rng, self.graph)
        return f.Product((left, factor)), f.Product((factor, right))

    def lemma(self):
        """It is proved in a subgraph, so it may or may not hold in the graph that cites it."""
        rng, source = self.rng, self.rng.choice([self.graph, self._subgraph()])
        left = random_term(rng, source)
        right, _ = random_moves(rng, source, left, rng.randint(1, 3))
        home, name = self.setting(Kind.GRAPH, graph_source(source)), next(self.names)
        self.add("step", self.written(left, right), lambda: True, True, graph=home, name=name)
        one, other = self._use(left, right)
        text = f"{self.written(one, other)} by lemma {name}"
        self.add(
            "lemma", text, lambda: self.model.agrees(one, other, samples=8), source is self.graph or None
        )

    def assumption(self):
        """The models of a subgraph meet what that subgraph implies."""
        rng, source = self.rng, self._subgraph()
        left = random_term(rng, source)
        move = rule_move(rng, source, left)
        if move and move[2]:
            one, other = self._use(left, move[1])
            is_true = rng.random() < 0.7 or None
            other = other if is_true else near_miss(rng, other)
            text = f"assume {self.written(left, move[1])}\n{self.written(one, other)} by assumption"
            self.add("assumption", text, lambda: self._model(source).agrees(one, other, samples=8), is_true)

    def family(self):
        """The graph is a member of the family, and has other nodes besides."""
        rng, graph = self.rng, self.graph
        nodes = tuple(node for node in graph.nodes if node not in graph.latent)[:3]
        if len(nodes) < 3:
            return
        drawn = [random_condition(rng, nodes) for _ in range(2)]
        conditions = [replace(each, denied=each.denied == definitions.holds(graph, each)) for each in drawn]
        name = self.setting(
            Kind.FAMILY, "\n".join([f"variables {', '.join(nodes)}", *map(_claim_text, conditions)])
        )
        for _ in range(2):
            left = random_term(rng, Graph(nodes))
            right, _ = random_moves(rng, random_graph_on(rng, nodes), left, rng.randint(1, 2))
            agrees = lambda left=left, right=right: self.model.agrees(left, right, samples=8)  # noqa: E731
            self.add("family", self.written(left, right), agrees, None, graph=name)
            claim = random_condition(rng, nodes)
            holds = definitions.holds(graph, claim)
            self.add("family", _claim_text(claim), lambda holds=holds: holds, None, Kind.CLAIM, name)


def random_graph_on(rng, nodes):
    first, second, third = rng.sample(nodes, 3)
    edges = [(first, second), (second, third), (first, third)]
    return Graph(nodes, tuple(edge for edge in edges if rng.random() < 0.7))
