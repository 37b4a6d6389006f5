"""Moves by the three rules that make a formula smaller, or more like the other side.

Two terms fold into one if the rules can bring them to a common context. Since that only shrinks a
formula, the search never has to guess what an author conditioned on.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations, permutations, product

from sphinx_docalc.graphs.masks import indices
from sphinx_docalc.kernel.formula import Formula, Probability, terms
from sphinx_docalc.prover.edits import Edit
from sphinx_docalc.prover.monomials import Monomial
from sphinx_docalc.prover.shapes import Shape
from sphinx_docalc.prover.terms import Rewriter, after_rules, map_terms, values_of

# Under a part of the rules, the cheapest way to fold two terms isn't always the one that leads on.
_WAYS_TO_FOLD = 2


class Folder:
    def __init__(self, rewriter: Rewriter, other_side: Formula) -> None:
        self._rewriter = rewriter
        self._goals = list(dict.fromkeys(terms(other_side)))

    def edits(self, monomial: Monomial) -> Iterator[Edit]:
        factors = [*monomial.upper, *monomial.lower]
        found = {at: factor for at, factor in enumerate(factors) if isinstance(factor, Probability)}
        for at, term in found.items():
            outcomes = self._rewriter.shape(term).outcomes
            alike = (goal for goal in self._goals if self._rewriter.shape(goal).outcomes == outcomes)
            for goal in (self._rewriter.smallest(term), *alike):
                if edit := self._edit(monomial, {at: term}, {at: goal}):
                    yield edit
            yield from self._splits(monomial, at, term)
        for first, second in permutations(found, 2):
            level = (first < len(monomial.upper)) == (second < len(monomial.upper))
            pair = found[first], found[second]
            for one, other, folded in self._folds(*pair, level=level):
                changed = {first: one, second: other}
                if edit := self._edit(monomial, found, changed, {first: folded, second: ()}):
                    yield edit

    def shrink_all(self, formula: Formula) -> Iterator[Edit]:
        """Every term at once, first without and then with those that the other side has too."""
        rewriter = self._rewriter
        for kept in (self._goals, []):
            routes = {
                t: rewriter.uses(t, rewriter.smallest(t)) or () for t in terms(formula) if t not in kept
            }
            if sum(map(bool, routes.values())) > 1:
                ends = {term: after_rules(term, uses) for term, uses in routes.items()}
                rewritten = _replaced(formula, ends)
                yield Edit(formula, sum(routes.values(), ()), rewritten, rewritten)

    def _edit(
        self,
        monomial: Monomial,
        old: Mapping[int, Probability],
        new: Mapping[int, Probability],
        folded: Mapping[int, Sequence[Formula]] | None = None,
    ) -> Edit | None:
        routes = {at: self._rewriter.uses(old[at], goal) for at, goal in new.items()}
        uses = tuple(use for route in routes.values() for use in route or ())
        if None in routes.values() or not (uses or folded):
            return None
        rewritten = _put(monomial, {at: [after_rules(old[at], route or ())] for at, route in routes.items()})
        result = _put(monomial, folded) if folded else rewritten
        return Edit(monomial.formula, uses, rewritten.formula, result.formula)

    def _splits(self, monomial: Monomial, at: int, term: Probability) -> Iterator[Edit]:
        """A rule may apply to a part of a joint term only."""
        rewriter = self._rewriter
        outcomes, actions, conditions = rewriter.shape(term)
        if outcomes.bit_count() < 2:
            return
        singles = [1 << index for index in indices(outcomes)]
        wanted = (rewriter.shape(goal).outcomes & outcomes for goal in self._goals)
        choices = dict.fromkeys(each for part in (*wanted, *singles) for each in (part, outcomes ^ part))
        for part in (each for each in choices if each not in (0, outcomes)):
            shapes = Shape(outcomes ^ part, actions, conditions | part), Shape(part, actions, conditions)
            halves = [rewriter.term(shape, values_of(term)) for shape in shapes]
            routes = [rewriter.uses(half, rewriter.smallest(half)) or () for half in halves]
            for chosen in dict.fromkeys([(routes[0], ()), ((), routes[1]), (routes[0], routes[1])]):
                if uses := chosen[0] + chosen[1]:
                    rewritten = _put(monomial, {at: [*map(after_rules, halves, chosen)]}).formula
                    yield Edit(_put(monomial, {at: halves}).formula, uses, rewritten, rewritten)

    def _folds(
        self, first: Probability, second: Probability, *, level: bool
    ) -> Iterator[tuple[Probability, Probability, list[Probability]]]:
        """What the two terms must become to fold, and what they then fold into."""
        rewriter = self._rewriter
        one, other = rewriter.shape(first), rewriter.shape(second)
        patterns = list(_product_patterns(one, other) if level else _quotient_patterns(one, other))
        contexts = self._contexts(one, other) if patterns else []
        ways = []
        for (actions, conditions), pattern in product(contexts, patterns):
            shapes = [Shape(outcomes, actions, conditions | given) for outcomes, given in pattern]
            to_first = rewriter.calculus.route(one, shapes[0])
            if to_first is not None and (to_second := rewriter.calculus.route(other, shapes[1])) is not None:
                ways.append((len(to_first) + len(to_second), shapes))
                # Nothing beats a fold that needs no rule.
                if not ways[-1][0]:
                    break
        ways.sort(key=lambda way: way[0])
        for _, shapes in ways[: 1 if ways and not ways[0][0] else _WAYS_TO_FOLD]:
            options = [values_of(*order, *self._goals) for order in ((first, second), (second, first))]
            for values in options[:1] if options[0] == options[1] else options:
                found = [rewriter.term(shape, values) for shape in shapes]
                yield found[0], found[1], [term for term in found[2:] if term.outcomes]

    def _contexts(self, one: Shape, other: Shape) -> list[tuple[int, int]]:
        """Likely actions and conditions for two terms to share, besides their own outcomes."""
        essence = self._rewriter.calculus.essence
        own = [one, other, essence(one), essence(other)]
        found = [(shape.actions, shape.conditions) for shape in own]
        for a, b in combinations(own, 2):
            actions, conditions = a.actions | b.actions, a.conditions | b.conditions
            found += [(actions, conditions & ~actions), (actions & ~conditions, conditions)]
        for wanted in dict.fromkeys(self._rewriter.shape(goal).actions for goal in self._goals):
            found += [(actions | wanted, conditions & ~wanted) for actions, conditions in found[:6]]
        outside = ~(one.outcomes | other.outcomes)
        return list(dict.fromkeys((actions & outside, conditions & outside) for actions, conditions in found))


# In a common context: the outcomes and the conditions of two terms, then of what they fold into.
Pattern = tuple[tuple[int, int], ...]


def _product_patterns(one: Shape, other: Shape) -> Iterator[Pattern]:
    """P(a | b) P(b) = P(a, b)."""
    a, b = one.outcomes, other.outcomes
    if not a & b:
        yield (a, b), (b, 0), (a | b, 0)


def _quotient_patterns(one: Shape, other: Shape) -> Iterator[Pattern]:
    """P(a, b, c) / P(b | c) = P(a | b, c) P(c), where a and c may be empty."""
    whole, b = one.outcomes, other.outcomes
    if not b & ~whole:
        for c in dict.fromkeys((whole & other.given, 0, whole ^ b)):
            yield (whole, 0), (b, c), (whole ^ b ^ c, b | c), (c, 0)


def _put(monomial: Monomial, changes: Mapping[int, Iterable[Formula]]) -> Monomial:
    """Factors are numbered through `upper` and on through `lower`."""

    def changed(factors: tuple[Formula, ...], start: int) -> tuple[Formula, ...]:
        return tuple(new for at, old in enumerate(factors, start) for new in changes.get(at, [old]))

    return Monomial(monomial.over, changed(monomial.upper, 0), changed(monomial.lower, len(monomial.upper)))


def _replaced(formula: Formula, ends: Mapping[Probability, Probability]) -> Formula:
    return map_terms(formula, lambda term: ends.get(term, term))
