"""Words for a family, and for what holds or fails in its graphs."""

from sphinx_docalc.figures.scene import Scene
from sphinx_docalc.graphs.graph import Graph
from sphinx_docalc.graphs.paths import edges_of
from sphinx_docalc.notation.claim_syntax import Family
from sphinx_docalc.project.family_evidence import BrokenBy, ByCases, ConditionUnmet, InEveryGraph, Roles
from sphinx_docalc.project.family_members import MAX_FAMILY_VARIABLES
from sphinx_docalc.project.verdicts import Status
from sphinx_docalc.report.citations import reason_for
from sphinx_docalc.report.claim_phrases import claim_phrase, one_or_set
from sphinx_docalc.report.document import Explanation, Figure, PageOnly, Phrase
from sphinx_docalc.report.explain import explain_evidence, summarise_evidence
from sphinx_docalc.report.phrases import capitalised, counted, join, listed, math, names, phrase, say

CASES_SHOWN = 3
_BOUND = f"checked for up to {MAX_FAMILY_VARIABLES} variables"


def describe_family(family: Family) -> Explanation:
    graph, kinds = family.vocabulary, []
    seen = [name for name in family.variables if name not in graph.latent]
    for noun, nodes in (
        ("observed variable", [name for name in seen if name not in family.sets]),
        ("observed set", [name for name in seen if name in family.sets]),
        ("latent", [name for name in family.variables if name in graph.latent]),
    ):
        if nodes:
            kinds.append(phrase(f"the {noun}{'s' if nodes[1:] else ''} ", names(nodes, graph)))
    opening = phrase("Any graph with ", join(kinds, " and "), ", whatever other nodes it has")
    conditions = [claim_phrase(condition, graph) for condition in family.conditions]
    if len(conditions) < 2:
        described: Explanation = (say(opening, *(phrase(", in which ", each) for each in conditions), "."),)
    else:
        described = (say(opening, ", in which:"), *(say(capitalised(each), ".") for each in conditions))
    return (*described, say(f"With sets, a result is {_BOUND} in all.")) if family.sets else described


@summarise_evidence.register
def _summarise_every(evidence: InEveryGraph) -> Phrase:
    return (_BOUND if evidence.family.sets else "for every graph",)


@explain_evidence.register
def _every(evidence: InEveryGraph, status: Status) -> Explanation:
    family, graphs = evidence.family, counted(evidence.graphs, "graph")
    if family.sets:
        single = len(family.variables) == MAX_FAMILY_VARIABLES
        sizes = "That leaves room for one variable in each set. " if single else ""
        scope = say(
            f"This is {_BOUND}, counting the members of ",
            names(family.sets, family.vocabulary),
            f": it holds in the {graphs} of that size that meet the conditions. ",
            f"{sizes}Larger sets were not tried.",
        )
    else:
        scope = say(
            "This is proved for every graph that meets the conditions. It holds in each one on ",
            names(family.variables, family.vocabulary),
            f" alone ({graphs}), and any larger graph becomes one of those once its other nodes are hidden.",
        )
    return (scope, say("Any figure below shows one of the largest.")) if evidence.largest else (scope,)


@summarise_evidence.register
def _summarise_cases(evidence: ByCases) -> Phrase:
    return phrase(reason_for([move for case in evidence.cases for move in case.moves]), ", case by case")


@explain_evidence.register
def _cases(evidence: ByCases, status: Status) -> Explanation:
    def in_full() -> Explanation:
        return tuple(
            piece
            for case in evidence.cases[:CASES_SHOWN]
            for piece in (say("In ", _drawn(case.graph), ":"), *explain_evidence(case, Status.VERIFIED))
        )

    shown = f" Here are {CASES_SHOWN} of them." if len(evidence.cases) > CASES_SHOWN else ""
    opening = say("The step is true by ", _summarise_cases(evidence), ".")
    return (opening, PageOnly(lambda: (say(f"It takes {len(evidence.cases)} arguments.{shown}"), *in_full())))


def _drawn(graph: Graph) -> Phrase:
    edges = [math(edge, graph) for edge in edges_of(graph)]
    return phrase("the graph with ", listed(edges) or "no edges")


def _roles(roles: Roles, graph: Graph) -> Phrase:
    return listed(phrase(one_or_set(nodes, graph), " as ", math(name)) for name, nodes in roles)


@explain_evidence.register
def _broken(evidence: BrokenBy, status: Status) -> Explanation:
    graph = evidence.graph
    where = phrase(_drawn(graph), phrase(", taking ", _roles(evidence.sets, graph)) if evidence.sets else ())
    if evidence.is_smallest:
        opening = "The smallest graph that meets the conditions and breaks this is "
    else:
        fate = {Status.FALSE: "this is false", Status.MISCITED: "the reason fails"}.get(
            status, "this is undecided"
        )
        opening = f"Among the graphs that meet the conditions, {fate} in "
    return (say(opening, where, "."), PageOnly((Figure(Scene(graph)),)))


@explain_evidence.register
def _unmet(evidence: ConditionUnmet, status: Status) -> Explanation:
    graph = evidence.graph
    needs = claim_phrase(evidence.condition, graph)
    return (say("With ", _roles(evidence.roles, graph), ", its family asks that ", needs, "."),)
