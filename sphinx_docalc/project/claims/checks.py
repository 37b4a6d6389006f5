"""The verdict on a claim about one graph. No check here lists all paths or all sets."""

from collections.abc import Iterable
from itertools import islice

from sphinx_docalc.errors import InvalidInput
from sphinx_docalc.graphs.adjustment import minimal_adjustments
from sphinx_docalc.graphs.graph import Cut, Graph, Separation
from sphinx_docalc.graphs.paths import (
    Arrow,
    Path,
    absent,
    blockers,
    directed_path,
    edges_of,
    open_path,
    paths_between,
)
from sphinx_docalc.kernel.criteria import NoDirectedPath, criterion_clauses
from sphinx_docalc.kernel.moves import CriterionUse
from sphinx_docalc.kernel.rules import names
from sphinx_docalc.notation.claims.syntax import (
    Ancestry,
    Blocked,
    Children,
    Edges,
    GraphClaim,
    Independence,
    Instrument,
    Isolated,
    Meets,
    MinimalAdjustments,
    Open,
    Parents,
    Paths,
    SetCriterion,
    Shape,
)
from sphinx_docalc.notation.printing.printer import plain
from sphinx_docalc.project.claims.clauses import Requirement, door_requirements, requirements
from sphinx_docalc.project.claims.evidence import (
    AdjustmentsFound,
    CriterionRead,
    EdgesFound,
    Finding,
    Lineage,
    PathRead,
    PathsFound,
    RelativesFound,
)
from sphinx_docalc.project.evidence import Connected, Separated
from sphinx_docalc.project.verdicts import Evidence, Status, Verdict

# A list of paths or sets is false once one is missing, so the search stops after a few.
MISSING_SOUGHT = 3


def check_claim(graph: Graph, claim: GraphClaim) -> Verdict:
    verdict = _affirmed(graph, claim)
    return verdict.denied() if claim.denied else verdict


def check_criterion(graph: Graph, use: CriterionUse) -> Verdict:
    """Whether the set of a back-door or front-door step meets its criterion."""
    outcome, actions, conditions = map(names, use.term.roles)
    criterion = SetCriterion(use.criterion.value)
    others = Cut(over=tuple(node for node in actions if node not in use.treatment))
    claim = Meets(criterion, use.treatment, outcome, use.through + conditions, cut=others)
    read = _criterion_read(graph, claim, door_requirements(graph, criterion, criterion_clauses(use)))
    return _verdict(read.is_met, read)


def _verdict(holds: bool, evidence: Evidence) -> Verdict:
    return Verdict(Status.VERIFIED if holds else Status.FALSE, (evidence,))


def _affirmed(graph: Graph, claim: GraphClaim) -> Verdict:
    match claim:
        case Independence():
            if path := open_path(graph, claim.separation):
                return _verdict(False, Connected(graph, claim.separation, path))
            return _verdict(True, Separated(graph, claim.separation))
        case Ancestry(sources, targets):
            path = directed_path(graph, sources, targets, claim.cut)
            return _verdict(path is not None, Lineage(graph, claim, path))
        case Meets() | Instrument():
            read = _criterion_read(graph, claim, requirements(graph, claim))
            return _verdict(read.is_met, read)
        case Edges(listed):
            edges = edges_of(graph, claim.cut)
            missing, extra = absent(edges, listed), absent(listed, edges)
            return _verdict(not missing and not extra, EdgesFound(graph, claim, missing, extra))
        case Isolated(nodes):
            alone = set(nodes)
            touching = tuple(edge for edge in edges_of(graph, claim.cut) if not alone.isdisjoint(edge.nodes))
            return _verdict(not touching, EdgesFound(graph, claim, touching))
        case Parents() | Children():
            return _relatives(graph, claim)
        case Blocked() | Open() | Shape():
            _require_path(graph, claim)
            return _verdict(_path_is_as_claimed(graph, claim), PathRead(graph, claim))
        case Paths():
            return _paths(graph, claim)
        case MinimalAdjustments():
            found = _adjustments(graph, claim)
            return _verdict(found.agrees, found)
    raise TypeError(f"no check for {type(claim).__name__}")


def _criterion_read(graph: Graph, claim: Meets | Instrument, asked: Iterable[Requirement]) -> CriterionRead:
    return CriterionRead(graph, claim, tuple(Finding(each, each.is_met, _witness(each)) for each in asked))


def _witness(requirement: Requirement) -> Path | None:
    match requirement.clause:
        case NoDirectedPath(sources, targets, cut):
            return directed_path(requirement.graph, sources, targets, cut)
        case Separation() as separation:
            return open_path(requirement.graph, separation)
    return None


