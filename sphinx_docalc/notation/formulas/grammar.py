r"""The one grammar of formulas, on tokens that have had their typesetting taken out.

    formula := product (("+" | "-") product)*
    product := ratio ("*" ratio)*
    ratio   := "-"? factor+ ("/" factor)*
    factor  := P_x(events | given) | E_z[formula | given] | sum_z product | ∫ product dz
             | \frac{formula}{formula} | (formula) | number | symbol | the name of a quantity

It is read by recursive descent, since a word's role depends on the names in the graph.
"""

from fractions import Fraction
from itertools import islice

from msgspec.structs import replace

from sphinx_docalc.errors import InvalidInput
from sphinx_docalc.kernel.formula import (
    Addition,
    Formula,
    Negation,
    Number,
    Product,
    Quotient,
)
from sphinx_docalc.kernel.looks import Look
from sphinx_docalc.notation.derivations.numbering import require_plain_factor
from sphinx_docalc.notation.formulas.averaging import mean_of, require_one_world
from sphinx_docalc.notation.formulas.binders import BinderReader
from sphinx_docalc.notation.formulas.context import PROBABILITY, Context
from sphinx_docalc.notation.formulas.events import EventReader
from sphinx_docalc.notation.formulas.gluing import unglued
from sphinx_docalc.notation.formulas.instances import uses_of
from sphinx_docalc.notation.formulas.symbols import Written, misplaced_accent, read_run, starts_symbol
from sphinx_docalc.notation.formulas.tree import (
    Amount,
    Doing,
    Entry,
    Given,
    Mean,
    Operation,
    Term,
    Total,
    Tree,
    entries_in,
    free_uses,
    subtrees,
)
from sphinx_docalc.notation.text.cursor import Cursor
from sphinx_docalc.notation.text.signs import (
    FRACTION,
    INTEGRAL,
    SEPARATIONS,
    SPOKEN_FUNCTIONS,
    SPOKEN_OPERATORS,
    STATISTICS,
)
from sphinx_docalc.notation.text.tokens import (
    OPENERS,
    Kind,
    Token,
    Tokens,
    closer_of,
    outside_brackets,
    spelled,
)
from sphinx_docalc.notation.text.typesetting import MAX_NESTING, TOO_DEEP

_HIGHEST_POWER = 4
_LARGEST_BASE = 40
_WORDS = SPOKEN_OPERATORS | SPOKEN_FUNCTIONS | STATISTICS | dict.fromkeys(("per", "out"), "write /")


def parse(tokens: Tokens, context: Context) -> Tree:
    return _Parser(tokens, context).whole()


def _constant(formula: Formula) -> Tree:
    return Operation(lambda _: formula)


def _product(factors: list[Tree]) -> Tree:
    return factors[0] if len(factors) == 1 else Operation(Product, tuple(factors))


def _quotient(numerator: Tree, divisor: Tree) -> Tree:
    return Operation(lambda parts: Quotient(*parts), (numerator, divisor))


def _negation(operand: Tree) -> Tree:
    return Operation(lambda parts: Negation(*parts), (operand,))


