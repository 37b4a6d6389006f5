"""The search for a small, strictly positive model in which a step is false.

It looks in the latent projection onto the step's variables, drops the edges that aren't needed, and
follows the rest back into the author's graph. Only the evaluation of the final model counts.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from graphlib import TopologicalSorter
from random import Random

from sphinx_docalc.errors import Budget, WorkLimit
from sphinx_docalc.graphs.graph import Graph, Nodes
from sphinx_docalc.graphs.projection import project
from sphinx_docalc.kernel.formula import (
    Equation,
    Expectation,
    Formula,
    Number,
    Product,
    Sum,
    Symbol,
    free_symbols,
    own_values,
    terms,
    variables,
    walk,
)
from sphinx_docalc.models.building import (
    Ranges,
    Style,
    as_definition,
    cause_names,
    completed,
    fidelity,
    random_table,
    some_assignments,
)
from sphinx_docalc.models.evaluation import Evaluator, Undefined
from sphinx_docalc.models.expressions import State
from sphinx_docalc.models.model import Model
from sphinx_docalc.models.routes import links_of, route
from sphinx_docalc.models.subgraphs import Links, candidates, thinned
from sphinx_docalc.models.tables import Row, Table, Tables, in_order

MAX_SEARCH = 3_000_000
"""Work for one search, in the units of `MAX_EVALUATION`."""
MAX_TRIAL = 250_000
"""Work on any one model."""
MAX_SUMMED = 7
"""If one term has more summed variables than this, those that aren't needed get a single value."""

# The first finds nearly all, and the second rules out a coincidence.
_SEARCH_STYLES = (Style(10), Style(97, seed=1))
_READABLE_STYLES = (*(Style(4, seed, fair=True) for seed in range(3)), Style(4), Style(5, fair=True))
_ORDERS_TRIED = 5
# More go-betweens than this would drown a signal, if their probabilities were drawn at random.
_FEW_RELAYS = 3


@dataclass(frozen=True)
class Difference:
    """The two sides of an equation, at these values of its free symbols."""

    values: tuple[tuple[Symbol, State], ...]
    left: Fraction
    right: Fraction


@dataclass(frozen=True)
class Counterexample:
    """`model` fits the author's graph. Its variables outside `relevant` are independent noise.

    `widened` pairs a variable with the values that the step names, where it got one more because
    none were declared.
    """

    model: Model
    relevant: Nodes
    difference: Difference
    widened: tuple[tuple[str, Row], ...] = ()


def find_counterexample(
    graph: Graph, equation: Equation, assumptions: Sequence[Equation] = ()
) -> Counterexample | None:
    """A model that meets the assumptions for all values, and in which the sides differ for some."""
    with suppress(_Exhausted):
        return _Search(graph, equation, assumptions).run()
    return None


def is_defined_somewhere(graph: Graph, *formulas: Formula) -> bool:
    """Whether some model has values at which no divisor is zero. Raises `WorkLimit` if it can't tell."""
    # One side exceeds the other wherever both are defined.
    always_false = Equation(Product((Number(Fraction(0)), *formulas)), Number(Fraction(1)))
    search = _Search(graph, always_false, ())
    with suppress(_Exhausted):
        if any(search.refuting()):
            return True
    if search.cut_short:
        raise WorkLimit("the step is too large to tell whether its divisors can be other than zero")
    return False


class _Exhausted(Exception):
    """The search has used up its work."""


@dataclass(frozen=True)
class _Sketch:
    """A model in outline. Undeclared variables have at least `size` values."""

    links: Links
    size: int
    style: Style


