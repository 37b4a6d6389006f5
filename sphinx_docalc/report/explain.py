"""The one road from evidence to words. Each `*_words` module registers its kinds here."""

from functools import singledispatch

from sphinx_docalc.project.verdicts import Evidence, Status
from sphinx_docalc.report.document import Explanation


@singledispatch
def explain_evidence(evidence: Evidence, status: Status) -> Explanation:
    """`status` is that of the verdict which the evidence belongs to."""
    raise NotImplementedError(f"no words for {type(evidence).__name__}")
