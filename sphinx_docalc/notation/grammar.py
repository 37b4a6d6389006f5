r"""The one grammar of formulas, on tokens that have had their typesetting taken out.

    formula := product (("+" | "-") product)*
    product := ratio ("*" ratio)*
    ratio   := "-"? factor+ ("/" factor)*
    factor  := P_x(events | given) | E_z[formula | given] | sum_z product | ∫ product dz
             | \frac{formula}{formula} | (formula) | number | symbol | the name of a quantity

It is read by recursive descent, since a word's role depends on the names in the graph.
"""

import re
from fractions import Fraction

from sphinx_docalc.errors import InvalidInput
from sphinx_docalc.kernel.formula import Addition, Formula, Negation, Number, Product, Quotient
from sphinx_docalc.notation.binders import BinderReader
from sphinx_docalc.notation.context import PROBABILITY, Context
from sphinx_docalc.notation.cursor import Cursor
from sphinx_docalc.notation.events import EventReader
from sphinx_docalc.notation.signs import FRACTION, INTEGRAL, SEPARATED
from sphinx_docalc.notation.symbols import misplaced_accent, read_run, starts_symbol
from sphinx_docalc.notation.tokens import OPENERS, Kind, Token, Tokens, spelled
from sphinx_docalc.notation.tree import (
    Amount,
    Doing,
    Entry,
    Given,
    Mean,
    Operation,
    Term,
    Total,
    Tree,
    free_uses,
    mean_of,
)
from sphinx_docalc.notation.typesetting import MAX_NESTING, TOO_DEEP

