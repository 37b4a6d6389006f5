"""Reading a model. Its equations are parsed into trees, and never run as Python."""

from __future__ import annotations

import re
from difflib import get_close_matches
from fractions import Fraction
from graphlib import CycleError, TopologicalSorter
from typing import TYPE_CHECKING

from sphinx_docalc.errors import InvalidInput, Place, WorkLimit
from sphinx_docalc.graphs.graph import Graph
from sphinx_docalc.models.definitions import (
    Assignment,
    Bernoulli,
    Categorical,
    Definition,
    Mechanism,
    Uniform,
)
from sphinx_docalc.models.expressions import (
    Choice,
    Comparison,
    Expression,
    Literal,
    Name,
    Operation,
    State,
    pieces,
    state_of,
)
from sphinx_docalc.models.model import Model
from sphinx_docalc.notation.graphs.parsing import place_at, subtrees_of, tokens_of
from sphinx_docalc.notation.graphs.spellings import spelt_name
from sphinx_docalc.notation.models.grammar import operator_of, parse_model
from sphinx_docalc.notation.names import Names

if TYPE_CHECKING:
    from lark import Token, Tree

MAX_LENGTH = 200_000
"""Characters in a model."""
MAX_VARIABLES = 2_000
MAX_DEPTH = 100
"""Operators and brackets inside one another, where `a + b + c` is two deep."""

_DISTRIBUTIONS = {
    "bernoulli": "Bernoulli",
    "bern": "Bernoulli",
    "ber": "Bernoulli",
    "categorical": "Categorical",
    "cat": "Categorical",
    "uniform": "Uniform",
    "unif": "Uniform",
}
_USAGE = {
    "Bernoulli": "Bernoulli takes one probability, as in Bernoulli(0.3)",
    "Categorical": "Categorical takes each value with its probability, as in Categorical(0: 0.4, 1: 0.6)",
    "Uniform": "Uniform takes the two ends of its range, as in Uniform(0, 1)",
}
_OPENS_SET = re.compile(r"[\s($]*\{")
_TRUTHS = {"true": 1, "false": 0}


def read_model(text: str, graph: Graph | None = None) -> Model:
    """`graph` is the one that the model names. Whether it fits is not checked here."""
    if len(text) > MAX_LENGTH:
        raise WorkLimit(f"a model may have at most {MAX_LENGTH:,} characters")
    model = _Reader(text, graph).model()
    _require_no_cycle(model)
    _require_known_words(model)
    return model


