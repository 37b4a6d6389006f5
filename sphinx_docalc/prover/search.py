"""Edit both sides of a step until they meet."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from itertools import count

from msgspec import Struct

from sphinx_docalc.errors import Budget
from sphinx_docalc.kernel.equality import equal_by_algebra, equal_by_factorisation, spelled_out
from sphinx_docalc.kernel.forms import Form
from sphinx_docalc.kernel.formula import Equation, Formula, free_symbols, terms
from sphinx_docalc.kernel.moves import Algebra, Factorisation, Link, Proof
from sphinx_docalc.kernel.normal_form import Normaliser
from sphinx_docalc.prover.edits import Edit, edits_anywhere
from sphinx_docalc.prover.facts import Fact, FactUser
from sphinx_docalc.prover.folding import Folder
from sphinx_docalc.prover.monomials import flatten, joined
from sphinx_docalc.prover.terms import Rewriter

# What looking at one term of one candidate costs, in the units of the algebra.
_WORK_PER_TERM = 12
# A term that the other side lacks weighs as much as this many uses of a rule.
_WEIGHT_OF_DIFFERENCE = 2
# So many formulas of each side are compared in full, where normal forms alone may miss.
_FULL_COMPARISONS = 25


class _State(Struct, frozen=True):
    """`edits` are those that rewrite something. Algebra bridges the gaps between them."""

    formula: Formula
    edits: tuple[Edit, ...] = ()

    @property
    def cost(self) -> int:
        return sum(len(edit.rewrites) for edit in self.edits)


class _Side:
    """The formulas that one side reaches, those most like the other side first."""

    def __init__(
        self, rewriter: Rewriter, start: Formula, goal: Formula, facts: FactUser, budget: Budget
    ) -> None:
        self._rewriter, self._facts, self._budget = rewriter, facts, budget
        self._folder = Folder(rewriter, goal)
        self._free = free_symbols(start, goal)
        self._goal = Counter(map(rewriter.shape, terms(goal)))
        self._tie = count()
        self._waiting: list[tuple[int, int, int, _State]] = [(0, 0, 0, _State(start))]
        self._seen: set[frozenset[object]] = set()
        self.reached: dict[Form, _State] = {}

    def states(self) -> Iterator[_State]:
        while self._waiting:
            state = heappop(self._waiting)[-1]
            monomials = flatten(state.formula, {*self._free, *free_symbols(state.formula)})
            key = frozenset[object](
                Counter(
                    tuple(frozenset(Counter(part).items()) for part in (m.over, m.upper, m.lower))
                    for m in monomials
                ).items()
            )
            if key in self._seen:
                continue
            first = not self._seen
            self._seen.add(key)
            yield state
            # Every pair of factors is tried.
            self._budget.spend(sum((len(m.upper) + len(m.lower)) ** 2 for m in monomials))
            for edit in (
                *edits_anywhere(monomials, self._facts.edits),
                *(self._facts.whole_edits(self._rewriter.graph, state.formula) if first else ()),
            ):
                self._push(state, edit)
            for edit in self._folder.shrink_all(joined(monomials)):
                self._push(state, edit)
            for edit in edits_anywhere(monomials, self._folder.edits):
                self._push(state, edit)

    def _push(self, state: _State, edit: Edit) -> None:
        shapes = Counter(map(self._rewriter.shape, terms(edit.result)))
        self._budget.spend(_WORK_PER_TERM * (1 + shapes.total()))
        new = _State(edit.result, (*state.edits, edit) if edit.rewrites else state.edits)
        shared = sum(min(number, shapes[shape]) for shape, number in self._goal.items())
        difference = shapes.total() + self._goal.total() - 2 * shared
        size = sum(shape.given.bit_count() + shape.actions.bit_count() for shape in shapes)
        heappush(
            self._waiting, (new.cost + _WEIGHT_OF_DIFFERENCE * difference, size, next(self._tie) + 1, new)
        )


def search(
    rewriter: Rewriter,
    step: Equation,
    facts: Sequence[Fact],
    budget: Budget,
    *,
    factorise: bool = False,
) -> Iterator[Proof]:
    """Likely proofs, short ones first. With `factorise`, that too may close the last gap."""
    graph = rewriter.graph
    forms = Normaliser(graph, budget)
    user = FactUser(rewriter, facts, step)
    sides = (
        _Side(rewriter, step.left, step.right, user, budget),
        _Side(rewriter, step.right, step.left, user, budget),
    )
    starts = _State(step.left), _State(step.right)
    # Equal formulas may then have different normal forms, so a look-up isn't enough.
    compare = (
        equal_by_factorisation
        if factorise
        else equal_by_algebra
        if spelled_out(graph, step.left, step.right)
        else None
    )
    streams = dict(enumerate(side.states() for side in sides))
    while streams:
        for index, stream in list(streams.items()):
            if (state := next(stream, None)) is None:
                del streams[index]
                continue
            try:
                form = forms.form(state.formula)
            except ZeroDivisionError:
                continue
            if sides[index].reached.setdefault(form, state) is not state:
                continue
            gap: Algebra | Factorisation = Algebra()
            met = sides[1 - index].reached.get(form)
            early = state.edits and len(sides[index].reached) < _FULL_COMPARISONS
            if not met and early and compare and compare(graph, state.formula, starts[1 - index].formula):
                met, gap = starts[1 - index], Factorisation() if factorise else Algebra()
            if met:
                yield _proof(step, *((met, state) if index else (state, met)), gap)


def _proof(step: Equation, left: _State, right: _State, gap: Algebra | Factorisation) -> Proof:
    links = []
    for edit in left.edits:
        links += [Link(edit.prepared, Algebra()), Link(edit.rewritten, edit.rewrites)]
    for edit in reversed(right.edits):
        links += [Link(edit.rewritten, gap), Link(edit.prepared, edit.rewrites[::-1])]
        gap = Algebra()
    links.append(Link(step.right, gap))
    before = [step.left, *(link.result for link in links)]
    return Proof(
        step.left, tuple(link for link, line in zip(links, before, strict=False) if link.result != line)
    )
