"""Which nodes a step means for the variables of a family's lemma.

These are only guesses. Each has its conditions checked, and the lemma is then proved again.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby, islice, product

from msgspec import Struct

from sphinx_docalc.graphs.graph import Graph, Nodes
from sphinx_docalc.kernel.formula import Formula, terms, variables
from sphinx_docalc.kernel.rules import names
from sphinx_docalc.notation.claims.syntax import Ancestry, Condition, Family, Independence, Instrument, Meets
from sphinx_docalc.project.claims.checks import check_claim
from sphinx_docalc.project.claims.clauses import condition_holds
from sphinx_docalc.project.families.evidence import ConditionUnmet
from sphinx_docalc.project.families.translation import Translation, numeric_variables
from sphinx_docalc.project.verdicts import Status, Verdict

MAX_GUESSES = 2_000
MAX_MATCHES = 6
# How many ways to share one term's nodes among variables are tried.
_MAX_SHARINGS = 32

_Set = frozenset[str]
_Term = tuple[_Set, ...]
"""The names in a term's outcomes, actions and conditions."""
_Guess = tuple[_Set | None, ...]
"""The nodes for each variable of the family, where they are known."""


class Match(Struct, frozen=True, dict=True):
    family: Family
    graph: Graph
    translation: Translation

    def translate(self, formula: Formula) -> Formula:
        return self.translation.formula(formula)

    @cached_property
    def unmet(self) -> Condition | None:
        translated = map(self.translation.statement, self.family.conditions)
        return next((each for each in translated if not condition_holds(self.graph, each)), None)

    @cached_property
    def conditions(self) -> Verdict:
        if self.unmet is None:
            return Verdict(Status.VERIFIED)
        unmet = ConditionUnmet(self.graph, (*self.translation.images.items(),), self.unmet)
        return Verdict(Status.FALSE, (unmet, *check_claim(self.graph, self.unmet).evidence))


def matches(
    family: Family, lemma_formulas: Sequence[Formula], graph: Graph, step_formulas: Sequence[Formula]
) -> Iterator[Match]:
    """The matches that meet the conditions, likeliest first.

    If none of the likeliest does, one of those comes before all others: it is what the author meant.
    """
    guesser = _Guesser(family, lemma_formulas, graph.nodes, step_formulas)
    room, work, explained, is_first = MAX_MATCHES, MAX_GUESSES, set[_Term](), True
    for guesses in guesser.ranked():
        # A poorer guess is worth trying only for terms that no match accounts for yet.
        news = [guess for guess in guesses if not guesser.explained(guess) <= explained]
        complete = (each for guess in news for each in guesser.completed(guess))
        tried: list[Match] = []
        for guess in islice(complete, work):
            work -= 1
            if guesser.is_sensible(guess):
                tried.append(match := Match(family, graph, guesser.translation(guess)))
                if match.unmet is None:
                    yield match
                    explained |= guesser.explained(guess)
                    if not (room := room - 1):
                        return
        if is_first and tried:
            is_first = False
            yield from tried[:1] if room == MAX_MATCHES else ()


def _terms(*formulas: Formula) -> list[_Term]:
    each = (term for formula in formulas for term in terms(formula))
    return [*dict.fromkeys(tuple(frozenset(names(role)) for role in term.roles) for term in each)]


