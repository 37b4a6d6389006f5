"""Writing a model: as source that reads back, and as maths."""

from __future__ import annotations

import re
from collections.abc import Iterable

from sphinx_docalc.models.definitions import Assignment, Categorical, Definition
from sphinx_docalc.models.expressions import Choice, Comparison, Expression, Literal, Name, Operation, State
from sphinx_docalc.models.model import Model
from sphinx_docalc.notation.graphs.spellings import NAME, spelt_name
from sphinx_docalc.notation.models.grammar import KEYWORDS
from sphinx_docalc.notation.printing.printer import latex

# From the loosest to the tightest.
_CHOICE, _OR, _XOR, _AND, _NOT, _COMPARISON, _SUM, _PRODUCT, _SIGNED, _ATOM = range(10)
_STRENGTHS = {"or": _OR, "xor": _XOR, "and": _AND, "+": _SUM, "-": _SUM} | dict.fromkeys(
    ("*", "/", "//", "%"), _PRODUCT
)
_IN_LATEX = {
    "or": r"\lor",
    "xor": r"\oplus",
    "and": r"\land",
    "*": r"\cdot",
    "%": r"\bmod",
    "==": "=",
    "!=": r"\neq",
    "<=": r"\leq",
    ">=": r"\geq",
}

Written = tuple[str, int]
"""Text, and how tightly it holds together."""


def model_source(model: Model) -> str:
    """The body of a `do:model` block."""
    lines = [*map(definition_source, model.definitions)]
    if hidden := [_source_name(name) for name in model.by_name if name in model.latent]:
        lines.append(f"latent {', '.join(hidden)}")
    return "\n".join(lines)


def definition_source(definition: Definition) -> str:
    return _Source().definition(definition)


def definition_latex(model: Model, name: str) -> str:
    return _Latex(model).definition(model.by_name[name])


def state_latex(state: State) -> str:
    return _literal_latex(Literal(state))


def _literal_latex(literal: Literal) -> str:
    if isinstance(literal.value, str):
        return latex(literal.value)
    return re.sub(r"(\d+)/(\d+)", r"\\tfrac{\1}{\2}", literal.written or str(literal.value))


def _source_name(name: str) -> str:
    reads_back = re.fullmatch(NAME, name) and spelt_name(name) == name and name.lower() not in KEYWORDS
    return name if reads_back else f"`{name}`"


class _Source:
    gets, drawn, colon = ":=", "~", ": "

    def definition(self, definition: Definition) -> str:
        name, mechanism = self.name(definition.variable), definition.mechanism
        if isinstance(mechanism, Assignment):
            return f"{name} {self.gets} {self.alone(mechanism.value)}"
        arguments = [*map(self.alone, definition.expressions)]
        if isinstance(mechanism, Categorical):
            keys = (self.literal(Literal(state))[0] for state, _ in mechanism.chances)
            arguments = [key + self.colon + each for key, each in zip(keys, arguments, strict=True)]
        return f"{name} {self.drawn} {self.call(type(mechanism).__name__, arguments)}"

    def alone(self, expression: Expression) -> str:
        return self.within(expression, _CHOICE)

    def within(self, expression: Expression, strength: int) -> str:
        text, own = self.written(expression)
        return text if own >= strength else self.bracketed(text)

    def written(self, expression: Expression) -> Written:
        match expression:
            case Literal():
                return self.literal(expression)
            case Name(variable):
                return self.name(variable), _ATOM
            case Choice():
                return self.choice(expression)
            case Comparison():
                return self.comparison(expression)
            case Operation():
                return self.operation(expression)

    def name(self, name: str) -> str:
        return _source_name(name)

    def sign(self, operator: str) -> str:
        return operator

    def bracketed(self, text: str) -> str:
        return f"({text})"

    def call(self, function: str, arguments: Iterable[str]) -> str:
        return function + self.bracketed(", ".join(arguments))

    def literal(self, literal: Literal) -> Written:
        if isinstance(literal.value, str):
            return '"' + re.sub(r'["\\]', r"\\\g<0>", literal.value) + '"', _ATOM
        text = literal.written or str(literal.value)
        return text, _PRODUCT if "/" in text else _SIGNED if "-" in text else _ATOM

    def choice(self, choice: Choice) -> Written:
        chosen, condition = (self.within(each, _OR) for each in (choice.chosen, choice.condition))
        # A table on two parents is easier to read with both halves in brackets.
        otherwise = self.within(choice.otherwise, _OR if isinstance(choice.chosen, Choice) else _CHOICE)
        return f"{chosen} if {condition} else {otherwise}", _CHOICE

    def comparison(self, comparison: Comparison) -> Written:
        first, *rest = (self.within(each, _SUM) for each in comparison.operands)
        links = (f" {self.sign(sign)} {each}" for sign, each in zip(comparison.signs, rest, strict=True))
        return first + "".join(links), _COMPARISON

    def operation(self, operation: Operation) -> Written:
        operator, operands = operation.operator, operation.operands
        if operator == "not":
            return f"not {self.within(operands[0], _NOT)}", _NOT
        if operator == "neg":
            return f"-{self.within(operands[0], _ATOM)}", _SIGNED
        if operator not in _STRENGTHS:
            return self.call(operator, map(self.alone, operands)), _ATOM
        strength = _STRENGTHS[operator]

        def side(operand: Expression, least: int) -> str:
            # Nobody remembers how and, or and xor rank, so a mixture gets brackets.
            mixed = strength < _NOT and not (isinstance(operand, Operation) and operand.operator == operator)
            return self.within(operand, _NOT if mixed else least)

        return (
            f"{side(operands[0], strength)} {self.sign(operator)} {side(operands[1], strength + 1)}",
            strength,
        )


