"""Which tokens belong to which step of which chain."""

from bisect import bisect_right
from collections.abc import Sequence

from msgspec import Struct, field
from msgspec.structs import replace

from sphinx_docalc.errors import Place
from sphinx_docalc.notation.derivations.pieces import Maths, Remark, split_row
from sphinx_docalc.notation.derivations.prose import Prose
from sphinx_docalc.notation.derivations.quantities import is_new_name
from sphinx_docalc.notation.derivations.syntax import Relation
from sphinx_docalc.notation.formulas.context import Context
from sphinx_docalc.notation.text.rows import has_relation
from sphinx_docalc.notation.text.signs import INTEGRAL, OPERATORS, RELATIONS
from sphinx_docalc.notation.text.tokens import Gap, Kind, Token, Tokens, outside_brackets, text_at


class Side(Struct):
    """A formula, with the relation before it and the remarks on that step."""

    sign: Token | None
    place: Place
    tokens: list[Token] = field(default_factory=list)
    remarks: list[Tokens] = field(default_factory=list)

    @property
    def relation(self) -> Relation:
        return RELATIONS[self.sign.text if self.sign else "="]


class Outline(Struct):
    sides: list[Side]
    assumed: bool = False


def outlines(rows: Sequence[Tokens], context: Context) -> list[Outline]:
    builder = _Builder(context.copy())
    for at, row in enumerate(rows):
        builder.add_row(row, goes_on=at + 1 < len(rows) and rows[at + 1][0].text in RELATIONS)
    return builder.finish()


class _Builder:
    """It notes each chain's name in its own context, so that no later row takes that name for a word."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._chains: list[Outline] = []
        # Remarks that wait for the next step.
        self._leading: list[Tokens] = []
        # Some authors put each reason in brackets above its step. The first one shows whether they do.
        self._brackets_lead: bool | None = None

    def finish(self) -> list[Outline]:
        """Words after the last step are about it. With no step, they are read as a formula, and fail."""
        if self._leading and self._chains:
            self._chains[-1].sides[-1].remarks += self._leading
        elif self._leading:
            self._chains.append(Outline([Side(None, self._leading[0][0].place, [*self._leading[0]])]))
        return self._chains

    def add_row(self, row: Tokens, *, goes_on: bool) -> None:
        tokens = [token for token in row if token.kind is not Kind.ASIDE]
        if start := self._end_of_assume(tokens):
            self._chains.append(Outline([Side(None, tokens[0].place)], assumed=True))
        pieces = [*split_row(tokens[start:], self._context, goes_on=goes_on)]
        assumed, is_first, steps = bool(start), True, list[Side]()
        for piece in pieces:
            if isinstance(piece, Remark):
                is_alone = len(pieces) == 1 and piece.tokens[0].text in ("(", "[")
                self._add_remark(piece.tokens, leads=self._do_brackets_lead() if is_alone else piece.leads)
                continue
            assumed &= not piece.implied
            if not self._continues(piece, is_first):
                self._chains.append(Outline([Side(None, piece.tokens[0].place)], assumed))
            steps += self._add_maths(piece.tokens)
            is_first = False
        if len(tokens) < len(row):
            self._add_asides(row, steps)

    def _end_of_assume(self, tokens: Tokens) -> int:
        """Where the assumption starts, if this row is one. "Assume Z is discrete" is only words."""
        if text_at(tokens, 0).lower() != "assume":
            return 0
        start = 2 if text_at(tokens, 1) in ("that", ":") else 1
        prose = Prose(tokens, self._context)
        says_words = prose.is_word(start) or (not prose.starts_formula(start) and prose.is_word(start + 1))
        return 0 if says_words and not prose.starts_separation(start) else start

    def _add_asides(self, row: Tokens, steps: list[Side]) -> None:
        """Each is about the last step before it in the row, or else the first after it."""
        order = {id(token): at for at, token in enumerate(row)}
        signs = [order[id(step.sign)] for step in steps]
        for at, token in enumerate(row):
            if token.aside and steps:
                steps[max(0, bisect_right(signs, at) - 1)].remarks.append(token.aside)
            elif token.aside:
                self._add_remark(token.aside, leads=False)

    def _has_step(self) -> bool:
        return bool(self._chains) and len(self._chains[-1].sides) > 1

    def _do_brackets_lead(self) -> bool:
        if self._brackets_lead is None:
            self._brackets_lead = not self._has_step()
        return self._brackets_lead

    def _add_remark(self, tokens: Tokens, *, leads: bool) -> None:
        remarks = self._leading if leads or not self._has_step() else self._chains[-1].sides[-1].remarks
        remarks.append(tokens)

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
        depth = 0
        for at in reversed(range(len(tokens))):
            text = tokens[at].text
            depth += (text == "}") - (text == "{")
            if depth:
                continue
            if self._context.is_sum(tokens, at):
                return True
            if tokens[at].gap or text in (")", "]") or (text == "{" and text_at(tokens, at - 1) != "_"):
                break
        return False

    def _add_maths(self, tokens: Tokens) -> list[Side]:
        sides, steps, start = self._chains[-1].sides, [], 0
        for at in outside_brackets(tokens):
            if (sign := tokens[at]).text in RELATIONS:
                self._extend(sides[-1], tokens[start:at])
                start, last = at + 1, sides[-1]
                # Some authors end a row with the sign that starts the next.
                if not last.tokens and last.sign and last.sign.text == sign.text and last.sign.row < sign.row:
                    self._leading[:0] = sides.pop().remarks
                if len(sides) == 1 and last.tokens and is_new_name(last.tokens, self._context):
                    self._context.define(last.tokens, None)
                steps.append(Side(sign, sign.place, remarks=self._leading))
                sides.append(steps[-1])
                self._leading = []
        self._extend(sides[-1], tokens[start:])
        return steps

    @staticmethod
    def _extend(side: Side, tokens: Tokens) -> None:
        if side.tokens and tokens:
            repeated = tokens[0].text == side.tokens[-1].text and tokens[0].text in "+*"
            tokens = tokens[1:] if repeated else [replace(tokens[0], gap=Gap.SPACE), *tokens[1:]]
        side.tokens += tokens