class _Parser:
    def __init__(self, tokens: Tokens, context: Context) -> None:
        self._context = context
        self._cursor = Cursor(unglued(tokens, context))
        self._events = EventReader(self._cursor, context)
        self._binders = BinderReader(self._cursor, context, self._events)
        self._depth = self._open_integrals = 0
        self._worlds: dict[str, int] = {}

    def whole(self) -> Tree:
        cursor = self._cursor
        tree = self._formula()
        if cursor.text in SEPARATIONS:
            raise InvalidInput(
                "a separation belongs in a do:claim, or in a reason after by", cursor.token.place
            )
        if cursor.text in OPENERS.values():
            raise InvalidInput(f"this {cursor.text} closes nothing", cursor.token.place)
        cursor.expect_end("the end of the formula, or a reason after “by”")
        for use in free_uses(tree) if self._worlds else ():
            if isinstance(use, Amount) and use.entry.world:
                raise InvalidInput(
                    "a counterfactual belongs inside P(...) or E[...]", use.entry.subject.place
                )
        return tree

    def _formula(self) -> Tree:
        cursor = self._cursor
        cursor.skip("+")
        terms = [self._product()]
        while cursor.text in ("+", "-"):
            terms.append(self._product() if cursor.take().text == "+" else _negation(self._product()))
        return terms[0] if len(terms) == 1 else Operation(Addition, tuple(terms))

    def _product(self) -> Tree:
        cursor = self._cursor
        self._descend()
        if cursor.skip("-"):
            tree = _negation(self._product())
        else:
            factors = self._ratio()
            while cursor.skip_word(("*", ".", "•")):
                factors += [self._product()] if cursor.text == "-" else self._ratio()
            tree = _product(factors)
        self._depth -= 1
        return tree

    def _descend(self) -> None:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise InvalidInput(TOO_DEEP, self._cursor.token.place)

    def _ratio(self) -> list[Tree]:
        cursor, depth = self._cursor, self._depth
        factors = self._factor()
        while self._at_factor():
            require_plain_factor(cursor)
            factors += self._factor()
        while cursor.text == "/":
            slash = cursor.take()
            self._descend()
            negative = cursor.skip("-")
            divisor, *more = self._factor()
            if more or self._at_factor():
                advice = "write a / (b c) or (a / b) c"
                raise InvalidInput(f"a / b c can be read in two ways; {advice}", slash.place)
            factors = [_quotient(_product(factors), _negation(divisor) if negative else divisor)]
        self._depth = depth
        return factors

    def _at_factor(self) -> bool:
        cursor = self._cursor
        if self._open_integrals and self._binders.at_differential():
            return False
        is_atom = cursor.token.kind is Kind.NUMBER or cursor.text in OPENERS or starts_symbol(cursor)
        return is_atom or self._context.starts_formula(cursor.tokens, cursor.at)

    def _factor(self) -> list[Tree]:
        cursor, context = self._cursor, self._context
        token = cursor.token
        if context.is_call(cursor.tokens, cursor.at):
            return self._raised(self._probability() if token.text in PROBABILITY else self._expectation())
        if context.is_sum(cursor.tokens, cursor.at):
            cursor.take()
            return [Total(self._binders.of_sum(token), self._product())]
        if token.text == INTEGRAL:
            return [self._integral()]
        if token.text in OPENERS:
            return self._raised(self._bracketed())
        if cursor.skip(FRACTION):
            return [_quotient(self._bracketed(), self._bracketed())]
        if token.kind is Kind.NUMBER:
            return self._raised(_constant(Number(Fraction(token.text), Look(digits=cursor.take().text))))
        if name := context.quantity_at(cursor.tokens, cursor.at):
            cursor.at += len(name)
            if (quantity := context.quantities[name]) is None:
                raise InvalidInput(f"{token.text} names a formula above that can't be read", token.place)
            return self._raised(
                Operation(lambda _: quantity, uses=uses_of(quantity, context.names, token.place))
            )
        if not starts_symbol(cursor):
            raise cursor.unexpected("a formula")
        return self._amounts()

    def _bracketed(self) -> Tree:
        opener, tree = self._cursor.take(), self._inner_formula()
        self._close(opener, "an operator")
        return tree

    def _inner_formula(self) -> Tree:
        """Inside brackets, a `dz` ends no integral that is outside them."""
        outer, self._open_integrals = self._open_integrals, 0
        tree = self._formula()
        self._open_integrals = outer
        return tree

    def _close(self, opener: Token, other: str) -> None:
        if not self._cursor.text:
            raise InvalidInput(f"this {opener.text} is never closed", opener.place)
        self._cursor.expect(OPENERS[opener.text], f"{other} or {OPENERS[opener.text]}")

    def _open(self, after: str) -> Token:
        if self._cursor.text not in OPENERS:
            raise self._cursor.unexpected(f"a bracket after {after}")
        return self._cursor.take()

    def _raised(self, base: Tree) -> list[Tree]:
        cursor = self._cursor
        if cursor.text != "^":
            return [base]
        hat = cursor.take()
        written = spelled(cursor.enclosed("}")) if cursor.text == "{" else cursor.take().text
        written += cursor.take().text if written == "-" else ""
        if written == "-1":
            return [_quotient(_constant(Number(Fraction(1))), base)]
        if written not in map(str, range(2, _HIGHEST_POWER + 1)):
            raise InvalidInput(f"a power can be -1, or from 2 to {_HIGHEST_POWER}", hat.place)
        # A power is written out, so powers of powers would grow without bound.
        if next(islice(subtrees(base), _LARGEST_BASE, None), None):
            raise InvalidInput("this power is too large; give its base a name, or multiply it out", hat.place)
        return [_product([base] * int(written))]

    def _star(self) -> bool:
        return self._cursor.skip("^*") or self._cursor.skip("*")

    def _probability(self) -> Term:
        cursor, events = self._cursor, self._events
        place, starred = cursor.take().place, self._star()
        given: Given = (Doing(self._binders.of_probability()),) if cursor.skip("_") else ()
        starred |= self._star()
        opener = self._open("P")
        outcomes = events.entries()
        if cursor.skip("|"):
            given += events.given()
        self._close(opener, "a comma" if given else "a comma, |")
        if self._context.in_model:
            require_one_world((*outcomes, *entries_in(given)))
        return Term(outcomes, given, place, starred)

    def _expectation(self) -> Mean:
        cursor = self._cursor
        place, starred = cursor.take().place, self._star()
        over, given = self._binders.of_expectation() if cursor.skip("_") else ((), ())
        if over and cursor.text not in OPENERS:
            body = self._product()
        else:
            opener, body = self._open("E"), self._inner_formula()
            if cursor.skip("|"):
                given += self._events.given()
            self._close(opener, "|")
        if not over:
            return mean_of(body, given, place, starred)
        mean = Mean(body, Term(over, given, place, starred), subscripted=True)
        for use in free_uses(mean):
            if isinstance(use, Amount) and use.entry.subject.name[0].isupper():
                advice = "write E[Y | do(x)] for an action, or E_z[E[Y | z]] for an average of averages"
                raise InvalidInput(f"this E doesn't average over {use.entry.subject.name}; {advice}", place)
        return mean

    def _integral(self) -> Total:
        cursor, binders = self._cursor, self._binders
        start, signs, named = cursor.token, 0, list[Entry]()
        while cursor.text == INTEGRAL:
            signs += 1
            named += binders.of_integral(cursor.take())
        early = binders.differentials(None)
        self._open_integrals += 1
        body = self._product()
        self._open_integrals -= 1
        over = early or binders.differentials(signs if self._open_integrals else None) or tuple(named)
        if len(over) < signs:
            raise InvalidInput("an integral needs its variable: end it with dz", start.place)
        if not {entry.subject.meaning for entry in named} <= {entry.subject.meaning for entry in over}:
            raise InvalidInput("the variable under this integral isn't the one after its d", start.place)
        return Total(over, body, integral=True)

    def _at_bracketed_sum(self, before: Written) -> bool:
        """`T(Y - E[Y])` and `X(1 - X)` are products. `Y(1 - X)` may be an outcome under the other action."""
        cursor, context = self._cursor, self._context
        end = closer_of(cursor.tokens, cursor.at) if cursor.text == "(" and before.meaning else None
        inside = cursor.tokens[cursor.at + 1 : end] if end else []
        outer = {inside[at].text for at in outside_brackets(inside)}
        is_no_action = context.has_term(inside) or before.meaning in map(context.names.find, outer)
        return is_no_action and not outer.isdisjoint("+-") and outer.isdisjoint("=,|")

    def _amounts(self) -> list[Tree]:
        cursor = self._cursor
        start, is_action = cursor.at, self._events.at_action()
        if (advice := _WORDS.get(cursor.text.lower())) and not self._context.names.find(cursor.text):
            raise InvalidInput(f"“{cursor.text}” has no meaning here; {advice}", cursor.token.place)
        *first, last = read_run(cursor, self._context.names, bare_star=False)
        if is_action:
            raise InvalidInput("an action belongs after the | of a probability", last.place)
        if cursor.text in ("(", "[") and not cursor.token.gap and (first or last.meaning is None):
            advice = "write a probability or a density as P(...), and an expectation as E[...]"
            name = spelled(cursor.tokens[start : cursor.at])
            raise InvalidInput(f"{name}{cursor.text}…{OPENERS[cursor.text]} is unknown; {advice}", last.place)
        if last.name in PROBABILITY and last.meaning is None and cursor.text == "^":
            advice = "write P(y | do(x)) for an action, or P^* for the target of a transport"
            raise InvalidInput(f"{last.name}^… has no meaning here; {advice}", last.place)
        if accented := next((each for each in (*first, last) if each.accent), None):
            raise misplaced_accent(accented)
        # `Y^1` and `Y^a` are how some books write an outcome under an action.
        is_power = cursor.text == "^" and cursor.peek().text in map(str, range(2, _HIGHEST_POWER + 1))
        entry = Entry(last) if is_power or self._at_bracketed_sum(last) else self._events.with_world(last)
        if entry.world:
            # Each world has a value of its own.
            number = self._worlds.setdefault(spelled(cursor.tokens[start : cursor.at]), len(self._worlds))
            entry = replace(entry, subject=replace(entry.subject, mark=f"_w{number}"))
        return [*(Amount(Entry(each)) for each in first), *self._raised(Amount(entry))]
