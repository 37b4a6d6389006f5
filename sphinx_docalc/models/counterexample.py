"""The search for a small, strictly positive model in which a step is false.

It looks in the latent projection onto the step's variables, drops the edges that aren't needed, and
follows the rest back into the author's graph. Only the evaluation of the final model counts.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache
from random import Random
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from sphinx_docalc.errors import Budget, WorkLimit
from sphinx_docalc.graphs.graph import Graph, Nodes
from sphinx_docalc.graphs.projection import project
from sphinx_docalc.kernel.formula import Equation, Formula, Number, Product, free_symbols, variables
from sphinx_docalc.models.building import Ranges, as_definitions, completed, some_assignments
from sphinx_docalc.models.evaluation import Case, Evaluator, Undefined
from sphinx_docalc.models.expressions import level_of
from sphinx_docalc.models.model import Model
from sphinx_docalc.models.routes import Link, Links, links_of, route
from sphinx_docalc.models.sketches import Sketch, Sketcher, Style
from sphinx_docalc.models.subgraphs import MAX_PARENTS, candidates, thinned
from sphinx_docalc.models.tables import Row, Tables, in_order

MAX_SEARCH = 2_000_000
"""Work to find a model, in the units of `MAX_EVALUATION`. Simplifying it may take as much again."""
MAX_TRIAL = 500_000
"""Work on any one model."""

_COARSE, _FINE = Style(10), Style(97, seed=1)
_READABLE = (Style(4, fair=True), Style(4, 1, fair=True), Style(5, fair=True), Style(5, 1))
_ORDERS_TRIED = 5
# Past this many edges, the first numbers that show a difference will do.
_FEW_LINKS = 12
_FEW_VARIABLES = 8
_PLAIN_GAP = Fraction(1, 30)

_Result = TypeVar("_Result")


class Counterexample(Struct, frozen=True):
    """`model` fits the author's graph. Its variables outside `relevant` are independent and uniform.

    `widened` pairs a variable with the values that the step names, where it got one more because
    none were declared, and no model was found without it.
    """

    model: Model
    relevant: Nodes
    difference: Case
    widened: tuple[tuple[str, Row], ...] = ()


def find_counterexample(
    graph: Graph, equation: Equation, assumptions: Sequence[Equation] = ()
) -> Counterexample | None:
    """A model that meets the assumptions for all values, and in which the sides differ for some."""
    found = _Search(graph, equation, assumptions).first()
    if found and found.widened:
        # The author may well mean just the values named, and then a model with no others says more.
        named = {name: tuple(map(level_of, states)) for name, states in found.widened}
        narrowed = dataclasses.replace(graph, levels={**graph.levels, **named})
        return _Search(narrowed, equation, assumptions).first() or found
    return found


def is_defined_somewhere(graph: Graph, *formulas: Formula) -> bool:
    """Whether some model has values at which no divisor is zero. Raises `WorkLimit` if it can't tell."""
    # This is false just where all the formulas are defined.
    search = _Search(graph, Equation(Product((Number(Fraction(0)), *formulas)), Number(Fraction(1))), ())
    if any(search.refuting()):
        return True
    if search.cut_short:
        raise WorkLimit("the step is too large to tell whether its divisors can be other than zero")
    return False


def _obscurity(case: Case) -> tuple[bool, int]:
    """A reader wants a gap that is plain to see, in short fractions."""
    return abs(case.left - case.right) < _PLAIN_GAP, case.left.denominator * case.right.denominator


def _relevant(tables: Tables) -> Nodes:
    """In a long list, those that are tied to no other and have even chances can go unsaid."""
    tied = {parent for table in tables.values() for parent in table.parents}
    alone = [name for name, table in tables.items() if name not in tied and not table.parents]
    if len(tables) <= _FEW_VARIABLES:
        return tuple(tables)
    uneven = (name for name in alone if not 1 < len(tables[name].states) == tables[name].total)
    return (*(name for name in tables if name not in alone), *uneven)


class _Allowance(Budget):
    @property
    def left(self) -> int:
        return max(0, self._left)


