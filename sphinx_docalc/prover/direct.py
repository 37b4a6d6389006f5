"""The common step: rules turn some terms on the left into terms on the right."""

from collections import Counter
from functools import cache, partial

from sphinx_docalc.kernel.formula import Equation, Probability, Symbol, free_symbols, own_values, terms
from sphinx_docalc.kernel.moves import Algebra, Link, Proof, RuleUse
from sphinx_docalc.kernel.rules import rule_between
from sphinx_docalc.kernel.substitution import substitute
from sphinx_docalc.prover.terms import Rewriter, after_rules, values_of, with_terms


def direct_proof(rewriter: Rewriter, equation: Equation) -> Proof | None:
    routes = [(term, rewriter.uses(term, partner) or ()) for term, partner in _partners(rewriter, equation)]
    uses = tuple(dict.fromkeys(use for _, route in routes for use in route))
    if not uses:
        return None
    rewritten = with_terms(equation.left, (after_rules(term, route) for term, route in routes))
    rest = () if rewritten == equation.right else (Link(equation.right, Algebra()),)
    return Proof(equation.left, (Link(rewritten, uses), *rest))


def apparent_rules(rewriter: Rewriter, equation: Equation) -> list[RuleUse]:
    """The rules that the step looks like, whether or not their conditions hold."""
    found = (rule_between(term, partner) for term, partner in _partners(rewriter, equation))
    return list(dict.fromkeys(use for use in found if use))


def _partners(rewriter: Rewriter, equation: Equation) -> list[tuple[Probability, Probability]]:
    """Each term on the left, with the term on the right that it has most likely become."""
    left, right = terms(equation.left), terms(equation.right)
    free = cache(lambda: set(free_symbols(equation.left, equation.right)))

    def renamed(term: Probability, partner: Probability) -> Probability:
        """The sides may name their bound symbols differently."""
        if term == partner:
            return partner
        ours = values_of(term)
        mapping = {
            theirs: ours[theirs.variable]
            for theirs in own_values(partner)
            if ours.get(theirs.variable, theirs) != theirs
            and isinstance(theirs, Symbol)
            and theirs not in free()
        }
        result = substitute(partner, {old: new for old, new in mapping.items() if isinstance(new, Symbol)})
        return result if isinstance(result, Probability) else partner

    def outcomes(term: Probability) -> int:
        return rewriter.shape(term).outcomes

    if [*map(outcomes, left)] == [*map(outcomes, right)]:
        pairs = [(term, renamed(term, partner)) for term, partner in zip(left, right, strict=True)]
        unique = len({*map(outcomes, left)}) == len(left)
        if unique or all(rewriter.hops(*pair) is not None for pair in pairs):
            return pairs

    shared, unused = Counter(left) & Counter(right), Counter(right) - Counter(left)

    def distance(term: Probability, partner: Probability) -> int:
        partner = renamed(term, partner)
        hops = rewriter.hops(term, partner)
        return 100 + len({*own_values(term)} ^ {*own_values(partner)}) if hops is None else len(hops)

    pairs = []
    for term in left:
        partner = term
        if shared[term] > 0:
            shared[term] -= 1
        elif options := [each for each in +unused if outcomes(each) == outcomes(term)]:
            partner = min(options, key=partial(distance, term))
            unused[partner] -= 1
        pairs.append((term, renamed(term, partner)))
    return pairs
