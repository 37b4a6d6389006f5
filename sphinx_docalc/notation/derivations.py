"""Rows into chains. A piece that can't be read is kept as `Unreadable`, so the rest is still checked."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise

from sphinx_docalc.errors import InvalidInput, Place
from sphinx_docalc.graphs.graph import Graph
from sphinx_docalc.kernel.formula import Equation, Formula, Named, Negation, Number
from sphinx_docalc.notation.citations import read_citation
from sphinx_docalc.notation.context import Context, no_lemma
from sphinx_docalc.notation.formulas import formula_of
from sphinx_docalc.notation.macros import NO_MACROS, Macros
from sphinx_docalc.notation.outline import Outline, Side, outlines
from sphinx_docalc.notation.reasons import read_reason
from sphinx_docalc.notation.rows import read_rows
from sphinx_docalc.notation.scopes import Scope
from sphinx_docalc.notation.signs import RELATIONS
from sphinx_docalc.notation.syntax import Chain, Citation, Derivation, Reason, Relation, Step, Unreadable
from sphinx_docalc.notation.tokens import Tokens, spelled

_QUANTITY = re.compile(
    r"(?P<name>[^\W\d_][^\W_]*(?:[ -][^\W_]+){0,3}(?:_(?:[^\W_]+|\{[\w, =>'-]+\}))*)(?:'|\^\*)*"
    r"(?P<arguments> ?[(\[][\w, =>'-]+[)\]])?"
)


def read_derivation(
    text: str,
    graph: Graph,
    macros: Macros = NO_MACROS,
    *,
    in_model: bool = False,
    is_lemma: Callable[[str], bool] = no_lemma,
) -> Derivation:
    try:
        rows = read_rows(text, macros)
    except InvalidInput as error:
        return Derivation((_unreadable_chain(unreadable(error, ())),))
    return read_chains(rows, Context(graph, in_model=in_model, is_lemma=is_lemma))


def read_chains(rows: Sequence[Tokens], context: Context) -> Derivation:
    chains, assumptions = [], list[Equation]()
    for outline in outlines(rows, context):
        chain = _chain(outline, context)
        if not outline.assumed:
            chains.append(chain)
        elif isinstance(found := _assumed(chain), Unreadable):
            chains.append(_unreadable_chain(found))
        else:
            assumptions += found
    return Derivation(tuple(chains), tuple(assumptions))


def unreadable(error: InvalidInput, tokens: Tokens) -> Unreadable:
    return Unreadable(
        error.message, error.place or (tokens[0].place if tokens else Place(0)), spelled(tokens)
    )


def _unreadable_chain(fault: Unreadable) -> Chain:
    return Chain(fault, (), fault.place)


def _chain(outline: Outline, context: Context) -> Chain:
    first, *rest = outline.sides
    name = None if outline.assumed or not rest else _new_name(first, rest[0], context)
    if name:
        first, *rest = rest
    scope = Scope(context)
    start = _formula(first, context, scope)
    if name:
        key = tuple(token.text for token in outline.sides[0].tokens)
        context.quantities[key] = None if isinstance(start, Unreadable) else Named(name, start)
        # A definition needs no reason, but what a reason states is checked with the next step.
        if rest:
            rest[0].remarks[:0] = _stating(first.remarks, context)
        elif _stating(first.remarks, context):
            start = Unreadable("a definition is no step, so its reason can't be checked", first.place)
    elif not rest and not isinstance(start, Unreadable):
        advice = "write a step as a = b. To go on with the row above, start this one with an operator"
        start = Unreadable(f"this formula stands alone; {advice}", first.place, spelled(first.tokens))
    steps = [_step(side, context, scope) for side in rest]
    for at, (before, step) in enumerate(pairwise(steps), 1):
        if before.relation is Relation.APPROXIMATE:
            fault = Unreadable("≈ ends its chain, since a rounded number equals nothing more", step.place)
            steps[at] = replace(step, reason=fault)
    return Chain(start, tuple(steps), outline.sides[0].place, name)


def _stating(remarks: list[Tokens], context: Context) -> list[Tokens]:
    reasons = ((remark, _reason([remark], context)) for remark in remarks)
    return [remark for remark, r in reasons if isinstance(r, Unreadable) or r.separations or r.equations]


def _new_name(first: Side, second: Side, context: Context) -> str | None:
    """A chain may open with a name. A slip in a formula must never pass for one."""
    tokens, text = first.tokens, spelled(first.tokens)
    found = _QUANTITY.fullmatch(text) if second.sign and second.sign.text == "=" else None
    if (
        not found
        or context.starts_formula(tokens, 0)
        or context.quantity_at(tokens, 0) == (*(t.text for t in tokens),)
    ):
        return None
    name, names = found["name"], context.names
    is_variable = any(names.find(word) or names.find_numbered(word) for word in (name, tokens[0].text))
    is_density = found["arguments"] and len(name) == 1 and name.isascii() and name.islower()
    if (
        is_variable
        or is_density
        or context.has_term(tokens[1:])
        or ("-" in name and context.quantity_at(tokens, 0))
    ):
        return None
    try:
        return (
            text if read_citation(name, context).citation in (Citation(), Citation(lemmas=(name,))) else None
        )
    except InvalidInput:
        return None


def _formula(side: Side, context: Context, scope: Scope) -> Formula | Unreadable:
    if not side.tokens:
        where = f"after {side.sign.text}" if side.sign else "before the first relation"
        return Unreadable(f"a formula is missing {where}", side.place)
    try:
        return formula_of(side.tokens, context, scope)
    except InvalidInput as error:
        return unreadable(error, side.tokens)


def _reason(remarks: list[Tokens], context: Context) -> Reason | Unreadable:
    try:
        return read_reason(remarks, context)
    except InvalidInput as error:
        return unreadable(error, remarks[0])


def _step(side: Side, context: Context, scope: Scope) -> Step:
    relation = RELATIONS[side.sign.text if side.sign else "="]
    right = _formula(side, context, scope)
    if relation is Relation.APPROXIMATE and not isinstance(right, Unreadable | Number):
        if isinstance(right, Negation) and isinstance(right.operand, Number):
            right = Number(-right.operand.value, f"-{right.operand.written}")
        else:
            right = Unreadable("≈ takes a decimal, such as 0.33", side.tokens[0].place, spelled(side.tokens))
    return Step(relation, right, _reason(side.remarks, context), side.place)


def _assumed(chain: Chain) -> list[Equation] | Unreadable:
    sides = [chain.start]
    for step in chain.steps:
        if step.relation is not Relation.EQUAL:
            return Unreadable("only an equation can be assumed", step.place)
        if isinstance(step.reason, Unreadable):
            return step.reason
        if step.reason.separations or step.reason.equations:
            return Unreadable("give each assumption a line of its own, with no reason", step.place)
        sides.append(step.right)
    formulas = [side for side in sides if not isinstance(side, Unreadable)]
    fault = next((side for side in sides if isinstance(side, Unreadable)), None)
    return fault or [Equation(*pair) for pair in pairwise(formulas)]