class _Latex(_Source):
    drawn, colon = r"\sim", r"\colon "

    def __init__(self, model: Model) -> None:
        self._model = model

    def name(self, name: str) -> str:
        return latex(name)

    def sign(self, operator: str) -> str:
        return _IN_LATEX.get(operator, operator)

    def bracketed(self, text: str) -> str:
        return rf"\left({text}\right)"

    def call(self, function: str, arguments: Iterable[str]) -> str:
        if function == "abs":
            return rf"\left|{''.join(arguments)}\right|"
        return rf"\operatorname{{{function}}}" + self.bracketed(r",\ ".join(arguments))

    def literal(self, literal: Literal) -> Written:
        text = _literal_latex(literal)
        return text, _SIGNED if "-" in text else _ATOM

    def choice(self, choice: Choice) -> Written:
        rows = (
            rf"{self.alone(value)} & \text{{if }} " + r",\ ".join(tests)
            for value, tests in self._cases(choice)
        )
        return r"\begin{cases} " + r" \\ ".join(rows) + r" \end{cases}", _OR

    def _cases(self, expression: Expression) -> list[tuple[Expression, list[str]]]:
        """Choices inside choices become one list, in which every row has its whole condition."""
        rows: list[tuple[Expression, list[str]]] = []
        failed: list[Expression] = []
        while isinstance(expression, Choice):
            condition = expression.condition
            before = [self._tests(each)[1] for each in failed if not _excludes(condition, each)]
            tests = [*before, self._tests(condition)[0]]
            rows += ((value, [*tests, *more]) for value, more in self._cases(expression.chosen))
            failed.append(condition)
            expression = expression.otherwise
        return [*rows, (expression, [self._tests(each)[1] for each in failed])]

    def _tests(self, condition: Expression) -> tuple[str, str]:
        match condition:
            case Name(variable):
                name, is_binary = self.name(variable), set(self._model.tables[variable].states) <= {0, 1}
                return f"{name} = 1" if is_binary else rf"{name} \neq 0", f"{name} = 0"
            case Operation("xor"):
                return f"{self.alone(condition)} = 1", f"{self.alone(condition)} = 0"
            case Comparison((sign,), operands):
                holds, fails = (Comparison((each,), operands) for each in (sign, _OPPOSITES[sign]))
                return super().comparison(holds)[0], super().comparison(fails)[0]
        return self.within(condition, _NOT), rf"\lnot {self.within(condition, _ATOM)}"

    def comparison(self, comparison: Comparison) -> Written:
        return rf"\mathbf{{1}}\left[{super().comparison(comparison)[0]}\right]", _ATOM

    def operation(self, operation: Operation) -> Written:
        if operation.operator == "not":
            return rf"\lnot {self.within(operation.operands[0], _ATOM)}", _NOT
        if operation.operator in ("/", "//"):
            fraction = r"\frac{{{}}}{{{}}}".format(*map(self.alone, operation.operands))
            return (
                fraction if operation.operator == "/" else rf"\left\lfloor {fraction} \right\rfloor"
            ), _ATOM
        if operation.operator == "%":
            return r" \bmod ".join(self.within(each, _ATOM) for each in operation.operands), _COMPARISON
        return super().operation(operation)


_OPPOSITES = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}


def _excludes(one: Expression, other: Expression) -> bool:
    """As `X == 1` rules out `X == 2`."""
    match one, other:
        case Comparison(("==",), (left, Literal(a))), Comparison(("==",), (other_left, Literal(b))):
            return left == other_left and a != b
    return False
