"""Moves that put one side of a known equation for the other: lemmas, assumptions and criteria."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice, product

from msgspec import Struct

from sphinx_docalc.graphs.graph import Graph
from sphinx_docalc.kernel.equality import equal_by_algebra
from sphinx_docalc.kernel.formula import (
    Addition,
    Equation,
    Formula,
    Magnitude,
    Named,
    Negation,
    Number,
    Probability,
    Symbol,
    Value,
    free_symbols,
    own_values,
    values,
    walk,
)
from sphinx_docalc.kernel.moves import AssumptionUse, Rewrite
from sphinx_docalc.kernel.proof import equation_of
from sphinx_docalc.kernel.substitution import substitute
from sphinx_docalc.prover.edits import Edit
from sphinx_docalc.prover.monomials import Monomial, flatten
from sphinx_docalc.prover.terms import Rewriter

Substitution = tuple[tuple[Symbol, Value], ...]
Binding = dict[Symbol, Value]

# How many ways to match one side of a fact, or to fill in its other symbols, are tried.
_MAX_INSTANCES = 16


class Fact(Struct, frozen=True):
    """`use` is asked only once a side matches, and gives None if the fact doesn't hold after all."""

    equation: Equation
    use: Callable[[Substitution], Rewrite | None]
    # Whether a side such as `a - b` may be solved for its first term.
    solvable: bool = False


def assumed(equation: Equation) -> Fact:
    return Fact(equation, lambda substitution: AssumptionUse(equation, substitution), solvable=True)


class FactUser:
    def __init__(self, rewriter: Rewriter, facts: Sequence[Fact], step: Equation) -> None:
        self._rewriter = rewriter
        self._facts = facts
        self._step_values = values(step.left, step.right)
        self._patterns = [
            (fact, backwards, pattern[0], others)
            for fact in facts
            for backwards, side in enumerate((fact.equation.left, fact.equation.right))
            for first, *others in [_added(side) if fact.solvable else (side,)]
            if len(pattern := flatten(first, _symbols(fact))) == 1 and values(pattern[0].formula)
        ]

    def edits(self, monomial: Monomial) -> Iterator[Edit]:
        """Where some of the monomial's factors, with their sums, are a side of a fact."""
        for fact, backwards, pattern, others in self._patterns:
            for binding, rest in islice(self._matches(pattern, monomial, {}), _MAX_INSTANCES):
                inner = {binding.get(symbol) for symbol in pattern.over}
                known = {symbol: binding[symbol] for symbol in _symbols(fact) if symbol in binding}
                outside = {*known.values(), *free_symbols(*rest.upper, *rest.lower)}
                if len(inner.intersection(monomial.over)) < len(pattern.over) or inner & outside:
                    continue
                over = tuple(symbol for symbol in monomial.over if symbol not in inner)
                for substitution in self._completed(fact, known, over):
                    if rewrite := fact.use(substitution):
                        moved = [Negation(substitute(each, dict(substitution))) for each in others]
                        sides = (Addition((s, *moved)) if moved else s for s in _sides(rewrite, backwards))
                        old, new = (Monomial(over, (side, *rest.upper), rest.lower).formula for side in sides)
                        yield Edit(old, (rewrite,), new, new)

    def whole_edits(self, graph: Graph, formula: Formula) -> Iterator[Edit]:
        """Where the whole formula is a side of a fact, however it is arranged."""
        present = {value.variable for value in values(formula)}
        for fact in self._facts:
            for backwards, side in enumerate((fact.equation.left, fact.equation.right)):
                if not present.issuperset(symbol.variable for symbol in free_symbols(side)):
                    continue
                for substitution in self._completed(fact, {}, ()):
                    matches = equal_by_algebra(graph, formula, substitute(side, dict(substitution)))
                    if matches and (rewrite := fact.use(substitution)):
                        old, new = _sides(rewrite, backwards)
                        yield Edit(old, (rewrite,), new, new)

    def _completed(self, fact: Fact, known: Binding, nearby: Sequence[Value]) -> Iterator[Substitution]:
        """Symbols that the match left open take the values that the step has for their variables."""
        symbols = _symbols(fact)
        available = dict.fromkeys([*nearby, *self._step_values])
        options = [
            [known[symbol]]
            if symbol in known
            else [v for v in available if v.variable == symbol.variable] or [symbol]
            for symbol in symbols
        ]
        for chosen in islice(product(*options), _MAX_INSTANCES):
            yield tuple(
                (symbol, value) for symbol, value in zip(symbols, chosen, strict=True) if symbol != value
            )

    def _matches(
        self, pattern: Monomial, target: Monomial, binding: Binding
    ) -> Iterator[tuple[Binding, Monomial]]:
        """Ways to find the pattern's factors among the target's, each with the factors left over."""
        if not pattern.upper and not pattern.lower:
            yield binding, target
            return
        above = bool(pattern.upper)
        wanted, *more = pattern.upper or pattern.lower
        remaining = Monomial((), tuple(more), pattern.lower) if above else Monomial((), (), tuple(more))
        factors = target.upper if above else target.lower
        for at, factor in enumerate(factors):
            if (
                factor not in factors[:at]
                and (extended := self._unified(wanted, factor, binding)) is not None
            ):
                others = factors[:at] + factors[at + 1 :]
                rest = Monomial((), others, target.lower) if above else Monomial((), target.upper, others)
                yield from self._matches(remaining, rest, extended)

    def _unified(self, pattern: Formula, target: Formula, binding: Binding) -> Binding | None:
        ours, theirs = self._leaves(pattern), self._leaves(target)
        if [kind for kind, _ in ours] != [kind for kind, _ in theirs]:
            return None
        binding = dict(binding)
        for (_, old), (_, new) in zip(ours, theirs, strict=True):
            for general, value in zip(old, new, strict=True):
                if value != (binding.setdefault(general, value) if isinstance(general, Symbol) else general):
                    return None
        return binding

    def _leaves(self, factor: Formula) -> list[tuple[str, list[Value]]]:
        """Each term, number and magnitude: what kind it is, and its values in a standard order."""
        found = []
        for part in walk(factor):
            held = sorted(own_values(part), key=lambda value: value.variable)
            if isinstance(part, Probability):
                found.append((str(tuple(self._rewriter.shape(part))), held))
            elif isinstance(part, Number | Magnitude):
                found.append((part.value.variable if isinstance(part, Magnitude) else str(part.value), held))
        return sorted(found, key=lambda leaf: leaf[0])


def _sides(rewrite: Rewrite, backwards: int) -> tuple[Formula, Formula]:
    instance = equation_of(rewrite)
    return (instance.right, instance.left) if backwards else (instance.left, instance.right)


def _added(side: Formula) -> tuple[Formula, ...]:
    if isinstance(side, Named):
        return _added(side.formula)
    # Solving a longer sum would mostly widen the search.
    return side.terms if isinstance(side, Addition) and len(side.terms) == 2 else (side,)


def _symbols(fact: Fact) -> list[Symbol]:
    return free_symbols(fact.equation.left, fact.equation.right)