class _Search:
    def __init__(self, graph: Graph, step: Equation, assumptions: Sequence[Equation]) -> None:
        self._graph, self._step, self._assumptions = graph, step, assumptions
        formulas = [side for each in (step, *assumptions) for side in (each.left, each.right)]
        self._small = project(graph, variables(*formulas))
        self._sketcher = Sketcher(graph, formulas)
        self._free = free_symbols(step.left, step.right)
        self._work_left = MAX_SEARCH
        self.cut_short = False

    def first(self) -> Counterexample | None:
        return next(filter(None, map(self._finished, self.refuting())), None)

    def refuting(self) -> Iterator[Sketch]:
        """Sketches on the projection in which the step is false. Two values can't always tell."""
        tried = set()
        for sketch in (each for size in (2, 3) for each in self._sketches(size)):
            if self._work_left <= 0:
                self.cut_short = True
                return
            if (key := replace(sketch, links=tuple(sorted(sketch.links)))) not in tried:
                tried.add(key)
                if self._difference(sketch):
                    yield sketch

    def _finished(self, sketch: Sketch) -> Counterexample | None:
        """Each stage has work of its own, so that a model that was found late isn't lost."""
        unspent, self._work_left = self._work_left, MAX_TRIAL
        sketch = self._pruned(sketch)
        self._work_left = 2 * MAX_TRIAL
        lifted = self._lifted(sketch)
        self._work_left = MAX_TRIAL
        found = self._attempt(lambda budget: self._confirmed(lifted, budget)) if lifted else None
        self._work_left = unspent - MAX_TRIAL
        return found

    def _sketches(self, size: int) -> Iterator[Sketch]:
        if self._assumptions:
            yield from self._meeting_assumptions(size)
            return
        for links in candidates(self._small, self._step, small=bool(self._sketcher.collapsible)):
            yield Sketch(links, size, _FINE)

    def _meeting_assumptions(self, size: int) -> Iterator[Sketch]:
        """Edges are put in, in several orders, for as long as the assumptions survive."""

        @cache
        def meets(links: frozenset[Link], style: Style) -> bool:
            sketch = Sketch(tuple(sorted(links)), size, style)
            return bool(self._attempt(lambda b: self._meets_assumptions(self._sketcher.tables(sketch, b), b)))

        named = Ranges(
            self._graph, (side for each in self._assumptions for side in (each.left, each.right))
        ).named
        gates = [(name, state) for name, states in named.items() for state in states]
        styles = [_FINE if meets(frozenset(), _FINE) else replace(_FINE, fair=True)]
        styles += (replace(styles[0], gate=gate) for gate in gates[:3])
        links, random = links_of(self._small), Random(0)
        for style in styles:
            for _ in range(_ORDERS_TRIED):
                kept: Links = ()
                for link in random.sample(links, len(links)):
                    if self._work_left > 0 and meets(
                        frozenset(more := thinned((*kept, link), MAX_PARENTS - 1)), style
                    ):
                        kept = more
                yield Sketch(kept, size, style)

    def _pruned(self, sketch: Sketch) -> Sketch:
        """Without the edges that the difference can do without. Long runs of them are tried first."""
        run = len(sketch.links)
        while run:
            links = sketch.links
            for start in range(0, len(links), run):
                dropped = links[start : start + run]
                smaller = replace(sketch, links=tuple(link for link in sketch.links if link not in dropped))
                if self._difference(smaller):
                    sketch = smaller
            run = min(run // 2 if run > 4 else int(run > 1), len(sketch.links))
        return sketch

    def _lifted(self, sketch: Sketch) -> Sketch | None:
        """The sketch in the author's graph, with the simplest numbers that still show a difference."""
        kept = self._graph.mask(self._small.nodes)
        links = tuple(dict.fromkeys(edge for link in sketch.links for edge in route(self._graph, kept, link)))

        def styled(size: int, *styles: Style) -> list[Sketch]:
            return [Sketch(links, size, replace(style, gate=sketch.style.gate)) for style in styles]

        for options in (
            styled(sketch.size, *_READABLE[: 1 if len(links) > _FEW_LINKS else None]),
            styled(sketch.size, _COARSE),
            styled(sketch.size, sketch.style),
            # Where routes share a node, it may need room for more than one signal.
            styled(sketch.size + 1, sketch.style),
        ):
            found = {each: case for each in options if (case := self._difference(each))}
            if found:
                return min(found, key=lambda each: _obscurity(found[each]))
        return None

    def _confirmed(self, sketch: Sketch, budget: Budget) -> Counterexample | None:
        """Evaluated once more, from the very equations that will be shown."""
        tables, ranges = self._sketcher.tables(sketch, budget), self._sketcher.ranges
        definitions = as_definitions(tables)
        difference = self._difference_in(Model(definitions).tables, budget)
        if difference is None:
            return None
        widened = (
            (name, in_order(named))
            for name, named in ranges.named.items()
            if name not in self._graph.levels and len(named) > 1
        )
        return Counterexample(
            completed(self._graph, definitions, ranges), _relevant(tables), difference, (*widened,)
        )

    def _attempt(self, job: Callable[[Budget], _Result]) -> _Result | None:
        """A model that needs too much work is passed over."""
        limit = max(0, min(MAX_TRIAL, self._work_left))
        budget = _Allowance(limit, "one model")
        try:
            return job(budget)
        except WorkLimit:
            self.cut_short = True
            return None
        finally:
            self._work_left -= limit - budget.left

    def _difference(self, sketch: Sketch) -> Case | None:
        return self._attempt(
            lambda budget: self._difference_in(self._sketcher.tables(sketch, budget), budget)
        )

    def _difference_in(self, tables: Tables, budget: Budget) -> Case | None:
        """Where the sides differ, provided that the model meets the assumptions."""
        evaluator = Evaluator(tables, budget)
        for values in some_assignments(self._free, tables):
            with suppress(Undefined):
                case = evaluator.case(self._step, values)
                if case.left != case.right:
                    return case if self._meets_assumptions(tables, budget) else None
        return None

    def _meets_assumptions(self, tables: Tables, budget: Budget) -> bool:
        evaluator = Evaluator(tables, budget)
        with suppress(Undefined):
            return all(
                case.left == case.right for each in self._assumptions for case in evaluator.cases(each)
            )
        return False
