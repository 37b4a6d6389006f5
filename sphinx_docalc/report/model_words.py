"""Words for what models show: a counterexample, two witnesses, a step's value, a misfit."""

from sphinx_docalc.graphs.graph import Nodes
from sphinx_docalc.graphs.paths import Arrow, Path
from sphinx_docalc.kernel.formula import Formula, Negation, Number, Probability, terms
from sphinx_docalc.models.evaluation import Case
from sphinx_docalc.models.model import Model
from sphinx_docalc.models.rounding import as_decimal
from sphinx_docalc.models.witness import Witnesses
from sphinx_docalc.notation.derivations.syntax import Relation
from sphinx_docalc.project.evidence import Differs
from sphinx_docalc.project.models.evidence import (
    Compared,
    Evaluated,
    ExtraArrow,
    ExtraCommonCause,
    ExtraValue,
    Fits,
    MissingVariables,
    NoValue,
    SymbolValues,
    WronglyHidden,
    WronglyObserved,
)
from sphinx_docalc.project.verdicts import Status
from sphinx_docalc.report.document import Explanation, Mention, PageOnly, Phrase, SideBySide, Table
from sphinx_docalc.report.explain import explain_evidence, summarise_evidence
from sphinx_docalc.report.model_displays import (
    chosen_equations,
    describe_model,
    distribution_table,
    figure,
    pasteable,
)
from sphinx_docalc.report.model_numbers import chance_of, exact, is_writable, state, symbol, symbol_values
from sphinx_docalc.report.phrases import capitalised, counted, join, listed, math, names, phrase, say

__all__ = ["describe_model", "explain_witnesses"]

_NAMES_SHOWN = 6
_LONGEST_SIDE = 60


def _at(values: SymbolValues) -> Phrase:
    return phrase("for ", symbol_values(values), ", ") if values else ()


def _side(formula: Formula, which: str) -> Phrase:
    written = math(formula)
    return (
        phrase(written) if terms(formula) and len(written.plain) <= _LONGEST_SIDE else (f"the {which} side",)
    )


def _both_sides(left: Formula, right: Formula, case: Case, link: str = "but") -> Phrase:
    one = phrase(_at(case.values), _side(left, "left"), " is ", exact(case.left, case.right))
    gap = abs(case.left - case.right)
    unseen = phrase(" (they differ by ", exact(gap), ")") if gap < 1 and not is_writable(gap) else ()
    if link == "but" and isinstance(right.operand if isinstance(right, Negation) else right, Number):
        return phrase(one, ", not ", math(right), unseen)
    return phrase(one, f", {link} ", _side(right, "right"), " is ", exact(case.right, case.left), unseen)


def _some(nodes: Nodes) -> Phrase:
    if len(nodes) <= _NAMES_SHOWN:
        return names(nodes)
    return phrase(join(map(math, nodes[: _NAMES_SHOWN - 1])), f" and {len(nodes) - _NAMES_SHOWN + 1:,} more")


def _asides(model: Model, relevant: Nodes) -> Phrase:
    """What the equations that are shown leave unsaid."""
    hidden = tuple(name for name in relevant if name in model.latent)
    rest = tuple(name for name in model.by_name if name not in relevant)
    notes = [phrase(_some(hidden), " unobserved")] if hidden else []
    notes += [phrase(_some(rest), " drawn evenly and independently")] if rest else []
    return phrase(", with ", listed(notes)) if notes else ()


@summarise_evidence.register
def _summarise_differs(evidence: Differs) -> Phrase:
    return ("the sides differ in a model of the graph",)


@explain_evidence.register
def _differs(evidence: Differs, status: Status) -> Explanation:
    found, equation = evidence.counterexample, evidence.equation
    sides = _both_sides(equation.left, equation.right, found.difference)
    if not found.relevant:
        return (say(capitalised(sides), "."),)
    opening = phrase("The sides differ in this model of the graph", _asides(found.model, found.relevant), ":")
    hints = (
        say(
            phrase(math(name), " has a value here that the step doesn't name. If it has no other values, "),
            phrase(f"say so in the graph: “{name} in {{{', '.join(map(str, named))}}}”."),
        )
        for name, named in found.widened[:1]
    )
    return (
        chosen_equations(found.model, found.relevant, opening),
        say("There, ", sides, "."),
        *hints,
        PageOnly(lambda: (pasteable(found.model, "counterexample"),)),
    )