class _Search:
    def __init__(self, graph: Graph, step: Equation, assumptions: Sequence[Equation]) -> None:
        self._graph, self._step, self._assumptions = graph, step, assumptions
        formulas = [side for each in (step, *assumptions) for side in (each.left, each.right)]
        self._small = project(graph, variables(*formulas))
        self._ranges = Ranges(graph, formulas)
        self._free = free_symbols(step.left, step.right)
        self._collapsible = _widely_summed(formulas)
        self._left = MAX_SEARCH
        self._made: dict[object, Table] = {}
        self.cut_short = False

    def run(self) -> Counterexample | None:
        return next(filter(None, map(self._in_full, map(self._pruned, self.refuting()))), None)

    def refuting(self) -> Iterator[_Sketch]:
        tried = set()
        for size in (2, 3):
            for sketch in self._sketches(size):
                key = (frozenset(sketch.links), size, sketch.style)
                if key not in tried and self._difference(self._tables(sketch)):
                    yield sketch
                tried.add(key)

    def _sketches(self, size: int) -> Iterator[_Sketch]:
        if self._assumptions:
            yield from self._meeting_assumptions(size)
            return
        for links in candidates(self._small, self._step, small=bool(self._collapsible)):
            yield from (_Sketch(links, size, style) for style in _SEARCH_STYLES)

    def _meeting_assumptions(self, size: int) -> Iterator[_Sketch]:
        """Edges are put in, in several orders, for as long as the assumptions survive."""
        links, random = links_of(self._small), Random(0)
        style = _SEARCH_STYLES[-1]
        meets: dict[frozenset[object], bool] = {}
        for _ in range(_ORDERS_TRIED):
            kept: Links = ()
            for link in random.sample(links, len(links)):
                more = thinned((*kept, link), 3)
                if (key := frozenset(more)) not in meets:
                    meets[key] = self._meets_assumptions(self._tables(_Sketch(more, size, style)))
                kept = more if meets[key] else kept
            yield _Sketch(kept, size, style)

    def _pruned(self, sketch: _Sketch) -> _Sketch:
        """Without the edges that the difference can do without. Long runs are tried first."""
        run = len(sketch.links)
        while run:
            links = sketch.links
            for start in range(0, len(links), run):
                rest = tuple(link for link in sketch.links if link not in links[start : start + run])
                smaller = _Sketch(rest, sketch.size, sketch.style)
                if self._difference(self._tables(smaller)):
                    sketch = smaller
            run = min(run // 2 if run > 4 else run > 1, len(sketch.links))
        return sketch

    def _in_full(self, sketch: _Sketch) -> Counterexample | None:
        """The sketch in the author's graph, with the simplest numbers that still show a difference."""
        kept = self._graph.mask(self._small.nodes)
        links = tuple(dict.fromkeys(edge for link in sketch.links for edge in route(self._graph, kept, link)))

        def refuting(size: int, styles: Sequence[Style]) -> Iterator[tuple[int, Tables]]:
            for style in styles:
                tables = self._tables(_Sketch(links, size, style))
                if tables and (found := self._difference(tables)):
                    yield found.left.denominator * found.right.denominator, tables

        for size, styles in (
            (sketch.size, _READABLE_STYLES),
            (sketch.size, (sketch.style, *_SEARCH_STYLES)),
            (sketch.size + 1, _SEARCH_STYLES),
        ):
            found = refuting(size, styles[:1] if len(links) > 20 else styles)
            if best := min(found, key=lambda each: each[0], default=None):
                return self._confirmed(best[1])
        return None

    def _confirmed(self, tables: Tables) -> Counterexample | None:
        """Evaluated once more, from the very equations that will be shown."""
        ranges = {name: table.states for name, table in tables.items()}
        definitions = tuple(as_definition(name, table, ranges) for name, table in tables.items())
        difference = self._difference(Model(definitions).tables)
        if difference is None:
            return None
        named = self._ranges.named
        widened = tuple(name for name in named if 1 < len(named[name]) < len(ranges[name]))
        return Counterexample(
            completed(self._graph, definitions, self._ranges),
            tuple(tables),
            difference,
            tuple((name, in_order(named[name])) for name in widened if name not in self._graph.levels),
        )

    def _tables(self, sketch: _Sketch) -> Tables | None:
        """None if they would be too large."""
        causes = cause_names(self._graph, sorted((e.start, e.end) for e in sketch.links if e.hidden))
        parents: dict[str, list[str]] = {name: [] for name in (*causes.values(), *self._small.nodes)}
        for link in sorted(sketch.links):
            for head in link.heads:
                parents.setdefault(head, []).append(
                    causes[link.start, link.end] if link.hidden else link.start
                )
            parents.setdefault(link.start, [])
        idle = self._collapsible.difference(node for link in sketch.links for node in (link.start, link.end))
        ranges = {name: self._ranges.of(name, 1 if name in idle else sketch.size) for name in parents}
        relays = {name for name in parents if name not in self._small.bits and len(parents[name]) == 1}
        tables = {}
        for name in TopologicalSorter(parents).static_order():
            own = tuple(parents[name])
            cells = len(ranges[name])
            for parent in own:
                cells *= len(ranges[parent])
            if cells > MAX_TRIAL // 20:
                self.cut_short = True
                return None
            if len(relays) > _FEW_RELAYS and name in relays:
                tables[name] = _relay(own[0], ranges[own[0]], ranges[name], fidelity(len(relays)))
                continue
            key = (name, own, sketch.style, *(ranges[each] for each in (name, *own)))
            if key not in self._made:
                self._spend(10 * cells)
                self._made[key] = random_table(name, own, ranges, sketch.style)
            tables[name] = self._made[key]
        return tables

    def _spend(self, work: int) -> None:
        self._left -= work
        if self._left < 0:
            self.cut_short = True
            raise _Exhausted

    def _difference(self, tables: Tables | None) -> Difference | None:
        """Where the sides differ, provided that the model meets the assumptions."""
        if tables is None:
            return None
        with _Trial(self, tables) as evaluator:
            for values in some_assignments(self._free, tables):
                with suppress(Undefined):
                    left, right = (
                        evaluator.value(side, values) for side in (self._step.left, self._step.right)
                    )
                    if left != right:
                        meets = self._meets_assumptions(tables)
                        return Difference(tuple(values.items()), left, right) if meets else None
        return None

    def _meets_assumptions(self, tables: Tables | None) -> bool:
        if tables is None:
            return False
        with _Trial(self, tables) as evaluator, suppress(Undefined):
            return all(
                evaluator.value(each.left, values) == evaluator.value(each.right, values)
                for each in self._assumptions
                for values in evaluator.assignments(free_symbols(each.left, each.right))
            )
        return False


class _Trial(Budget):
    """The work on one model. A model that needs too much is passed over."""

    def __init__(self, search: _Search, tables: Tables) -> None:
        super().__init__(MAX_TRIAL, "one model")
        self._search, self._tables = search, tables

    def __enter__(self) -> Evaluator:
        return Evaluator(self._tables, self)

    def __exit__(self, kind: object, error: object, traceback: object) -> bool:
        self._search.cut_short |= isinstance(error, WorkLimit)
        self._search._spend(MAX_TRIAL - max(0, self._left) + 20 * len(self._tables))
        return isinstance(error, WorkLimit)


def _relay(parent: str, inputs: Row, states: Row, odds: int) -> Table:
    """A variable that nearly always repeats its parent."""
    total = odds * len(states) // 2
    weights = {
        (given, state): total - len(states) + 1 if at % len(states) == position else 1
        for at, given in enumerate(inputs)
        for position, state in enumerate(states)
    }
    return Table((parent,), states, weights, total)


def _widely_summed(formulas: Sequence[Formula]) -> frozenset[str]:
    """The summed variables, if some term has too many of them to list their values."""
    sums = (
        part.as_sum() if isinstance(part, Expectation) else part
        for formula in formulas
        for part in walk(formula)
        if isinstance(part, Sum | Expectation)
    )
    summed = {symbol for each in sums for symbol in each.over}
    widths = (len(summed.intersection(own_values(term))) for formula in formulas for term in terms(formula))
    return (
        frozenset(symbol.variable for symbol in summed)
        if max(widths, default=0) > MAX_SUMMED
        else frozenset()
    )
