"""Words for a step that isn't verified."""

from sphinx_docalc.project.evidence import (
    FallsShort,
    LemmaFailsHere,
    NeedsAssumption,
    NeedsNoRule,
    NothingAssumed,
    OnlyEvaluated,
    ReasonFails,
    RestsOnFailure,
    Undecided,
)
from sphinx_docalc.project.verdicts import PastLimit, Problem, Status
from sphinx_docalc.report.citations import citation_phrase, stated_phrase
from sphinx_docalc.report.document import Explanation, Mention, Phrase
from sphinx_docalc.report.explain import explain_evidence, summarise_evidence
from sphinx_docalc.report.phrases import phrase, say
from sphinx_docalc.report.rule_words import RULES


@explain_evidence.register
def _problem(evidence: Problem, status: Status) -> Explanation:
    return (say(evidence.message),)


@explain_evidence.register
def _past_limit(evidence: PastLimit, status: Status) -> Explanation:
    return (say("This is past a work limit, so it wasn't decided: ", evidence.message.rstrip("."), "."),)


@explain_evidence.register
def _undecided(evidence: Undecided, status: Status) -> Explanation:
    return (
        say("Neither a proof nor a counterexample was found."),
        say("If this is true, split it into smaller steps, or cite the rule or lemma that it uses."),
    )


@explain_evidence.register
def _falls_short(evidence: FallsShort, status: Status) -> Explanation:
    citation = evidence.citation
    cited = citation_phrase(citation)
    if evidence.gave_up:
        return (say("No proof from ", cited, " alone was found within the work limit."),)
    if citation.rules:
        limits = "; ".join(f"rule {rule} only {RULES[rule].does}" for rule in sorted(citation.rules))
        return (say("This doesn't follow from ", cited, f" alone: {limits}."),)
    if citation.probability and not (citation.criteria or citation.lemmas or citation.assumption):
        return (say("This doesn't follow from probability alone, which knows nothing of the graph."),)
    return (say("This doesn't follow from ", cited, " alone."),)


@explain_evidence.register
def _needs_no_rule(evidence: NeedsNoRule, status: Status) -> Explanation:
    return (say("This step needs no rule or criterion, since it holds in every graph."),)


@explain_evidence.register
def _nothing_assumed(evidence: NothingAssumed, status: Status) -> Explanation:
    return (
        say("The reason cites an assumption, but this block has none. State it on a line “assume a = b”."),
    )


@explain_evidence.register
def _reason_fails(evidence: ReasonFails, status: Status) -> Explanation:
    outcome = "is false" if status is Status.FALSE else "isn't verified"
    return (say("The reason states that ", stated_phrase(evidence.stated, None), f", which {outcome}."),)


@explain_evidence.register
def _needs_assumption(evidence: NeedsAssumption, status: Status) -> Explanation:
    return (say("This follows from what the block assumes, but a step must say so: add “by assumption”."),)


@summarise_evidence.register
def _summarise_only_evaluated(evidence: OnlyEvaluated) -> Phrase:
    return phrase("the appeal to ", citation_phrase(evidence.citation), " is not checked")


@explain_evidence.register
def _only_evaluated(evidence: OnlyEvaluated, status: Status) -> Explanation:
    return (say("This step rests on the model's own numbers, so ", _summarise_only_evaluated(evidence), "."),)


@explain_evidence.register
def _lemma_fails_here(evidence: LemmaFailsHere, status: Status) -> Explanation:
    return (
        say("Lemma ", Mention(evidence.name), " holds where it is proved, but doesn't carry over to here."),
    )


@explain_evidence.register
def _rests_on_failure(evidence: RestsOnFailure, status: Status) -> Explanation:
    if evidence.name is None:
        return (say("This step can't be checked until the formula before it can be read."),)
    return (
        say("This rests on ", Mention(evidence.name), ", which has a failure of its own. Mend that first."),
    )
