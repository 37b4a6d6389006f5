"""Which tokens belong to which step of which chain."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from sphinx_docalc.errors import Place
from sphinx_docalc.notation.context import Context
from sphinx_docalc.notation.pieces import Maths, Remark, split_row
from sphinx_docalc.notation.rows import has_relation
from sphinx_docalc.notation.signs import INTEGRAL, OPERATORS, RELATIONS
from sphinx_docalc.notation.tokens import Gap, Kind, Token, Tokens, closer_of, outside_brackets, text_at


@dataclass
class Side:
    """A formula, with the relation before it and the remarks on that step."""

    sign: Token | None
    place: Place
    tokens: list[Token] = field(default_factory=list)
    remarks: list[Tokens] = field(default_factory=list)


@dataclass
class Outline:
    sides: list[Side]
    assumed: bool = False


def outlines(rows: Sequence[Tokens], context: Context) -> list[Outline]:
    builder = _Builder(context)
    for at, row in enumerate(rows):
        builder.add_row(row, goes_on=at + 1 < len(rows) and rows[at + 1][0].text in RELATIONS)
    return builder.finish()


class _Builder:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._chains: list[Outline] = []
        # Remarks that wait for the next step.
        self._leading: list[Tokens] = []

    def finish(self) -> list[Outline]:
        """Words after the last step are about it. With no step, they are read as a formula, and fail."""
        if self._leading and self._chains:
            self._chains[-1].sides[-1].remarks += self._leading
        elif self._leading:
            self._chains.append(Outline([Side(None, self._leading[0][0].place, [*self._leading[0]])]))
        return self._chains

    def add_row(self, row: Tokens, *, goes_on: bool) -> None:
        asides = [(at, token) for at, token in enumerate(row) if token.kind is Kind.ASIDE]
        tokens = [token for token in row if token.kind is not Kind.ASIDE] if asides else row
        assumed = text_at(tokens, 0).lower() == "assume"
        if assumed:
            self._chains.append(Outline([Side(None, tokens[0].place)], assumed=True))
            tokens = tokens[1 + (text_at(tokens, 1) in ("that", ":")) :]
        steps: list[Side] = []
        first = True
        for piece in split_row(tokens, self._context, goes_on=goes_on):
            if isinstance(piece, Remark):
                self._add_remark(piece.tokens, leads=piece.leads)
                continue
            if not self._continues(piece, first):
                self._chains.append(Outline([Side(None, piece.tokens[0].place)], assumed))
            steps += self._add_maths(piece.tokens)
            first = False
        for at, aside in asides:
            before = {id(token) for token in row[:at]}
            passed = [step for step in steps if id(step.sign) in before] or steps[:1]
            if passed:
                passed[-1].remarks.append(aside.aside)
            elif aside.aside:
                self._add_remark(aside.aside, leads=False)

    def _add_remark(self, tokens: Tokens, *, leads: bool) -> None:
        if leads or not self._chains or len(self._chains[-1].sides) == 1:
            self._leading.append(tokens)
        else:
            self._chains[-1].sides[-1].remarks.append(tokens)

    def _continues(self, maths: Maths, first: bool) -> bool:
        if not self._chains:
            return False
        start, chain = maths.tokens[0], self._chains[-1]
        if start.text in RELATIONS or self._is_unfinished(chain.sides[-1].tokens):
            return True
        if maths.apart:
            return False
        # In LaTeX, a row that is indented and has no relation goes on with the product above.
        indented = start.gap is Gap.QUAD and len(chain.sides) > 1 and not has_relation(maths.tokens)
        return not first or start.text in OPERATORS or indented

    def _is_unfinished(self, tokens: Tokens) -> bool:
        if not tokens or tokens[-1].text in OPERATORS or tokens[-1].text == INTEGRAL:
            return True
        # A sum that has nothing after its subscript.
        last = next((at for at in reversed(range(len(tokens))) if self._context.is_sum(tokens, at)), None)
        if last is None:
            return False
        if text_at(tokens, last + 2) == "{":
            return closer_of(tokens, last + 2) == len(tokens) - 1
        return all(not each.gap and each.text not in "([" for each in tokens[last + 1 :])

    def _add_maths(self, tokens: Tokens) -> list[Side]:
        sides, steps, start = self._chains[-1].sides, [], 0
        for at in outside_brackets(tokens):
            if (sign := tokens[at]).text in RELATIONS:
                self._extend(sides[-1], tokens[start:at])
                start, last = at + 1, sides[-1]
                # Some authors end a row with the sign that starts the next.
                if not last.tokens and last.sign and last.sign.text == sign.text and last.sign.row < sign.row:
                    self._leading[:0] = sides.pop().remarks
                steps.append(Side(sign, sign.place, remarks=self._leading))
                sides.append(steps[-1])
                self._leading = []
        self._extend(sides[-1], tokens[start:])
        return steps

    @staticmethod
    def _extend(side: Side, tokens: Tokens) -> None:
        if side.tokens and tokens:
            repeated = tokens[0].text == side.tokens[-1].text and tokens[0].text in "+*"
            tokens = tokens[1:] if repeated else [tokens[0]._replace(gap=Gap.SPACE), *tokens[1:]]
        side.tokens += tokens