EQUATION_NUMBER = re.compile(r"(?:[1-9]\d*|[A-Z]\.\d+)(?:\.\d+)*[a-z']?")
_HIGHEST_POWER = 4
_GLUED_CALL = re.compile(r"(.+?)(?:Pr|P|p|E|do)")
_MEAN = re.compile(r"(\w)\1(?:Pr|P|p)?")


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
        self._cursor = Cursor(_unglued(tokens, context))
        self._events = EventReader(self._cursor, context)
        self._binders = BinderReader(self._cursor, context, self._events)
        self._depth = self._open_integrals = 0
        self._worlds: dict[str, int] = {}

    def whole(self) -> Tree:
        cursor = self._cursor
        tree = self._formula()
        if cursor.text == SEPARATED:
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
            while cursor.skip("*") or cursor.skip("."):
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
        first = cursor.at
        factors = self._factor()
        while self._at_factor():
            self._require_product(first)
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
        token = cursor.token
        return token.kind <= Kind.NUMBER or token.text in OPENERS or starts_symbol(cursor) or self._at_sign()

    def _at_sign(self) -> bool:
        return self._context.starts_formula(self._cursor.tokens, self._cursor.at)

    def _require_product(self, first: int) -> None:
        """Refuse a number beside a factor where it could as well be an equation's number."""
        cursor = self._cursor
        before, token = cursor.peek(-1), cursor.token
        if token.kind is Kind.NUMBER:
            is_last = not cursor.peek().text and token.text.isdecimal()
            doubtful = is_last or (before.kind is Kind.NUMBER and cursor.peek(-2).text != "_")
            doubtful |= before.text == "x" and cursor.peek(-2).kind is Kind.NUMBER
        elif self._is_label(cursor.at) and not cursor.peek(3).text:
            doubtful = bool(token.gap) or self._context.has_term(cursor.tokens[first : cursor.at])
        else:
            doubtful = cursor.at == 3 and self._is_label(0) and bool(token.gap)
            token = cursor.tokens[0]
        if doubtful:
            advice = r"write * for a factor, and set an equation number apart with \quad or two spaces"
            raise InvalidInput(f"it is unclear whether this number is a factor; {advice}", token.place)

    def _is_label(self, at: int) -> bool:
        texts = [token.text for token in self._cursor.tokens[at : at + 3]]
        return texts[::2] in (["(", ")"], ["[", "]"]) and bool(EQUATION_NUMBER.fullmatch(texts[1]))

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
            return self._raised(_constant(Number(Fraction(token.text), cursor.take().text)))
        if name := context.quantity_at(cursor.tokens, cursor.at):
            cursor.at += len(name)
            if (quantity := context.quantities[name]) is None:
                raise InvalidInput(f"{token.text} names a formula above that can't be read", token.place)
            return [_constant(quantity)]
        if not starts_symbol(cursor):
            raise cursor.unexpected("a formula")
        return self._amounts()

    def _bracketed(self) -> Tree:
        opener = self._cursor.take()
        outer, self._open_integrals = self._open_integrals, 0
        tree = self._formula()
        self._open_integrals = outer
        self._close(opener, "an operator")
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
        if self._depth > 2:
            raise InvalidInput("write this power as a product", hat.place)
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
        return Term(outcomes, given, place, starred)

    def _expectation(self) -> Mean:
        cursor = self._cursor
        place, starred = cursor.take().place, self._star()
        over, given = self._binders.of_expectation() if cursor.skip("_") else ((), ())
        if over and cursor.text not in OPENERS:
            body = self._product()
        else:
            opener = self._open("E")
            outer, self._open_integrals = self._open_integrals, 0
            body = self._formula()
            self._open_integrals = outer
            if cursor.skip("|"):
                given += self._events.given()
            self._close(opener, "|")
        if not over:
            return mean_of(body, given, place, starred)
        mean = Mean(body, Term(over, given, place, starred), subscripted=True)
        for use in free_uses(mean):
            if isinstance(use, Amount) and use.entry.subject.name.isupper():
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

    def _amounts(self) -> list[Tree]:
        cursor = self._cursor
        start, is_action = cursor.at, self._events.at_action()
        *first, last = read_run(cursor, self._context.names, bare_star=False)
        if is_action:
            raise InvalidInput("an action belongs after the | of a probability", last.place)
        if cursor.text in ("(", "[") and not cursor.token.gap and (first or last.meaning is None):
            advice = "write a probability or a density as P(...), and an expectation as E[...]"
            name = spelled(cursor.tokens[start : cursor.at])
            raise InvalidInput(f"{name}{cursor.text}…{OPENERS[cursor.text]} is unknown; {advice}", last.place)
        if last.accent:
            raise misplaced_accent(last)
        entry = self._events.with_world(last)
        if entry.world:
            # Each world has a value of its own.
            number = self._worlds.setdefault(spelled(cursor.tokens[start : cursor.at]), len(self._worlds))
            entry = entry._replace(subject=entry.subject._replace(mark=f"_w{number}"))
        return [*(Amount(Entry(each)) for each in first), Amount(entry)]


def _unglued(tokens: Tokens, context: Context) -> list[Token]:
    r"""LaTeX needs no space in `\sum_zP(z)`, `yP(y)` or `\sum_yyP(y)`."""
    found: list[Token] = []
    for at, token in enumerate(tokens):
        glued = None
        if token.kind is Kind.WORD and len(token.text) > 1 and at + 1 < len(tokens):
            is_call = tokens[at + 1].text in ("(", "[", "^*", "_") and token.text not in PROBABILITY
            if is_call and not context.names.find(token.text) and not context.quantity_at(tokens, at):
                glued = _GLUED_CALL.fullmatch(token.text)
        if (
            at
            and tokens[at - 1].text == "_"
            and _MEAN.fullmatch(token.text)
            and not context.names.find(token.text)
        ):
            first, rest = token.split(1)
            found += (first, *(rest.split(1) if len(rest.text) > 1 else [rest]))
            continue
        if glued and (len(glued[1]) == 1 or context.names.find(glued[1])):
            underscored = at > 1 and tokens[at - 1].text == "_"
            if not (underscored and context.names.find(f"{tokens[at - 2].text}_{token.text}")):
                found += token.split(len(glued[1]))
                continue
        found.append(token)
    return found