def explain_witnesses(witnesses: Witnesses, query: Probability) -> Explanation:
    first, second, difference = witnesses.first, witnesses.second, witnesses.difference
    changed = tuple(name for name in witnesses.relevant if first.by_name[name] != second.by_name[name])
    return (
        say(
            "These two models of the graph give the same observed distribution",
            _asides(first, witnesses.relevant),
            ".",
        ),
        chosen_equations(first, witnesses.relevant, ("The first:",)),
        chosen_equations(second, changed, ("The second differs only in this:",)),
        say(
            phrase("Yet ", _at(difference.values), math(query), " is "),
            phrase(exact(difference.left, difference.right), " in the first, and "),
            phrase(exact(difference.right, difference.left), " in the second."),
        ),
        PageOnly(
            lambda: (
                *distribution_table([first]),
                SideBySide(((pasteable(first, "first-model"),), (pasteable(second, "second-model"),))),
            )
        ),
    )


@summarise_evidence.register
def _summarise_evaluated(evidence: Evaluated) -> Phrase:
    case = evidence.deciding or evidence.cases[0]
    if evidence.count > 1 and not evidence.deciding:
        return (f"evaluated exactly, in {_every_case(evidence)}",)
    if evidence.relation is Relation.APPROXIMATE or case.left == case.right:
        return phrase(_at(case.values), "the exact value is ", exact(case.left))
    sides = (exact(case.left, case.right), " against ", exact(case.right, case.left))
    return phrase(_at(case.values), sides)


@explain_evidence.register
def _evaluated(evidence: Evaluated, status: Status) -> Explanation:
    if evidence.count == 1:
        return (say("In this model, ", _outcome(evidence), "."),)
    return (say("In this model, ", _outcome(evidence), "."), PageOnly(lambda: (_cases(evidence),)))


def _every_case(evidence: Evaluated) -> str:
    return "both cases" if evidence.count == 2 else f"all {evidence.count:,} cases"


def _outcome(evidence: Evaluated) -> Phrase:
    left, right, case = evidence.left, evidence.right, evidence.deciding or evidence.cases[0]
    equal = evidence.relation in (Relation.EQUAL, Relation.UNEQUAL)
    if evidence.count > 1 and not evidence.deciding:
        return (f"{'the sides are equal' if equal else 'this holds'} in {_every_case(evidence)}",)
    if (places := evidence.places) is not None and is_writable(case.left):
        value = phrase(_at(case.values), _side(left, "left"), " is ", exact(case.left, case.right))
        wrong = () if evidence.holds else phrase(", not ", math(right))
        return phrase(
            value, f", which to {counted(places, 'place')} is {as_decimal(case.left, places)}", wrong
        )
    if case.left == case.right:
        return phrase(_at(case.values), "both sides are ", exact(case.left))
    if equal or places is not None:
        return _both_sides(left, right, case)
    greater = "left" if case.left > case.right else "right"
    return phrase(_both_sides(left, right, case, "and"), f", so the {greater} is the greater")


def _cases(evidence: Evaluated) -> Table:
    symbols = (phrase(symbol(each)) for each, _ in evidence.cases[0].values)
    rows = (
        (*((state(value),) for _, value in case.values), (exact(case.left),), (exact(case.right),))
        for case in evidence.cases
    )
    caption = (f"The first {len(evidence.cases)} cases.",) if len(evidence.cases) < evidence.count else ()
    return Table((*symbols, ("left side",), ("right side",)), tuple(rows), caption)


@explain_evidence.register
def _no_value(evidence: NoValue, status: Status) -> Explanation:
    part, where = evidence.part, _at(evidence.values)
    if not isinstance(part, Probability):
        return (say("In this model, ", where, "the divisor ", math(part.divisor), " is zero."),)
    condition = Probability(
        part.conditions, tuple(each for each in part.given if each not in part.conditions)
    )
    return (
        say(
            "This conditions on an event of probability zero: ",
            where,
            math(condition),
            " is 0 in this model.",
        ),
    )


