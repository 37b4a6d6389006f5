"""A verdict in words: in full, in brief, and as a message."""

from sphinx_docalc.project.verdicts import Status, Verdict

# Importing these registers their kinds of evidence.
from sphinx_docalc.report import (  # noqa: F401
    claim_words,
    failure_words,
    family_words,
    identify_words,
    model_words,
    move_words,
    path_words,
    rule_words,
)
from sphinx_docalc.report.citations import citation_phrase
from sphinx_docalc.report.document import Phrase
from sphinx_docalc.report.explain import explain, summarise_evidence
from sphinx_docalc.report.phrases import join, plain_text
from sphinx_docalc.report.text import as_text

__all__ = ["MEANINGS", "citation_phrase", "explain", "message", "summary"]

MEANINGS = {
    Status.VERIFIED: "holds",
    Status.FALSE: "doesn't hold",
    Status.MISCITED: "true, but not for the reason given",
    Status.UNPROVED: "neither proved nor refuted",
    Status.INVALID: "can't be checked as written",
}


def summary(verdict: Verdict) -> Phrase:
    """The few words beside a step, such as `rule 2: Y _||_ X | Z in G[under X]`."""
    found = map(summarise_evidence, verdict.evidence) if verdict.verified else ()
    return join(dict.fromkeys(filter(None, found)), "; ") or (MEANINGS[verdict.status],)


def message(verdict: Verdict) -> str:
    """One line if the verdict is verified, and otherwise a few that say what is wrong."""
    return ("" if verdict.verified else as_text(explain(verdict))) or plain_text(summary(verdict))
