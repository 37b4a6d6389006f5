"""A formula as text that reads back as the same formula, in the author's order and names."""

import re
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction

from sphinx_docalc.graphs.graph import Graph, Level
from sphinx_docalc.kernel import formula as f
from sphinx_docalc.notation.names import names_in
from sphinx_docalc.notation.printing.styles import Style

Mark = Callable[[f.Formula, str], str]
"""Wraps the text of a term, as a page does to show what a step changed."""

_MARK = re.compile(r"(?:=(?P<name>[^~'*]+))?(?P<tilde>~?)(?P<index>_\w+)?(?P<primes>.*)")


class FormulaPrinter:
    def __init__(self, style: Style, graph: Graph | None, mark: Mark | None = None) -> None:
        self._style, self._graph, self._mark = style, graph, mark
        # Inside `E[...]`, what is averaged over is written as a variable.
        self._averaged: dict[f.Value, str] = {}

    def formula(self, formula: f.Formula) -> str:
        style = self._style
        match formula := _in_whole_numbers(formula):
            case f.Probability():
                return self._marked(formula, self._probability(formula))
            case f.Number():
                return formula.look.digits or str(formula.value)
            case f.Magnitude(value):
                return self._averaged.get(value) or self._magnitude(value)
            case f.Named(name):
                return self._marked(formula, style.name(name))
            case f.Expectation():
                return self._expectation(formula)
            case f.Sum():
                return self._sum(formula)
            case f.Product(factors):
                return self._product([*map(_in_whole_numbers, factors)])
            case f.Quotient(numerator, divisor):
                return self._quotient(*map(_in_whole_numbers, (numerator, divisor)))
            case f.Negation(operand):
                return "-" + self._tight(operand)
            case f.Addition(terms):
                return self._addition([*map(_in_whole_numbers, terms)])

    def _marked(self, term: f.Formula, text: str) -> str:
        return self._mark(term, text) if self._mark else text

    def _bracketed(self, formula: f.Formula, needed: bool) -> str:
        text = self.formula(formula)
        return self._style.brackets.format(text) if needed else text

    def _tight(self, formula: f.Formula) -> str:
        return self._bracketed(formula, _is_loose(formula))

    def _addition(self, terms: Sequence[f.Formula]) -> str:
        text = self._bracketed(terms[0], isinstance(terms[0], f.Addition))
        for term in terms[1:]:
            text += (
                f" - {self._tight(term.operand)}"
                if isinstance(term, f.Negation)
                else f" + {self._tight(term)}"
            )
        return text

    def _product(self, factors: Sequence[f.Formula]) -> str:
        text = ""
        for at, factor in enumerate(factors):
            is_last = at == len(factors) - 1
            bracketed = (
                _is_loose(factor) or isinstance(factor, f.Product) or (_is_open(factor) and not is_last)
            )
            if at:
                starred = self._needs_times(factors[at - 1], factor, bracketed)
                text += self._style.times if starred else self._style.beside
            text += self._bracketed(factor, bracketed)
        return text

    def _needs_times(self, before: f.Formula, factor: f.Formula, bracketed: bool) -> bool:
        if isinstance(factor, f.Number) or (bracketed and isinstance(before, f.Magnitude | f.Named)):
            return True
        if self._style.fraction:
            return isinstance(factor, f.Quotient) and (isinstance(before, f.Number) or not f.values(factor))
        return isinstance(before, f.Quotient) or isinstance(factor, f.Quotient)

    def _quotient(self, numerator: f.Formula, divisor: f.Formula) -> str:
        if self._style.fraction:
            return self._style.fraction.format(self.formula(numerator), self.formula(divisor))
        above = self.formula(numerator)
        if _is_loose(numerator) or _is_open(numerator) or isinstance(numerator, f.Quotient) or " * " in above:
            above = self._style.brackets.format(above)
        below = self._bracketed(
            divisor, bool(divisor.parts) and not isinstance(divisor, f.Expectation | f.Named)
        )
        return (
            f"{above}/{below}"
            if isinstance(numerator, f.Number) and isinstance(divisor, f.Number)
            else f"{above} / {below}"
        )

    def _sum(self, total: f.Sum) -> str:
        style, over = self._style, [*self._values(total.over, bare=True)]
        outer = self._averaged
        self._averaged = {symbol: text for symbol, text in outer.items() if symbol not in total.over}
        is_integral = total.look.integral and isinstance(total.body, f.Sum) and total.body.look.integral
        body = self._bracketed(total.body, _is_loose(total.body) or is_integral)
        self._averaged = outer
        if total.look.integral:
            return f"{style.integral * len(over)} {body}{''.join(map(style.differential.format, over))}"
        return f"{style.sum}{style.subscript(', '.join(over))} {body}"

    def _probability(self, term: f.Probability) -> str:
        star, given = self._given(term)
        return f"{self._style.probability}{star}({', '.join(self._events(term.outcomes))}{given})"

    def _given(self, term: f.Probability) -> tuple[str, str]:
        """The star of `P^*`, and all from the bar on."""
        selection = [*map(f.Symbol, self._graph.selection)] if self._graph and term.look.starred else []
        starred = bool(selection) and all(each in term.given for each in selection)
        given = [*self._events([each for each in term.given if not (starred and each in selection)])]
        star = self._style.star.removeprefix("{}") * starred
        return star, self._style.bar + ", ".join(given) if given else ""

    def _expectation(self, mean: f.Expectation) -> str:
        style, outcomes = self._style, mean.weight.outcomes
        star, given = self._given(mean.weight)
        bound, outer = mean.as_sum().over, self._averaged
        plain = (
            not mean.look.subscripted and not f.terms(mean.body) and {*f.free_symbols(mean.body)} == {*bound}
        )
        if plain or any(isinstance(each, f.Counterfactual) for each in outcomes):
            self._averaged = outer | dict(zip(bound, map(self._variable, outcomes), strict=False))
            text = self._marked(mean, f"{style.expectation}{star}[{self.formula(mean.body)}{given}]")
        else:
            self._averaged = {symbol: text for symbol, text in outer.items() if symbol not in bound}
            under = style.subscript(", ".join(self._values(bound)) + given)
            text = f"{style.expectation}{star}{under}{style.square.format(self.formula(mean.body))}"
        self._averaged = outer
        return text

    def _variable(self, event: f.Event) -> str:
        if not isinstance(event, f.Counterfactual):
            return self._style.name(event.variable)
        name, world = self._style.name(event.value.variable), ", ".join(self._values(event.world))
        # LaTeX takes no second subscript.
        return name + (f"[{world}]" if "_{" in name else self._style.world.format(world))

    def _events(self, events: Sequence[f.Event | f.Action]) -> Iterator[str]:
        run: list[f.Value] = []
        for each in events:
            if isinstance(each, f.Value):
                run.append(each)
                continue
            yield from self._values(run)
            run = []
            if isinstance(each, f.Action):
                yield self._style.action.format(", ".join(self._values(each.values)))
            else:
                yield f"{self._variable(each)} = {self._magnitude(each.value)}"
        yield from self._values(run)

    def _values(self, values: Sequence[f.Value], *, bare: bool = False) -> Iterator[str]:
        """The members of a named set are written as that set, if they are still together."""
        at = 0
        while at < len(values):
            value = values[at]
            spelling = value.look.spelling
            if spelling and spelling.is_set and isinstance(value, f.Symbol):
                members = [f.Symbol(member, value.mark) for member in spelling.variables]
                if [*values[at : at + len(members)]] == members:
                    bold = self._style.bold.format
                    subject = (
                        ""
                        if bare or not spelling.subject
                        else f"{bold(self._style.name(spelling.subject))} = "
                    )
                    yield subject + self._symbol(spelling.name, value.mark, bold)
                    at += len(members)
                    continue
            yield self._magnitude(value) if bare else self.value(value)
            at += 1

    def value(self, value: f.Value) -> str:
        if self._averaged and value in self._averaged:
            return self._averaged[value]
        assigned = not isinstance(value, f.Symbol) or value.mark.startswith("=")
        if assigned or (value.look.spelling and value.look.spelling.subject == value.variable):
            return f"{self._style.name(value.variable)} = {self._magnitude(value)}"
        return self._magnitude(value)

    def _magnitude(self, value: f.Value) -> str:
        if not isinstance(value, f.Symbol):
            return self.level(value.level)
        spelling = value.look.spelling
        if spelling and not spelling.is_set and spelling.variables == (value.variable,):
            return self._symbol(spelling.name, value.mark)
        name = names_in(self._graph).value_name(value.variable) if self._graph else value.variable.lower()
        return self._symbol(name, value.mark)

    def _symbol(self, name: str, mark: str, font: Callable[[str], str] = str) -> str:
        style = self._style
        if not mark:
            return font(style.name(name))
        parts = _MARK.fullmatch(mark)
        assert parts, "the last group takes any text"
        text = font(style.name((parts["name"] or name) + (parts["index"] or "")))
        return (style.tilde.format(text) if parts["tilde"] else text) + parts["primes"].replace(
            "*", style.star
        )

    def level(self, level: Level) -> str:
        if isinstance(level, str):
            return self._style.words(level)
        return (
            str(float(level))
            if level.denominator > 1
            and Fraction(str(float(level))) == level
            and abs(level) >= Fraction(1, 1000)
            else str(level)
        )


def _in_whole_numbers(formula: f.Formula) -> f.Formula:
    """A number that the author didn't write is printed as a sign and a quotient."""
    if type(formula) is not f.Number or formula.look.digits:
        return formula
    if formula.value < 0:
        return f.Negation(f.Number(-formula.value))
    if formula.value.denominator == 1:
        return formula
    return f.Quotient(*(f.Number(Fraction(each)) for each in formula.value.as_integer_ratio()))


def _is_loose(formula: f.Formula) -> bool:
    return isinstance(_in_whole_numbers(formula), f.Addition | f.Negation)


def _is_open(formula: f.Formula) -> bool:
    """Whether it ends in a sum, which would take in the next factor."""
    if isinstance(formula, f.Product):
        return _is_open(formula.factors[-1])
    return isinstance(formula, f.Sum) and not formula.look.integral
