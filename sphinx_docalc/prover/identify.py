"""Find a derivation of P(y | do(x), w) from observed data, or the hedge that rules one out.

This is IDC (Shpitser and Pearl, 2006), arranged so that it writes down its own proof.
"""

from dataclasses import dataclass
from functools import cached_property

from sphinx_docalc.errors import InvalidInput, WorkLimit
from sphinx_docalc.graphs.graph import Graph, Nodes
from sphinx_docalc.graphs.projection import project
from sphinx_docalc.kernel.formula import Formula, Probability, Symbol, free_symbols, variables
from sphinx_docalc.kernel.hedge import Hedge, is_hedge
from sphinx_docalc.kernel.meaning import require_meaning
from sphinx_docalc.kernel.proof import Theorem, replay
from sphinx_docalc.kernel.rules import names
from sphinx_docalc.prover.lines import Lines, Pending, Scope, required_uses
from sphinx_docalc.prover.plans import Expansion, Planner, adjustment
from sphinx_docalc.prover.terms import Rewriter, values_of
from sphinx_docalc.prover.tian import fewest, in_order, is_identifiable, small_hedge

# Past this many terms, parts that repeat become lemmas.
TERMS_IN_ONE_CHAIN = 80
MAX_WRITTEN_TERMS = 400


@dataclass(frozen=True)
class Identification:
    """The last theorem is about the query, and the others give the terms in it that have actions."""

    theorems: tuple[Theorem, ...]
    formula: Formula | None
    arbitrary: Nodes


def observed_part(graph: Graph) -> Graph:
    return project(graph, (node for node in graph.nodes if node not in graph.latent))


def find_hedge(graph: Graph, query: Probability) -> Hedge | None:
    return _Problem(graph, query).hedge


def identify(graph: Graph, query: Probability) -> Identification | Hedge:
    problem = _Problem(graph, query)
    return problem.hedge or problem.identification()


class _Problem:
    def __init__(self, graph: Graph, query: Probability) -> None:
        require_meaning(graph, query)
        if hidden := [name for name in variables(query) if name in graph.latent]:
            raise InvalidInput(
                f"{hidden[0]} is latent, so observed data say nothing about a query that has it"
            )
        self.whole, self.query = graph, query
        self.graph = project(graph, set(graph.ancestors(variables(query))) - graph.latent)
        self.rewriter = Rewriter(self.graph)
        self.essence = self.rewriter.calculus.essence(self.rewriter.shape(query))

    @cached_property
    def hedge(self) -> Hedge | None:
        if is_identifiable(self.graph, self.essence):
            return None
        # The theorem behind a hedge speaks of the query with nothing dropped.
        y, x, w = self.rewriter.shape(self.query)
        stuck = self.essence.conditions
        hedge = small_hedge(self.graph, self.essence._replace(outcomes=y, actions=x | w & ~stuck))
        if not is_hedge(self.whole, self.query, hedge):
            raise WorkLimit("the kernel didn't accept the hedge that was found")
        return hedge

    def identification(self) -> Identification:
        rewriter, first, plan, shared = self._plan(self.rewriter.smallest(self.query))
        values = values_of(self.query)
        scope = Scope(
            {n: v for n, v in values.items() if n in rewriter.graph.bits}, frozenset(values.values())
        )

        def from_query(*, in_full: bool) -> Theorem:
            uses = required_uses(self.rewriter, self.query, first)
            return self._proved(Lines(rewriter, Pending(self.query, uses, plan, scope)), in_full=in_full)

        size = plan.size if plan else 1
        distinct = sum(len(each.factors) for each in shared)
        whole = from_query(in_full=True) if size <= MAX_WRITTEN_TERMS or not shared else None
        if whole and (size <= max(TERMS_IN_ONE_CHAIN, 3 * distinct) or not shared):
            theorems = [whole]
        else:
            theorems = [*(self._lemma(rewriter, each) for each in shared), from_query(in_full=False)]
        mattering = self.graph.names(self.essence.outcomes | self.essence.given)
        free = names(free_symbols((whole or theorems[-1]).proof.end))
        arbitrary = tuple(name for name in free if name not in mattering)
        return Identification(tuple(theorems), whole.proof.end if whole else None, arbitrary)

    def _plan(self, smallest: Probability) -> tuple[Rewriter, Probability, Expansion | None, list[Expansion]]:
        """The graph to work in, the term to start from, its expansion, and that one's parts."""
        if not smallest.actions:
            return self.rewriter, smallest, None, []
        essence = self.rewriter.term(self.essence, values_of(self.query))
        for term in dict.fromkeys((smallest, essence)):
            if plan := adjustment(self.graph, self.rewriter.shape(term)):
                return self.rewriter, term, plan, []
        rewriter = Rewriter(self._pruned(essence))
        planner = Planner(rewriter.graph)
        plan = planner.plan(rewriter.shape(essence))
        return rewriter, essence, plan, list(planner.expansions.values())

    def _pruned(self, term: Probability) -> Graph:
        """The graph on as few variables as still identify the term. Mediators are the last to go."""
        graph, masks = self.graph, self.graph.masks
        needed = self.essence.outcomes | self.essence.given
        mediators = masks.descendants(self.essence.actions) & masks.ancestors(self.essence.outcomes)
        optional = sorted(
            (node for node, _ in in_order(graph, ~needed)), key=lambda node: bool(node & mediators)
        )
        smallest = graph

        def suffices(kept: int) -> bool:
            nonlocal smallest
            smaller = project(smallest, graph.names(kept))
            if enough := is_identifiable(smaller, Rewriter(smaller).shape(term)):
                smallest = smaller
            return enough

        fewest(needed, optional, suffices)
        return smallest

    def _lemma(self, rewriter: Rewriter, expansion: Expansion) -> Theorem:
        generic = {name: Symbol(name) for name in rewriter.graph.names(expansion.free)}
        scope = Scope(dict(generic), frozenset(generic.values()))
        start = Pending(rewriter.term(expansion.term, generic), [], expansion, scope)
        return self._proved(Lines(rewriter, start), in_full=False)

    def _proved(self, lines: Lines, *, in_full: bool) -> Theorem:
        lines.write(in_full=in_full)
        untidy = lines.proof
        if in_full:
            lines.tidy()
        if theorem := replay(self.whole, lines.proof) or replay(self.whole, untidy):
            return theorem
        raise WorkLimit("the kernel didn't accept the derivation that was found")
