"""Claims about every graph of a family."""

from sphinx_docalc.errors import InvalidInput
from sphinx_docalc.notation.claims.syntax import Condition, Family, GraphClaim
from sphinx_docalc.project.claims.checks import check_claim
from sphinx_docalc.project.families.evidence import BrokenBy, InEveryGraph
from sphinx_docalc.project.families.matches import matches
from sphinx_docalc.project.families.members import MAX_FAMILY_VARIABLES, members_of
from sphinx_docalc.project.verdicts import Status, Verdict

__all__ = ["check_family_claim", "matches", "require_members"]


def require_members(family: Family) -> None:
    """Anything at all would hold in every graph of an empty family."""
    if not members_of(family):
        size = f" of up to {MAX_FAMILY_VARIABLES} variables" if family.sets else ""
        raise InvalidInput(f"no graph{size} meets all of these conditions, so nothing can be shown from them")


def check_family_claim(family: Family, claim: GraphClaim) -> Verdict:
    if not isinstance(claim, Condition):
        raise InvalidInput(
            "a family's graphs may have any other nodes and edges, so a claim on it must be a separation, "
            "ancestor, descendant or a criterion; for this one, name a single graph with :graph:"
        )
    require_members(family)
    for members in members_of(family):
        if breaking := members.breaking(claim):
            graph, translation = members.graph(breaking[0]), members.translation
            why = check_claim(graph, translation.statement(claim)).evidence
            return Verdict(Status.FALSE, (BrokenBy(graph, (*translation.images.items(),)), *why))
    return Verdict(Status.VERIFIED, (InEveryGraph(family, sum(len(m.codes) for m in members_of(family))),))
