"""Rows into chains. A piece that can't be read is kept as `Unreadable`, so the rest is still checked."""

from collections.abc import Callable, Sequence
from itertools import pairwise

from msgspec.structs import replace

from sphinx_docalc.errors import InvalidInput, Place
from sphinx_docalc.graphs.graph import Graph
from sphinx_docalc.kernel.formula import Equation, Formula, Named, Negation, Number, terms
from sphinx_docalc.kernel.looks import Look
from sphinx_docalc.notation.derivations.assumptions import assumptions_of
from sphinx_docalc.notation.derivations.outline import Outline, Side, outlines
from sphinx_docalc.notation.derivations.quantities import is_new_name
from sphinx_docalc.notation.derivations.reasons import read_reason
from sphinx_docalc.notation.derivations.syntax import (
    Assumption,
    Chain,
    Derivation,
    Reason,
    Relation,
    Step,
    Unreadable,
)
from sphinx_docalc.notation.formulas.context import Context, no_lemma
from sphinx_docalc.notation.formulas.reading import formula_of
from sphinx_docalc.notation.formulas.scopes import Scope
from sphinx_docalc.notation.text.macros import NO_MACROS, Macros
from sphinx_docalc.notation.text.rows import read_rows
from sphinx_docalc.notation.text.tokens import Tokens, quoted, spelled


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
    chains, assumptions, has_unreadable = [], dict[Equation, Assumption](), False
    for outline in outlines(rows, context):
        chain = _chain(outline, context)
        if not outline.assumed:
            chains.append(chain)
        elif isinstance(found := assumptions_of(chain, context.names), Unreadable):
            chains.append(_unreadable_chain(found))
            has_unreadable = True
        else:
            assumptions |= found
    return Derivation(tuple(chains), assumptions, has_unreadable)


def unreadable(error: InvalidInput, tokens: Tokens) -> Unreadable:
    return Unreadable(error.message, error.place or (tokens[0].place if tokens else Place(0)), quoted(tokens))


def _unreadable_chain(fault: Unreadable) -> Chain:
    return Chain(fault, (), fault.place)


def _chain(outline: Outline, context: Context) -> Chain:
    first, *rest = outline.sides
    scope, name, comment = Scope(context), None, ""
    if (
        rest
        and not outline.assumed
        and rest[0].relation is Relation.EQUAL
        and is_new_name(first.tokens, context)
    ):
        name, definition, rest = spelled(first.tokens), rest[0], rest[1:]
        start = _formula(definition, context, scope)
        if not isinstance(start, Unreadable) and (
            known := context.namesake(first.tokens, is_number=not terms(start))
        ):
            advice = f"to state its value, write {known} as it was defined, or write out its formula"
            start = Unreadable(f"{name} would be a new name, and claim nothing; {advice}", first.place, name)
        context.define(first.tokens, None if isinstance(start, Unreadable) else Named(name, start))
        reasons = [_reason([remark], context) for remark in definition.remarks]
        start = _fault_of_definition(name, definition, reasons, rest) or start
        comment = "; ".join(
            r.comment for r in reasons if isinstance(r, Reason) and r.comment and not r.states
        )
    else:
        start = _formula(first, context, scope)
        if not rest and not isinstance(start, Unreadable):
            advice = "write a step as a = b, or start this row with an operator to go on with the one above"
            start = Unreadable(f"this formula stands alone; {advice}", first.place, quoted(first.tokens))
    steps = [_step(side, context, scope) for side in rest]
    for at, (before, step) in enumerate(pairwise(steps), 1):
        if before.relation is Relation.APPROXIMATE:
            fault = Unreadable("≈ ends its chain, since a rounded number equals nothing more", step.place)
            steps[at] = replace(step, reason=fault)
    return Chain(start, tuple(steps), first.place, name, comment)


def _fault_of_definition(
    name: str, definition: Side, reasons: list[Reason | Unreadable], rest: list[Side]
) -> Unreadable | None:
    """A definition is no step. What its remarks state is checked with the next one."""
    for remark, reason in zip(definition.remarks, reasons, strict=True):
        if isinstance(reason, Unreadable):
            return reason
        cited, states = reason.citation, reason.states
        # Words before the name introduce the whole chain.
        introduces = rest and remark and remark[0].place < definition.place
        if (states and not rest) or ((cited.rules or cited.criteria or cited.lemmas) and not introduces):
            advice = f"first say what it stands for, as in {name} = P(y | do(x)) = ..."
            problem = f"this only defines {name}, so its reason has no step to justify; {advice}"
            return Unreadable(problem, definition.place, quoted(definition.tokens))
        if states:
            rest[0].remarks.insert(0, remark)
    return None


def _formula(side: Side, context: Context, scope: Scope) -> Formula | Unreadable:
    if not side.tokens:
        where = f"after {side.sign.text}" if side.sign else "before this sign"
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
    relation = side.relation
    right = _formula(side, context, scope)
    if relation is Relation.APPROXIMATE and not isinstance(right, Unreadable | Number):
        if isinstance(right, Negation) and isinstance(right.operand, Number):
            right = Number(-right.operand.value, Look(digits=f"-{right.operand.look.digits}"))
        else:
            right = Unreadable("≈ takes a decimal, such as 0.33", side.tokens[0].place, quoted(side.tokens))
    return Step(relation, right, _reason(side.remarks, context), side.place)
