"""The one road from evidence to words. Each `*_words` module registers its kinds here."""

from functools import singledispatch

from sphinx_docalc.project.verdicts import Evidence, Status, Verdict
from sphinx_docalc.report.document import Explanation, Phrase


@singledispatch
def explain_evidence(evidence: Evidence, status: Status) -> Explanation:
    """`status` is that of the verdict which the evidence belongs to."""
    raise NotImplementedError(f"no words for {type(evidence).__name__}")


@singledispatch
def summarise_evidence(evidence: Evidence) -> Phrase:
    """A few words, in lower case and cheap to make, beside a verified result. Most kinds have none."""
    return ()


def explain(verdict: Verdict) -> Explanation:
    """Other layers import this from `report.verdicts`, which loads the words for every kind."""
    return tuple(piece for each in verdict.evidence for piece in explain_evidence(each, verdict.status))
