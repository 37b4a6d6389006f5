"""Words for a family, and for what holds or fails in its graphs."""

from sphinx_docalc.figures.scene import Scene
from sphinx_docalc.graphs.graph import Graph
from sphinx_docalc.graphs.paths import edges_of
from sphinx_docalc.notation.claims.syntax import Family, Instrument, Meets
from sphinx_docalc.project.families.evidence import BrokenBy, ByCases, ConditionUnmet, InEveryGraph, Roles
from sphinx_docalc.project.families.members import MAX_FAMILY_VARIABLES
from sphinx_docalc.project.verdicts import Status
from sphinx_docalc.report.citations import reason_for
from sphinx_docalc.report.claim_phrases import claim_phrase, one_or_set
from sphinx_docalc.report.document import Explanation, Figure, PageOnly, Phrase
from sphinx_docalc.report.explain import explain_evidence, summarise_evidence
from sphinx_docalc.report.phrases import capitalised, counted, join, listed, math, names, phrase, say

CASES_SHOWN = 3


def _bound(family: Family) -> str:
    bound = f"checked for up to {MAX_FAMILY_VARIABLES} variables"
    return bound if len(family.variables) < MAX_FAMILY_VARIABLES else f"{bound}, so only one in each set"


def describe_family(family: Family) -> Explanation:
    graph, singles = family.vocabulary, [name for name in family.variables if name not in family.sets]
    kinds = (
        phrase(f"the observed {noun}{'s' if nodes[1:] else ''} ", names(nodes, graph))
        for noun, nodes in (("variable", singles), ("set", family.sets))
        if nodes
    )
    opening = phrase("Any graph with ", join(kinds, " and "), ", whatever other nodes it has")
    conditions = [claim_phrase(condition, graph, family.sets) for condition in family.conditions]
    if len(conditions) < 2:
        described: Explanation = (say(opening, *(phrase(", in which ", each) for each in conditions), "."),)
    else:
        described = (say(opening, ", in which:"), *(say(capitalised(each), ".") for each in conditions))
    return (*described, say(f"With sets, a result is {_bound(family)}.")) if family.sets else described


@summarise_evidence.register
def _summarise_every(evidence: InEveryGraph) -> Phrase:
    return (_bound(evidence.family) if evidence.family.sets else "for every graph",)


@explain_evidence.register
def _every(evidence: InEveryGraph, status: Status) -> Explanation:
    family, graphs = evidence.family, counted(evidence.graphs, "graph")
    if family.sets:
        scope = say(
            f"This is {_bound(family)}. That counts the members of ",
            names(family.sets, family.vocabulary),
            f". It holds in the {graphs} of that size that meet the conditions. Larger sets were not tried.",
        )
    else:
        scope = say(
            "This is proved for every graph that meets the conditions. It holds in each one on ",
            names(family.variables, family.vocabulary),
            f" alone ({graphs}), and any larger graph becomes one of those once its other nodes are hidden.",
        )
    return (
        (
            scope,
            say("It is enough to argue in the largest of them. The argument here is shown in one of those."),
        )
        if evidence.largest
        else (scope,)
    )


@summarise_evidence.register
def _summarise_cases(evidence: ByCases) -> Phrase:
    return phrase(reason_for([move for case in evidence.cases for move in case.moves]), ", case by case")


@explain_evidence.register
def _cases(evidence: ByCases, status: Status) -> Explanation:
    def in_full() -> Explanation:
        return tuple(
            piece
            for case in evidence.cases[:CASES_SHOWN]
            for piece in (
                say("In the graph that has ", _edges(case.graph), ":"),
                *explain_evidence(case, Status.VERIFIED),
            )
        )

    shown = f" Here are {CASES_SHOWN} of them." if len(evidence.cases) > CASES_SHOWN else ""
    opening = say("The step is true by ", _summarise_cases(evidence), ".")
    return (opening, PageOnly(lambda: (say(f"It takes {len(evidence.cases)} arguments.{shown}"), *in_full())))


def _edges(graph: Graph) -> Phrase:
    edges = [math(edge, graph) for edge in edges_of(graph)]
    return phrase("the edges " if edges[1:] else "the one edge ", listed(edges)) if edges else ("no edges",)


def _roles(roles: Roles, graph: Graph) -> Phrase:
    """A node that stands for its namesake goes without saying."""
    each = [phrase(one_or_set(nodes, graph), " as ", math(name)) for name, nodes in roles if nodes != (name,)]
    return phrase(", taking ", listed(each)) if each else ()


@explain_evidence.register
def _broken(evidence: BrokenBy, status: Status) -> Explanation:
    graph = evidence.graph
    if evidence.is_smallest:
        opening = "The smallest graph that meets the conditions and breaks this has "
    else:
        fates = {Status.FALSE: "This is false", Status.MISCITED: "The reason fails"}
        opening = f"{fates.get(status, 'This is undecided')} in the graph of the family that has "
    sentence = say(opening, _edges(graph), _roles(evidence.sets, graph), ".")
    return (sentence, PageOnly((Figure(Scene(graph)),)))


@explain_evidence.register
def _unmet(evidence: ConditionUnmet, status: Status) -> Explanation:
    graph, condition = evidence.graph, evidence.condition
    failure = phrase("One of its conditions fails", _roles(evidence.roles, graph))
    # The words for a criterion begin by saying which it is.
    if isinstance(condition, Meets | Instrument):
        return (say(failure, "."),)
    return (say(failure, ": that ", claim_phrase(condition, graph), "."),)
