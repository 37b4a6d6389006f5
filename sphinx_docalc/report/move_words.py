"""Words for a proved step: its rules, criteria, lemmas and assumptions."""

from sphinx_docalc.graphs.graph import Graph
from sphinx_docalc.kernel.moves import (
    Algebra,
    AssumptionUse,
    CriterionUse,
    Factorisation,
    LemmaUse,
    Move,
    RuleUse,
)
from sphinx_docalc.kernel.proof import equation_of
from sphinx_docalc.project.claims.checks import check_criterion
from sphinx_docalc.project.evidence import Assumes, Justified, NonZero
from sphinx_docalc.project.verdicts import Status
from sphinx_docalc.report.citations import reason_for
from sphinx_docalc.report.document import Explanation, Mention, PageOnly, Phrase
from sphinx_docalc.report.explain import explain, explain_evidence, summarise_evidence
from sphinx_docalc.report.phrases import counted, join, listed, math, node_set, phrase, say
from sphinx_docalc.report.rule_words import explain_rule, rule_summary

# With more moves than this, a summary names them and leaves their conditions to the explanation.
MOST_CONDITIONS = 3


@summarise_evidence.register
def _summarise_moves(evidence: Justified) -> Phrase:
    each = dict.fromkeys(_move_summary(move, evidence.graph) for move in evidence.moves)
    return join(each, "; ") if len(each) <= MOST_CONDITIONS else reason_for(evidence.moves)


def _move_summary(move: Move, graph: Graph) -> Phrase:
    match move:
        case RuleUse():
            return rule_summary(move, graph)
        case CriterionUse():
            return phrase(reason_for([move]), ", with ", node_set(move.through, graph))
        case _:
            return reason_for([move])


@explain_evidence.register
def _explain_moves(evidence: Justified, status: Status) -> Explanation:
    def in_full() -> Explanation:
        return tuple(piece for move in evidence.moves for piece in _explain_move(move, evidence.graph))

    if status is Status.VERIFIED:
        return in_full()
    reason, moves = reason_for(evidence.moves), _summarise_moves(evidence)
    detail = () if moves == reason else phrase(" (", moves, ")")
    if status is Status.MISCITED:
        return (
            say("The step is true, and “by ", reason, "” would justify it", detail, "."),
            PageOnly(in_full),
        )
    return (say("The two sides are equal, by ", moves, "."), PageOnly(in_full))


def _explain_move(move: Move, graph: Graph) -> Explanation:
    match move:
        case Algebra():
            return (say("This is probability and algebra alone, so it holds in any graph."),)
        case Factorisation():
            return (
                say(
                    "The distribution is a product of one factor for each variable given its parents, and an "
                    "action deletes the factor of the variable that it sets. Written so, the sides are equal."
                ),
            )
        case RuleUse():
            return explain_rule(move, graph)
        case CriterionUse():
            equation = math(equation_of(move), graph)
            return (
                say(f"The {move.criterion.value} criterion gives ", equation, "."),
                PageOnly(lambda: explain(check_criterion(graph, move))),
            )
        case LemmaUse(name=name):
            source = "An earlier line" if name is None else phrase("Lemma ", Mention(name))
            return (say(source, " gives ", math(equation_of(move), graph), "."),)
        case AssumptionUse():
            return (say("By assumption, ", math(equation_of(move), graph), "."),)


@summarise_evidence.register
def _summarise_assumptions(evidence: Assumes) -> Phrase:
    return phrase("resting on ", listed(map(math, evidence.assumptions)))


@explain_evidence.register
def _explain_assumptions(evidence: Assumes, status: Status) -> Explanation:
    number = len(evidence.assumptions)
    what = "an assumption" if number == 1 else counted(number, "assumption")
    return (
        say(f"This rests on {what}, taken without proof: ", listed(map(math, evidence.assumptions)), "."),
    )


@summarise_evidence.register
def _summarise_divisors(evidence: NonZero) -> Phrase:
    verb = "isn't" if len(evidence.divisors) == 1 else "aren't"
    return phrase("where ", listed(map(math, evidence.divisors)), f" {verb} zero")


@explain_evidence.register
def _explain_divisors(evidence: NonZero, status: Status) -> Explanation:
    return (say("This holds only ", _summarise_divisors(evidence), "."),)