class _Reader:
    """All names are gathered first, so that the lines may come in any order."""

    def __init__(self, text: str, graph: Graph | None) -> None:
        self._text, self._graph = text, graph
        self._lines: dict[str, tuple[Token, Tree[Token]]] = {}
        self._hidden: list[Token] = []
        self._words: set[str] = set()
        for statement in parse_model(text):
            self._gather(statement)
        self._names = Names(tuple(self._lines), ())
        declared = (level for levels in graph.levels.values() for level in levels) if graph else ()
        self._words.update(each for each in declared if isinstance(each, str) and each not in self._lines)

    def model(self) -> Model:
        if not self._lines:
            raise InvalidInput("this model has no equation; write one, such as X ~ Bernoulli(1/2)")
        definitions = tuple(
            Definition(name, self._mechanism(line), self._place(token))
            for name, (token, line) in self._lines.items()
        )
        # No formula can use a continuous variable, so it is never among the observed ones.
        continuous = (each.variable for each in definitions if isinstance(each.mechanism, Uniform))
        return Model(definitions, frozenset((*map(self._variable, self._hidden), *continuous)), self._graph)

    def _gather(self, statement: Tree[Token]) -> None:
        first = subtrees_of(statement)[0]
        if statement.data == "latent":
            self._hidden += tokens_of(first if first.data == "names" else subtrees_of(first)[0])
            if first.data != "names":
                self._gather(first)
            return
        if len(names := tokens_of(first)) > 1 and statement.data == "assignment":
            raise self._error("give each variable an equation of its own", names[1])
        for token in names:
            if (name := _name(token)) in self._lines:
                raise self._error(f"{name} is defined twice", token)
            self._lines[name] = (token, statement)
        if len(self._lines) > MAX_VARIABLES:
            raise WorkLimit(f"a model may have at most {MAX_VARIABLES:,} variables")
        keys = (subtrees_of(each)[0] for each in subtrees_of(statement) if each.data == "entry")
        self._words.update(_name(tokens_of(key)[0]) for key in keys if key.data == "name")

    def _place(self, token: Token) -> Place:
        return place_at(self._text, token.start_pos or 0)

    def _error(self, message: str, token: Token) -> InvalidInput:
        return InvalidInput(message, self._place(token))

    def _mechanism(self, line: Tree[Token]) -> Mechanism:
        names, *arguments = subtrees_of(line)
        _require_shallow(arguments, self._place(tokens_of(names)[0]))
        if line.data == "assignment":
            return Assignment(self._expression(arguments[0]))
        (token,) = tokens_of(line)
        kind = _DISTRIBUTIONS.get(_name(token).lower())
        if kind is None:
            raise self._error(
                f"{_name(token)[:40]} isn't a distribution that can be worked out exactly here; "
                "use Bernoulli, Categorical or Uniform",
                token,
            )
        entries = [each.data == "entry" for each in arguments]
        if kind == "Categorical" and entries and all(entries):
            return self._categorical(arguments, token)
        if kind == "Bernoulli" and entries == [False]:
            return Bernoulli(self._expression(_without_keyword(arguments[0], self._names)))
        if kind == "Uniform" and _OPENS_SET.match(self._text, token.end_pos or 0):
            raise self._error(
                "Uniform is continuous; for a set of values write Categorical(0: 1/2, 1: 1/2)", token
            )
        if kind == "Uniform" and entries == [False, False]:
            return Uniform(*map(self._expression, arguments))
        raise self._error(_USAGE[kind], token)

    def _categorical(self, entries: list[Tree[Token]], token: Token) -> Categorical:
        chances: dict[State, Expression] = {}
        for key, chance in map(subtrees_of, entries):
            value = Literal(_name(tokens_of(key)[0])) if key.data == "name" else self._expression(key)
            if not isinstance(value, Literal):
                raise self._error("the values of a Categorical are plain numbers or words", token)
            if value.value in chances:
                raise self._error(f"the value {value.value} is listed twice", token)
            chances[value.value] = self._expression(chance)
        return Categorical(tuple(chances.items()))

    def _expression(self, tree: Tree[Token]) -> Expression:
        tokens, operands = tokens_of(tree), tuple(map(self._expression, subtrees_of(tree)))
        match tree.data:
            case "number":
                return _number(tokens[0])
            case "word":
                return Literal(re.sub(r'\\(["\\])', r"\1", tokens[0][1:-1]))
            case "name":
                return self._meaning(tokens[0])
            case "bracket":
                return operands[0]
            case "choice":
                return Choice(*operands)
            case "comparison":
                return Comparison(tuple(map(operator_of, tokens)), operands)
            case "scaled":
                return Operation("*", (_number(tokens[0]), *operands))
            case "call":
                return self._call(tokens[0], operands)
            case "prefix":
                return _prefixed(operator_of(tokens[0]), operands[0])
        operator = operator_of(tokens[0])
        if operator in ("/", "//", "%") and _unsigned(subtrees_of(tree)[1]).data == "scaled":
            raise self._error(
                f"a {operator} b c can be read in two ways; add brackets, or write *", tokens[0]
            )
        last = subtrees_of(tree)[1]
        if operator in ("+", "-") and last.data == "infix" and "mod" in tokens_of(last)[0].lower():
            advice = f"write (a {operator} b) mod n or a {operator} (b mod n)"
            raise self._error(f"a {operator} b mod n can be read in two ways; {advice}", tokens_of(last)[0])
        match operator, operands:
            case "/", (Literal(int(above), None), Literal(int(below), None)) if below:
                return Literal(state_of(Fraction(above, below)), f"{above}/{below}")
        return Operation(operator, operands)

    def _call(self, token: Token, operands: tuple[Expression, ...]) -> Expression:
        name = _name(token)
        if (name, len(operands) > 1) in (("abs", False), ("min", True), ("max", True)):
            return Operation(name, operands)
        if name.lower() in _DISTRIBUTIONS:
            problem = (
                f"a distribution stands alone after ~; name the noise, as in N ~ {name}(...), and use N here"
            )
        elif name in self._lines:
            problem = f"write * between {name} and the bracket"
        else:
            problem = (
                f"{name[:40]}(...) has no meaning here; the functions are abs(a), min(a, b) and max(a, b)"
            )
        raise self._error(problem, token)

    def _meaning(self, token: Token) -> Expression:
        name = _name(token)
        if name in self._words:
            if name in self._lines:
                raise self._error(
                    f'{name} is both a variable and a value; write the value as "{name}"', token
                )
            return Literal(name)
        if name not in self._lines and name.lower() in _TRUTHS:
            return Literal(_TRUTHS[name.lower()])
        return Name(self._variable(token))

    def _variable(self, token: Token) -> str:
        """As in formulas, case and subscript marks don't matter where only one name fits."""
        written = _name(token)
        if name := self._names.find(written):
            return name
        if near := get_close_matches(written, [*self._lines, *sorted(self._words)], 1):
            advice = f"did you mean {near[0]}?"
        else:
            advice = "give it a line with := or ~, or quotes if it is a word"
        raise self._error(f"{written[:40]} isn't defined in this model; {advice}", token)