class _Guesser:
    def __init__(
        self, family: Family, lemma: Sequence[Formula], nodes: Nodes, step: Sequence[Formula]
    ) -> None:
        self._family, self._variables = family, family.variables
        self._single = numeric_variables(lemma)
        self._ends, self._patterns = _terms(lemma[0], lemma[-1]), _terms(lemma[0], lemma[-1], *lemma)
        self._targets = _terms(*step)
        self._position = {node: at for at, node in enumerate(dict.fromkeys((*variables(*step), *nodes)))}
        # Nodes that stand alike in every term most likely make up one set.
        alike: dict[tuple[bool, ...], list[str]] = {}
        for node in variables(*step):
            alike.setdefault(tuple(node in role for term in self._targets for role in term), []).append(node)
        self._groups = [*map(frozenset, alike.values())]

    def ranked(self) -> Iterator[list[_Guess]]:
        """Ways to make terms of the lemma into terms of the step, in groups that are equally likely."""
        nothing: _Guess = (None,) * len(self._variables)
        found = {nothing: None}
        for pattern in self._patterns:
            pairs = product([guess for guess in found if None in guess], self._targets)
            extended = (new for guess, target in pairs for new in self._unified(guess, pattern, target))
            found |= dict.fromkeys(islice(extended, max(0, MAX_GUESSES - len(found))))
        del found[nothing]
        scores = {guess: self._score(guess) for guess in found}
        order = sorted(
            found, key=lambda each: (scores[each], -each.count(None), self._namesakes(each)), reverse=True
        )
        return ([*group] for _, group in groupby(order, scores.get))

    def _unified(self, guess: _Guess, pattern: _Term, target: _Term) -> Iterator[_Guess]:
        known = self._known(guess)
        taken = frozenset[str]().union(*known.values())
        options = []
        for role, nodes in zip(pattern, target, strict=True):
            fixed = frozenset[str]().union(*(known.get(variable, ()) for variable in role))
            if nodes & taken != fixed:
                return
            unknown = [variable for variable in self._variables if variable in role and variable not in known]
            options.append([*islice(self._sharings(nodes - fixed, unknown), _MAX_SHARINGS)])
        for outcomes, actions, conditions in islice(product(*options), _MAX_SHARINGS):
            yield tuple(map((known | outcomes | actions | conditions).get, self._variables))

    def _sharings(self, nodes: _Set, among: list[str]) -> Iterator[dict[str, _Set]]:
        few = len(among) ** len(nodes) <= _MAX_SHARINGS
        parts = [frozenset([node]) for node in self._ordered(nodes)] if few else self._groups
        parts = [part & nodes for part in parts if part & nodes]
        for owners in product(among, repeat=len(parts)):
            shared = dict.fromkeys(among, frozenset[str]())
            for owner, part in zip(owners, parts, strict=True):
                shared[owner] |= part
            yield shared

    def completed(self, guess: _Guess) -> Iterator[_Guess]:
        """A variable that no term fixes may be any other node of the graph."""
        if None not in guess:
            yield guess
            return
        at, taken = guess.index(None), frozenset[str]().union(*self._known(guess).values())
        variable = self._variables[at]
        namesake = [frozenset([variable])] if variable in self._position else []
        empty = [frozenset[str]()] if variable in self._family.sets else []
        for nodes in dict.fromkeys(
            (*namesake, *self._groups, *empty, *(frozenset([n]) for n in self._position))
        ):
            if taken.isdisjoint(nodes):
                yield from self.completed((*guess[:at], nodes, *guess[at + 1 :]))

    def is_sensible(self, guess: _Guess) -> bool:
        """With an empty side, a condition would hold for no better reason than that."""
        known = self._known(guess)
        sides = (side for condition in self._family.conditions for side in _sides(condition))
        return all(any(map(known.get, side)) for side in sides) and all(
            len(known[variable]) == 1 for variable in self._single if variable in known
        )

    def explained(self, guess: _Guess, patterns: list[_Term] | None = None) -> set[_Term]:
        """The step's terms that come from the lemma's, or from these among them."""
        known = self._known(guess)
        images = {
            tuple(frozenset[str]().union(*(known[variable] for variable in role)) for role in pattern)
            for pattern in patterns or self._patterns
            if all(role <= known.keys() for role in pattern)
        }
        return images.intersection(self._targets)

    def _score(self, guess: _Guess) -> tuple[int, int]:
        """The lemma's first and last lines count twice, and an empty set is a last resort."""
        return len(self.explained(guess, self._ends)) + len(self.explained(guess)), -guess.count(frozenset())

    def _namesakes(self, guess: _Guess) -> int:
        return sum(variable in nodes for variable, nodes in self._known(guess).items())

    def translation(self, guess: _Guess) -> Translation:
        return Translation({variable: self._ordered(nodes) for variable, nodes in self._known(guess).items()})

    def _known(self, guess: _Guess) -> dict[str, _Set]:
        return {name: nodes for name, nodes in zip(self._variables, guess, strict=True) if nodes is not None}

    def _ordered(self, nodes: _Set) -> Nodes:
        return tuple(sorted(nodes, key=self._position.__getitem__))


def _sides(condition: Condition) -> tuple[Nodes, ...]:
    match condition:
        case Independence(one, other) | Ancestry(one, other) | Meets(_, one, other):
            return one, other
        case Instrument(instrument, treatment, outcome):
            return instrument, treatment, outcome