def _relatives(graph: Graph, claim: Parents | Children) -> Verdict:
    own, nodes = int(isinstance(claim, Parents)), set(claim.nodes)
    edges = [edge for edge in graph.edges_after(claim.cut)[0] if edge[own] in nodes]
    found = graph.names(graph.mask(edge[1 - own] for edge in edges))
    evidence = RelativesFound(graph, claim, found, tuple(Path(edge, (Arrow.FORWARD,)) for edge in edges))
    return _verdict(set(found) == set(claim.listed), evidence)


def _require_path(graph: Graph, claim: Blocked | Open | Shape) -> None:
    """What isn't a path is neither open nor blocked, so `not` must not earn it a tick."""
    path, nodes = claim.path, claim.path.nodes
    if len(set(nodes)) < len(nodes):
        raise InvalidInput(f"{plain(path, graph)} isn't a path, since it visits a node twice")
    if lacking := absent(path.edges, edges_of(graph, claim.cut)):
        raise InvalidInput(
            f"{plain(path, graph)} isn't a path here: {_why_absent(graph, claim.cut, lacking[0])}"
        )
    if isinstance(claim, Shape):
        if not path.junctions:
            raise InvalidInput(f"a {claim.junction.value} needs three nodes, and this path has {len(nodes)}")
    elif ends := [node for node in (nodes[0], nodes[-1]) if node in claim.given]:
        raise InvalidInput(f"{ends[0]} is an end of the path, so it can't also be given")


def _why_absent(graph: Graph, cut: Cut, edge: Path) -> str:
    there = [each for each in edges_of(graph) if set(each.nodes) == set(edge.nodes)]
    if not absent([edge], there):
        return f"the edge {plain(edge, graph)} is cut in {plain(cut, graph)}"
    instead = f", only {' and '.join(plain(each, graph) for each in there)}" if there else ""
    return f"the graph has no edge {plain(edge, graph)}{instead}"


def _path_is_as_claimed(graph: Graph, claim: Blocked | Open | Shape) -> bool:
    if isinstance(claim, Shape):
        return set(claim.path.junctions.values()) == {claim.junction}
    blocking = set(blockers(graph, claim.path, claim.given, claim.cut))
    return not blocking if isinstance(claim, Open) else bool(blocking) and blocking.issuperset(claim.at)


def _paths(graph: Graph, claim: Paths) -> Verdict:
    edges, left, right = edges_of(graph, claim.cut), set(claim.left), set(claim.right)
    listed = dict.fromkeys(path if path.nodes[0] in left else path.backwards for path in claim.listed)
    lacking = set(absent((edge for path in listed for edge in path.edges), edges))

    def belongs(path: Path) -> bool:
        first, *inner, last = path.nodes
        is_simple = len(set(inner) - left - right) == len(inner)
        return first in left and last in right and is_simple and lacking.isdisjoint(path.edges)

    others = (path for path in paths_between(graph, claim.left, claim.right, claim.cut) if path not in listed)
    missing, extra = tuple(islice(others, MISSING_SOUGHT)), tuple(p for p in listed if not belongs(p))
    return _verdict(not missing and not extra, PathsFound(graph, claim, missing, extra))


def _adjustments(graph: Graph, claim: MinimalAdjustments) -> AdjustmentsFound:
    x, y, cut = claim.treatment, claim.outcome, claim.cut
    listed = {frozenset(each): each for each in claim.listed}
    if ends := [node for each in claim.listed for node in each if node in x + y]:
        raise InvalidInput(f"{ends[0]} is the treatment or the outcome, so it can't be adjusted for")
    found = [*islice(minimal_adjustments(graph, x, y, cut), len(listed) + MISSING_SOUGHT)]
    known, too_large, unfit = set(map(frozenset, found)), [], []
    for nodes in (nodes for key, nodes in listed.items() if key not in known):
        meets = Meets(SetCriterion.ADJUSTMENT, x, y, nodes, cut=cut)
        if not (read := _criterion_read(graph, meets, requirements(graph, meets))).is_met:
            unfit.append(read)
        elif len(smaller := next(minimal_adjustments(graph, x, y, cut, within=nodes))) < len(nodes):
            too_large.append((nodes, smaller))
    missing = tuple(each for each in found if frozenset(each) not in listed)[:MISSING_SOUGHT]
    return AdjustmentsFound(graph, claim, missing, tuple(too_large), tuple(unfit))
