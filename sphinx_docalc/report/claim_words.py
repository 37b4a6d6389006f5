"""Words for the evidence behind a claim about edges, relatives or paths."""

from msgspec.structs import replace

from sphinx_docalc.figures.scene import Scene
from sphinx_docalc.graphs.graph import Cut, Graph, Nodes, Separation
from sphinx_docalc.graphs.paths import Path, absent, blockers, edges_of
from sphinx_docalc.notation.claims.syntax import Blocked, GraphClaim, Isolated, Shape
from sphinx_docalc.project.claims.checks import MISSING_SOUGHT
from sphinx_docalc.project.claims.evidence import EdgesFound, Lineage, PathRead, PathsFound, RelativesFound
from sphinx_docalc.project.verdicts import Status

# Importing this registers the words for criteria.
from sphinx_docalc.report import claim_criterion_words  # noqa: F401
from sphinx_docalc.report.claim_phrases import claim_phrase
from sphinx_docalc.report.document import Explanation, Figure, PageOnly, Phrase, Piece, Sentence
from sphinx_docalc.report.explain import explain_evidence, summarise_evidence
from sphinx_docalc.report.path_words import (
    MOST_NAMED,
    between,
    in_cut,
    junction_words,
    path_words,
    separation_figure,
    some,
    some_of,
)
from sphinx_docalc.report.phrases import capitalised, math, names, phrase, say

__all__ = ["claim_phrase"]


def _restated(claim: GraphClaim, graph: Graph) -> Sentence:
    return say(capitalised(claim_phrase(replace(claim, denied=False), graph)), ".")


def _picture(
    graph: Graph, cut: Cut, lit: tuple[Path, ...], marked: Nodes = (), given: Nodes = ()
) -> PageOnly:
    return PageOnly((Figure(Scene(graph, cut, given, lit, marked)),))


def _graph_words(cut: Cut, graph: Graph) -> Phrase:
    return ("the graph",) if cut == Cut() else (math(cut, graph),)


def _why_lacking(graph: Graph, edges: tuple[Path, ...]) -> list[Piece]:
    """Edges that the cut graph lacks were either cut, or never there."""
    unknown = absent(edges, edges_of(graph))
    pieces: list[Piece] = (
        [say("The graph has no edge ", some_of(unknown, graph, "or"), ".")] if unknown else []
    )
    if removed := absent(edges, unknown):
        pieces.append(say("The cut removes ", some_of(removed, graph), "."))
    return pieces


@explain_evidence.register
def _edges(evidence: EdgesFound, status: Status) -> Explanation:
    graph, claim, missing = evidence.graph, evidence.claim, evidence.missing
    pieces = _why_lacking(graph, evidence.extra)
    if missing:
        fault = "." if isinstance(claim, Isolated) else ", which the list leaves out."
        pieces.append(
            say(capitalised(_graph_words(claim.cut, graph), " has ", some_of(missing, graph), fault))
        )
    if not pieces:
        pieces = [_restated(claim, graph)]
        if removed := absent(edges_of(graph), edges_of(graph, claim.cut)):
            pieces += _why_lacking(graph, removed)
    return (*pieces, _picture(graph, claim.cut, missing, claim.nodes if isinstance(claim, Isolated) else ()))


@explain_evidence.register
def _relatives(evidence: RelativesFound, status: Status) -> Explanation:
    graph, claim, found = evidence.graph, evidence.claim, evidence.found
    pieces = [_restated(replace(claim, listed=found), graph)]
    if missing := [node for node in found if node not in claim.listed]:
        pieces.append(say("The list leaves out ", some_of(missing, graph), "."))
    if extra := [node for node in claim.listed if node not in found]:
        pieces.append(say("The list shouldn't have ", some_of(extra, graph, "or"), "."))
    return (*pieces, _picture(graph, claim.cut, evidence.edges, claim.nodes))


@explain_evidence.register
def _paths(evidence: PathsFound, status: Status) -> Explanation:
    graph, claim = evidence.graph, evidence.claim
    ends, pieces = between(claim.left, claim.right, graph), list[Piece]()
    for path in evidence.extra[:1]:
        pieces.append(say(math(path, graph), " isn't a path ", ends, in_cut(claim.cut, graph), "."))
        lacking = _why_lacking(graph, absent(path.edges, edges_of(graph, claim.cut)))
        pieces += lacking or [say("Such a path meets each side only at its end, and no node twice.")]
    if evidence.missing:
        more = ", and perhaps more." if len(evidence.missing) == MISSING_SOUGHT else "."
        pieces.append(say("The list leaves out ", some_of(evidence.missing, graph), more))
    separation = Separation(claim.left, claim.right, (), claim.cut)
    return (*(pieces or [_restated(claim, graph)]), PageOnly(lambda: (separation_figure(graph, separation),)))


@summarise_evidence.register
def _summarise_path(evidence: PathRead) -> Phrase:
    graph, claim = evidence.graph, evidence.claim
    if isinstance(claim, Shape) or not (blocking := blockers(graph, claim.path, claim.given, claim.cut)):
        return ()
    node = next((node for node in blocking if isinstance(claim, Blocked) and node in claim.at), blocking[0])
    return phrase(math(node, graph), " is ", junction_words(graph, claim.path, node, claim.given, claim.cut))


@explain_evidence.register
def _path(evidence: PathRead, status: Status) -> Explanation:
    graph, claim, path = evidence.graph, evidence.claim, evidence.claim.path
    if isinstance(claim, Shape):
        junctions = sorted(path.junctions.items(), key=lambda pair: pair[1] is claim.junction)
        kinds = some([phrase(f"a {junction.value} at ", math(node, graph)) for node, junction in junctions])
        picture = _picture(graph, claim.cut, (path,), path.nodes[1:-1])
        return (say("The path ", math(path, graph), " has ", kinds, "."), picture)
    blocking = blockers(graph, path, claim.given, claim.cut)
    pieces = [say("The path ", path_words(graph, path, claim.given, claim.cut), ".")]
    for node in [n for n in claim.at if n not in blocking][:MOST_NAMED] if isinstance(claim, Blocked) else ():
        if node not in path.junctions:
            pieces.append(say(math(node, graph), " isn't inside the path, so it can't block it."))
        elif blocking:
            why = junction_words(graph, path, node, claim.given, claim.cut)
            pieces.append(say(math(node, graph), " doesn't block it: it is ", why, "."))
    return (*pieces, _picture(graph, claim.cut, (path,), blocking, claim.given))


@summarise_evidence.register
def _summarise_lineage(evidence: Lineage) -> Phrase:
    return (math(evidence.path, evidence.graph),) if evidence.path else ("no directed path",)


@explain_evidence.register
def _lineage(evidence: Lineage, status: Status) -> Explanation:
    graph, claim, path = evidence.graph, evidence.claim, evidence.path
    sources, where = names(claim.sources, graph, "or"), in_cut(claim.cut, graph)
    picture = _picture(graph, claim.cut, (path,) if path else (), claim.sources + claim.targets)
    if path:
        return (say("There is a directed path", where, ": ", math(path, graph), "."), picture)
    reached = [node for node in graph.descendants(claim.sources, claim.cut) if node not in claim.sources]
    instead = phrase("lead only to ", some_of(reached, graph)) if reached else ("lead to no other node",)
    return (
        say("No directed path leads from ", sources, " to ", names(claim.targets, graph, "or"), where, "."),
        say("The arrows from ", sources, " ", instead, "."),
        picture,
    )
