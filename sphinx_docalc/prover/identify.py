"""Find a derivation of P(y | do(x), w) from observed data, or the hedge that rules one out.

This is IDC (Shpitser and Pearl, 2006), arranged so that it writes down its own proof.
"""

from collections.abc import Hashable, Mapping
from functools import cached_property
from itertools import count

from msgspec import Struct

from sphinx_docalc.errors import InvalidInput, WorkLimit
from sphinx_docalc.graphs.graph import Graph, Nodes
from sphinx_docalc.graphs.projection import project
from sphinx_docalc.kernel.formula import Formula, Named, Probability, Value, free_symbols, variables
from sphinx_docalc.kernel.hedge import Hedge, is_hedge
from sphinx_docalc.kernel.meaning import require_meaning
from sphinx_docalc.kernel.moves import Proof
from sphinx_docalc.kernel.proof import Theorem, replay
from sphinx_docalc.kernel.rules import names
from sphinx_docalc.prover.lines import Lines, Pending, Scope, required_uses
from sphinx_docalc.prover.plans import Expansion, Planner, adjustment
from sphinx_docalc.prover.terms import Rewriter, values_of
from sphinx_docalc.prover.tian import fewest, in_order, is_identifiable, small_hedge

# Past this many terms, parts that repeat become lemmas.
TERMS_IN_ONE_CHAIN = 80
MAX_WRITTEN_TERMS = 400
# Leaving variables out only shortens a formula, so in a vast graph it may stop early.
_PRUNING_TRIES = 120


class Identification(Struct, frozen=True):
    """`theorem` is about the query. It may end in the names of `parts`, each of which uses earlier ones.

    `formula` has them written out, and is None if that would be too long.
    """

    parts: Mapping[str, Theorem]
    theorem: Theorem
    formula: Formula | None
    arbitrary: Nodes


def observed_part(graph: Graph) -> Graph:
    return project(graph, (node for node in graph.nodes if node not in graph.latent))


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
        in_reach = {name: value for name, value in values.items() if name in rewriter.graph.bits}

        def start(taken: frozenset[Value] | None) -> Pending:
            return Pending(
                self.query, required_uses(self.rewriter, self.query, first), plan, Scope(in_reach, taken)
            )

        size = plan.size if plan and shared else 1
        whole = (
            self._in_full(rewriter, start(frozenset(values.values()))) if size <= MAX_WRITTEN_TERMS else None
        )
        if whole and size <= max(TERMS_IN_ONE_CHAIN, 3 * sum(len(each.factors) for each in shared)):
            parts, theorem = dict[str, Theorem](), whole
        else:
            parts, theorem = self._in_parts(rewriter, start(None))
        mattering = self.graph.names(self.essence.outcomes | self.essence.given)
        free = names(free_symbols((whole or theorem).proof.end))
        arbitrary = tuple(name for name in free if name not in mattering)
        return Identification(parts, theorem, whole.proof.end if whole else None, arbitrary)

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
        smallest, tries = graph, count()

        def suffices(kept: int) -> bool:
            nonlocal smallest
            if next(tries) >= _PRUNING_TRIES:
                return False
            smaller = project(smallest, graph.names(kept))
            if enough := is_identifiable(smaller, Rewriter(smaller).shape(term)):
                smallest = smaller
            return enough

        fewest(needed, optional, suffices)
        return smallest

    def _in_full(self, rewriter: Rewriter, start: Pending) -> Theorem:
        lines = Lines(rewriter, start)
        lines.write_in_full()
        untidy = lines.proof
        lines.tidy()
        return self._replayed(lines.proof, untidy)

    def _in_parts(self, rewriter: Rewriter, start: Pending) -> tuple[dict[str, Theorem], Theorem]:
        parts: dict[str, Theorem] = {}
        named: dict[Hashable, Named] = {}
        letters = "Q"
        while any(name.upper().startswith(letters) for name in (*self.whole.nodes, *self.whole.sets)):
            letters += "Q"

        def proved(pending: Pending) -> Theorem:
            lines = Lines(rewriter, pending)
            lines.write_with_parts(name_of)
            return self._replayed(lines.proof)

        def name_of(pending: Pending) -> Named:
            term = pending.term
            if (key := tuple(map(frozenset, term.roles))) not in named:
                theorem = proved(Pending(term, [], pending.expansion, Scope(values_of(term), None)))
                named[key] = Named(f"{letters}_{len(parts) + 1}", term)
                parts[named[key].name] = theorem
            return named[key]

        return parts, proved(start)

    def _replayed(self, *proofs: Proof) -> Theorem:
        for proof in proofs:
            if theorem := replay(self.whole, proof):
                return theorem
        raise WorkLimit("the kernel didn't accept the derivation that was found")