def _name(token: Token) -> str:
    return token[1:-1] if token.startswith("`") else spelt_name(token)


def _number(token: Token) -> Literal:
    return Literal(
        state_of(Fraction(token)), str(token) if "." in token and "e" not in token.lower() else None
    )


def _prefixed(operator: str, operand: Expression) -> Expression:
    if operator == "-" and isinstance(operand, Literal) and not isinstance(operand.value, str):
        return Literal(
            -operand.value, f"-{operand.written}" if operand.written and operand.value > 0 else None
        )
    return operand if operator == "+" else Operation("neg" if operator == "-" else operator, (operand,))


def _unsigned(tree: Tree[Token]) -> Tree[Token]:
    return _unsigned(subtrees_of(tree)[0]) if tree.data == "prefix" else tree


def _without_keyword(argument: Tree[Token], names: Names) -> Tree[Token]:
    """`Bernoulli(p = 0.3)`, which would otherwise read as a comparison."""
    if argument.data == "comparison" and tokens_of(argument) == ["="]:
        keyword, value = subtrees_of(argument)
        if keyword.children == ["p"] and not names.find("p"):
            return value
    return argument


def _require_shallow(trees: list[Tree[Token]], place: Place) -> None:
    for _ in range(MAX_DEPTH):
        if not (trees := [inner for tree in trees for inner in subtrees_of(tree)]):
            return
    raise InvalidInput(f"an equation may be at most {MAX_DEPTH} operators deep; build it up in steps", place)


def _require_no_cycle(model: Model) -> None:
    try:
        TopologicalSorter({each.variable: each.parents for each in model.definitions}).prepare()
    except CycleError as error:
        cycle = error.args[1]
        place = min(model.by_name[name].place or Place(0) for name in cycle)
        raise InvalidInput(f"the equations form a cycle: {' -> '.join(cycle)}", place) from None


def _require_known_words(model: Model) -> None:
    """A comparison of a variable with what it can't be is a slip, which would quietly come out as 0."""
    tables = model.tables
    for definition in model.definitions:
        for piece in pieces(*definition.expressions):
            match piece:
                case Comparison(_, (Name(name), Literal(value)) | (Literal(value), Name(name))):
                    states = tables[name].states
                    if value not in states and any(isinstance(each, str) for each in (value, *states)):
                        listed = ", ".join(map(str, states[:8]))
                        raise InvalidInput(
                            f"{name} is never {value}; its values are {listed}", definition.place
                        )