@summarise_evidence.register
def _summarise_fits(evidence: Fits) -> Phrase:
    return ("the model fits its graph",)


@explain_evidence.register
def _fits(evidence: Fits, status: Status) -> Explanation:
    return (say("The model has the graph's observed variables, and no dependence that the graph rules out."),)


@explain_evidence.register
def _missing(evidence: MissingVariables, status: Status) -> Explanation:
    return (say("The graph observes ", _some(evidence.nodes), ", which this model doesn't define."),)


@explain_evidence.register
def _wrongly_hidden(evidence: WronglyHidden, status: Status) -> Explanation:
    return (say("The graph observes ", math(evidence.node), ", but this model doesn't."),)


@explain_evidence.register
def _wrongly_observed(evidence: WronglyObserved, status: Status) -> Explanation:
    there = "is latent in the graph" if evidence.latent else "isn't in the graph"
    return (
        say(math(evidence.node), f" is observed in this model, but {there}."),
        say(f"If it is unobserved here too, add the line “latent {evidence.node}”."),
    )


@explain_evidence.register
def _extra_arrow(evidence: ExtraArrow, status: Status) -> Explanation:
    start, *between, end = evidence.path
    through = phrase(" through ", _some(tuple(between))) if between else ()
    return (
        say(
            phrase("This equation makes ", math(end), " depend on ", math(start), through),
            phrase(", but the graph has no arrow ", math(Path((start, end), (Arrow.FORWARD,))), "."),
        ),
    )


@explain_evidence.register
def _extra_common_cause(evidence: ExtraCommonCause, status: Status) -> Explanation:
    ends = (evidence.one, evidence.other)
    return (
        say(
            phrase("This equation makes ", math(evidence.cause), " a hidden common cause of ", names(ends)),
            phrase(", but the graph has none: it lacks ", math(Path(ends, (Arrow.BOTH,))), "."),
        ),
    )


@explain_evidence.register
def _extra_value(evidence: ExtraValue, status: Status) -> Explanation:
    return (
        say(
            phrase("Here ", math(evidence.node), " can be ", state(evidence.value)),
            phrase(", but the graph gives it only the values ", listed(map(state, evidence.declared)), "."),
        ),
    )


@summarise_evidence.register
def _summarise_compared(evidence: Compared) -> Phrase:
    first, second = evidence.models
    if set(first.observed) != set(second.observed):
        return ("they observe different variables",)
    if evidence.discrepancy:
        return phrase("they differ in ", chance_of(evidence.discrepancy.event))
    return phrase("the same distribution of ", _some(first.observed) or "no variables")


@explain_evidence.register
def _compared(evidence: Compared, status: Status) -> Explanation:
    return (say(_comparison(evidence), "."), PageOnly(lambda: _side_by_side(evidence)))


def _comparison(evidence: Compared) -> Phrase:
    mentions, models = [*map(Mention, evidence.names)], evidence.models
    only = [
        phrase("only ", mention, " observes ", _some(extra))
        for mention, model, other in zip(mentions, models, models[::-1], strict=True)
        if (extra := tuple(name for name in model.observed if name not in other.observed))
    ]
    if only:
        return phrase("The models observe different variables: ", listed(only))
    if found := evidence.discrepancy:
        return phrase(
            phrase("The distributions differ: ", chance_of(found.event), " is "),
            phrase(exact(found.first, found.second), " in ", mentions[0], ", but "),
            phrase(exact(found.second, found.first), " in ", mentions[1]),
        )
    return phrase(listed(mentions), " give ", _summarise_compared(evidence))


def _side_by_side(evidence: Compared) -> Explanation:
    first, second = evidence.models
    titles = [phrase(Mention(name)) for name in evidence.names]
    columns = (
        (chosen_equations(model, tuple(model.by_name), title), *figure(model))
        for title, model in zip(titles, evidence.models, strict=True)
    )
    comparable = set(first.observed) == set(second.observed)
    return (SideBySide(tuple(columns)), *(distribution_table(evidence.models, titles) if comparable else ()))
