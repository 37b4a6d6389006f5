"""Writing a plan down as the lines of a proof, one rule a line, on all terms at once."""

from collections import Counter
from collections.abc import Callable

from msgspec import Struct

from sphinx_docalc.errors import WorkLimit
from sphinx_docalc.kernel.equality import equal_by_algebra
from sphinx_docalc.kernel.formula import Formula, Probability, Quotient, Symbol, Value, terms, walk
from sphinx_docalc.kernel.moves import Algebra, Link, Proof, RuleUse
from sphinx_docalc.kernel.substitution import fresh_symbol
from sphinx_docalc.prover.monomials import product, ratio, summed
from sphinx_docalc.prover.plans import Chained, Expansion
from sphinx_docalc.prover.terms import Rewriter, with_terms
from sphinx_docalc.prover.tidying import tidied


class Scope(Struct, frozen=True):
    """The value of each variable at some place in a formula, and the symbols in reach there.

    Without `taken`, an inner symbol may hide an outer one, so that like parts are written alike.
    """

    values: dict[str, Value]
    taken: frozenset[Value] | None

    def symbols_for(self, variables: list[str]) -> list[Symbol]:
        return [fresh_symbol(variable, self.taken or ()) for variable in variables]

    def extended(self, variables: list[str]) -> "Scope":
        new = self.symbols_for(variables)
        taken = None if self.taken is None else self.taken.union(new)
        return Scope(self.values | dict(zip(variables, new, strict=True)), taken)


class Pending(Struct):
    """A term of the current line, with the rules and the expansion still to come."""

    term: Probability
    uses: list[RuleUse]
    expansion: Expansion | None
    scope: Scope


class Lines:
    def __init__(self, rewriter: Rewriter, start: Pending) -> None:
        self._rewriter = rewriter
        self._start = start.term
        self._pending = [start]
        self._links: list[Link] = []

    @property
    def proof(self) -> Proof:
        return Proof(self._start, tuple(self._links) or (Link(self._start, Algebra()),))

    def write_in_full(self) -> None:
        self._apply_rules()
        while any(each.expansion for each in self._pending):
            self._expand()
            self._apply_rules()

    def write_with_parts(self, name: Callable[[Pending], Formula]) -> None:
        """Expand the first term only, and put a name for each term that still has an action."""
        self._apply_rules()
        self._expand()
        self._apply_rules()
        self._rewrite([name(each) if each.expansion else each.term for each in self._pending])

    def _rewrite(self, formulas: list[Formula]) -> None:
        if (line := with_terms(self.proof.end, formulas)) != self.proof.end:
            self._links.append(Link(line, Algebra()))

    def tidy(self) -> None:
        """Merging terms can make a condition needless, and dropping one can allow a merge."""
        scope = self._pending[0].scope
        while (formula := tidied(self.proof.end)) != self.proof.end:
            self._links.append(Link(formula, Algebra()))
            routes = ((t, self._rewriter.uses(t, self._rewriter.smallest(t))) for t in terms(formula))
            self._pending = [Pending(term, [*(uses or ())], None, scope) for term, uses in routes]
            self._apply_rules()

    def _apply_rules(self) -> None:
        while next_rules := Counter(each.uses[0].rule for each in self._pending if each.uses):
            rule = max(next_rules, key=lambda each: (next_rules[each], each))
            uses = []
            for each in self._pending:
                while each.uses and each.uses[0].rule == rule:
                    uses.append(each.uses.pop(0))
                    each.term = uses[-1].after
            line = with_terms(self.proof.end, (each.term for each in self._pending))
            # Where the changed terms cancel, the step needs no rule, and so may not cite one.
            cancels = any(isinstance(part, Quotient) for part in walk(line))
            cancels = cancels and equal_by_algebra(self._rewriter.graph, self.proof.end, line)
            self._links.append(Link(line, Algebra() if cancels else tuple(dict.fromkeys(uses))))

    def _expand(self) -> None:
        before, self._pending = self._pending, []
        formulas: list[Formula] = []
        for each in before:
            if each.expansion is None:
                formulas.append(each.term)
                self._pending.append(each)
            else:
                # A rule may bring in an action whose value doesn't matter. No sum may hide it.
                free = self._rewriter.graph.names(each.expansion.free)
                scope = each.scope.extended([name for name in free if name not in each.scope.values])
                upper, lower = (
                    self._chained(part, scope) for part in (each.expansion.upper, each.expansion.lower)
                )
                formulas.append(ratio([upper], [lower] if each.expansion.lower.factors else []))
        self._rewrite(formulas)

    def _chained(self, chained: Chained, outer: Scope) -> Formula:
        rewriter, graph = self._rewriter, self._rewriter.graph
        bound = [name for name in graph.order if graph.bits[name] & chained.over]
        scope = outer.extended(bound)
        factors = []
        for factor in chained.factors:
            source, target = (rewriter.term(shape, scope.values) for shape in (factor.source, factor.target))
            factors.append(source)
            self._pending.append(
                Pending(source, required_uses(rewriter, source, target), factor.expansion, scope)
            )
        return summed(outer.symbols_for(bound), product(factors))


def required_uses(rewriter: Rewriter, source: Probability, target: Probability) -> list[RuleUse]:
    uses = rewriter.uses(source, target)
    if uses is None:
        raise WorkLimit("the rules between two terms of the derivation were not found")
    return list(uses)
