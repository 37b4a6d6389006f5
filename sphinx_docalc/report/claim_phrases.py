"""A claim as a clause that can stand inside the author's sentence."""

from collections.abc import Sequence

from sphinx_docalc.graphs.graph import Cut, Graph, Nodes
from sphinx_docalc.notation.claims.syntax import (
    Ancestry,
    Blocked,
    Children,
    Claim,
    Edges,
    GraphClaim,
    Identifiable,
    Independence,
    Instrument,
    Isolated,
    Meets,
    MinimalAdjustments,
    Open,
    Parents,
    Paths,
    SameDistribution,
    Shape,
)
from sphinx_docalc.report.document import Mention, Phrase
from sphinx_docalc.report.path_words import between, given_words, in_cut
from sphinx_docalc.report.phrases import Part, listed, math, names, node_set, phrase


def claim_phrase(claim: Claim, graph: Graph | None, sets: Nodes = ()) -> Phrase:
    """For any claim but one about formulas, which is printed as its chain. `sets` are a family's."""
    match claim:
        case Identifiable(query, denied):
            return phrase(math(query, graph), _be(denied), "identifiable")
        case SameDistribution(first, second, denied):
            alike = "different observed distributions" if denied else "the same observed distribution"
            return phrase("the models ", Mention(first), " and ", Mention(second), " have ", alike)
        case Edges() | Parents() | Children() | Paths() | MinimalAdjustments():
            return _list_claim(claim, graph)
        case Independence(left, right, given):
            if not claim.denied:
                return (math(claim.separation, graph),)
            sides = phrase(one_or_set(left, graph), " and ", one_or_set(right, graph))
            return phrase(sides, " are d-connected", given_words(given, graph), in_cut(claim.cut, graph))
        case Ancestry():
            return phrase(_ancestry(claim, graph, sets), in_cut(claim.cut, graph))
        case GraphClaim():
            return phrase(_statement(claim, graph), in_cut(claim.cut, graph))
    raise TypeError(f"no phrase for {type(claim).__name__}")


def one_or_set(nodes: Nodes, graph: Graph | None) -> Part:
    if not nodes:
        return "the empty set"
    return math(nodes[0], graph) if len(nodes) == 1 else node_set(nodes, graph)


def effect_of(treatment: Nodes, outcome: Nodes, graph: Graph | None) -> Phrase:
    return phrase("the effect of ", names(treatment, graph), " on ", names(outcome, graph))


def _be(denied: bool, plural: bool = False) -> str:
    return f" {'are' if plural else 'is'} {'not ' if denied else ''}"


def _statement(claim: GraphClaim, graph: Graph | None) -> Phrase:
    be = _be(claim.denied)
    match claim:
        case Isolated(nodes):
            several = len(nodes) > 1
            all_of_them = "all " if several and claim.denied else ""
            return phrase(names(nodes, graph), _be(claim.denied, several), all_of_them, "isolated")
        case Blocked(path, given, at):
            # "Not blocked at A and B" could be read as "at neither".
            each = "each of " if claim.denied and len(at) > 1 else ""
            where = phrase(" at ", each, names(at, graph)) if at else ()
            return phrase("the path ", math(path, graph), be, "blocked", where, given_words(given, graph))
        case Open(path, given):
            return phrase("the path ", math(path, graph), be, "open", given_words(given, graph))
        case Shape(junction, path):
            kind = (
                f"a {junction.value}" if len(path.nodes) == 3 else f"a {junction.value} at every inner node"
            )
            return phrase(math(path, graph), be, kind)
        case Meets(criterion, treatment, outcome, through):
            verb = " does not meet " if claim.denied else " meets "
            effect = effect_of(treatment, outcome, graph)
            return phrase(one_or_set(through, graph), verb, f"the {criterion.value} criterion for ", effect)
        case Instrument(instrument, treatment, outcome, given):
            effect = phrase(effect_of(treatment, outcome, graph), given_words(given, graph))
            return phrase(one_or_set(instrument, graph), be, "an instrument for ", effect)
    raise TypeError(f"no phrase for {type(claim).__name__}")


def _ancestry(claim: Ancestry, graph: Graph | None, sets: Nodes) -> Phrase:
    def some(nodes: Nodes, last: str) -> Phrase:
        """A denial is about every member, which goes without saying."""
        members = ("some member of " * (node in sets and not claim.denied) for node in nodes)
        return listed(map(phrase, members, (math(node, graph) for node in nodes)), last)

    first, second = (claim.targets, claim.sources) if claim.upwards else (claim.sources, claim.targets)
    relative = phrase("a descendant of " if claim.upwards else "an ancestor of ", some(second, "or"))
    if len(first) == 1:
        return phrase(some(first, "and"), _be(claim.denied), relative)
    return phrase("none of " if claim.denied else "at least one of ", some(first, "and"), " is ", relative)


def _list_claim(
    claim: Edges | Parents | Children | Paths | MinimalAdjustments, graph: Graph | None
) -> Phrase:
    where, denied = in_cut(claim.cut, graph), claim.denied
    match claim:
        case Edges(edges):
            owner: Part = "the graph" if claim.cut == Cut() else math(claim.cut, graph)
            if not edges:
                return phrase(owner, " has an edge" if denied else " has no edges")
            return _exactly("edge", "edges", phrase(" of ", owner), [math(e, graph) for e in edges], denied)
        case Parents(nodes, relatives) | Children(nodes, relatives):
            one, many = ("parent", "parents") if isinstance(claim, Parents) else ("child", "children")
            if not relatives:
                has = f" has a {one}" if denied else f" has no {many}"
                return phrase(one_or_set(nodes, graph), has, where)
            whose = phrase(" of ", one_or_set(nodes, graph), where)
            return _exactly(one, many, whose, [math(node, graph) for node in relatives], denied)
        case Paths(left, right, paths):
            ends = phrase(" ", between(left, right, graph), where)
            return _exactly("path", "paths", ends, [math(path, graph) for path in paths], denied)
        case MinimalAdjustments(treatment, outcome, sets):
            effect = phrase(" for ", effect_of(treatment, outcome, graph), where)
            kind = "minimal adjustment set" if sets else "adjustment set"
            each = [node_set(nodes, graph) if nodes else "the empty set" for nodes in sets]
            return _exactly(kind, f"{kind}s", effect, each, denied)


def _exactly(one: str, many: str, which: Phrase, items: Sequence[Part], denied: bool) -> Phrase:
    if not items:
        return phrase(f"there is {'at least one' if denied else 'no'} {one}", which)
    if denied:
        return phrase(f"the {many}", which, " are not exactly ", listed(items))
    if len(items) == 1:
        return phrase(f"the only {one}", which, " is ", items[0])
    return phrase(f"the {many}", which, " are ", listed(items))
