"""Words about a whole derivation: whether its effect is identified, and the hedge if it can't be."""

from sphinx_docalc.figures.scene import Scene
from sphinx_docalc.graphs.paths import Arrow, Path
from sphinx_docalc.kernel.formula import Equation, Probability, terms, variables
from sphinx_docalc.project.evidence import Ending, Flaws, Identified, NotIdentifiable
from sphinx_docalc.project.verdicts import Status
from sphinx_docalc.report.document import Explanation, Figure, PageOnly, Phrase, Sentence
from sphinx_docalc.report.explain import explain_evidence, summarise_evidence
from sphinx_docalc.report.model_words import explain_witnesses
from sphinx_docalc.report.phrases import counted, listed, math, names, node_set, phrase, say

_TERMS_IN_A_SUMMARY = 4


@summarise_evidence.register
def _summarise_identified(evidence: Identified) -> Phrase:
    if evidence.formula is None or len(terms(evidence.formula)) > _TERMS_IN_A_SUMMARY:
        return phrase(math(evidence.query), " is identified")
    return phrase("it equals ", math(evidence.formula))


@explain_evidence.register
def _identified(evidence: Identified, status: Status) -> Explanation:
    query = math(evidence.query)
    if evidence.formula is None:
        return (say(query, " can be identified, by a formula too long to write out in one piece."),)
    equation = math(Equation(evidence.query, evidence.formula))
    if status is Status.VERIFIED:
        answer = say("The observed distribution gives the answer: ", equation, ".")
    else:
        answer = say("The effect can be identified, and a right formula is ", equation, ".")
    if not evidence.arbitrary:
        return (answer,)
    return (answer, say("Any value of ", names(evidence.arbitrary), " gives the same result."))


@summarise_evidence.register
def _summarise_hedge(evidence: NotIdentifiable) -> Phrase:
    return phrase("a hedge on ", node_set(evidence.hedge.outer, evidence.graph))


@explain_evidence.register
def _not_identifiable(evidence: NotIdentifiable, status: Status) -> Explanation:
    query, witnesses = evidence.query, evidence.witnesses
    return (
        say(
            math(query, evidence.graph),
            " can't be identified: no formula in the observed distribution equals it in every model.",
        ),
        _hedge_in_words(evidence),
        *_conditions_in_hedge(evidence),
        PageOnly(lambda: (_hedge_figure(evidence),)),
        *(explain_witnesses(witnesses, query) if witnesses else ()),
    )


def _hedge_in_words(evidence: NotIdentifiable) -> Sentence:
    graph, hedge = evidence.graph, evidence.hedge
    actions = names((node for node in hedge.outer if node in hedge.actions), graph)
    reached = graph.descendants(hedge.roots)
    outcomes = [node for node in hedge.outcomes if node in reached]
    onward = () if set(hedge.roots) <= set(outcomes) else phrase(", and on to ", names(outcomes, graph))
    return say(
        phrase("The obstacle is a hedge. Hidden causes tie ", node_set(hedge.outer, graph), " together, "),
        phrase("and its arrows lead to ", names(hedge.roots, graph), onward, ". "),
        phrase("The same holds for the part ", node_set(hedge.inner, graph), ", which has no action. "),
        phrase("So the data can't tell the effect of ", actions, " from that of the hidden causes."),
    )


def _conditions_in_hedge(evidence: NotIdentifiable) -> Explanation:
    """A conditional query has its hedge in a related query, which would puzzle the reader if unsaid."""
    graph, hedge = evidence.graph, evidence.hedge
    acted_on = {value.variable for value in evidence.query.actions}
    asked = set(variables(Probability(evidence.query.outcomes)))
    swapped = [node for node in hedge.actions if node not in acted_on]
    kept = [node for node in hedge.outcomes if node not in asked]
    notes = []
    if swapped:
        notes.append(phrase("observing ", names(swapped, graph), " counts as an action, by rule 2"))
    if kept:
        notes.append(phrase("the effect on ", names(kept, graph), " is needed too, in order to condition"))
    return (say("Here ", listed(notes), "."),) if notes else ()


def _hedge_figure(evidence: NotIdentifiable) -> Figure:
    graph, hedge = evidence.graph, evidence.hedge
    lit = tuple(
        Path(edge, (arrow,))
        for edges, arrow in ((graph.directed, Arrow.FORWARD), (graph.bidirected, Arrow.BOTH))
        for edge in edges
        if set(edge) <= set(hedge.outer)
    )
    caption = ("The hedge, among the observed variables. Its edges are lit, and its inner part is ringed.",)
    return Figure(Scene(graph, lit=lit, marked=hedge.inner), caption=caption)


@summarise_evidence.register
def _summarise_ending(evidence: Ending) -> Phrase:
    left = []
    if evidence.actions:
        left.append(phrase("an action on ", names(evidence.actions)))
    if evidence.latents:
        left.append(phrase("the unobserved ", names(evidence.latents)))
    if left:
        return phrase("the last formula still has ", listed(left))
    return ("the last formula has no action and no unobserved variable",)


@explain_evidence.register
def _ending(evidence: Ending, status: Status) -> Explanation:
    answer = "Not yet identified" if evidence.actions or evidence.latents else "Identified from observed data"
    return (say(answer, ": ", _summarise_ending(evidence), "."),)


@summarise_evidence.register
def _summarise_flaws(evidence: Flaws) -> Phrase:
    return (f"flawed on purpose, in {counted(evidence.count, 'step')}",)


@explain_evidence.register
def _flaws(evidence: Flaws, status: Status) -> Explanation:
    if evidence.count:
        return (say("This derivation is ", _summarise_flaws(evidence), "."),)
    return (
        say("The block is marked :flawed:, but no step of it was found false or miscited."),
        say("Put in the mistake that readers should spot, or remove the option."),
    )
