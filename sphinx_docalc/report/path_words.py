"""Words for paths: what blocks one, why another is open, and all those of a separation."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import islice

from sphinx_docalc.figures.scene import Scene
from sphinx_docalc.graphs.graph import Cut, Graph, Nodes, Separation
from sphinx_docalc.graphs.paths import Junction, Path, blockers, directed_path, open_path, paths_between
from sphinx_docalc.project.evidence import Connected, Separated
from sphinx_docalc.project.verdicts import Status
from sphinx_docalc.report.document import Explanation, Figure, PageOnly, Phrase
from sphinx_docalc.report.explain import explain_evidence, summarise_evidence
from sphinx_docalc.report.phrases import Part, capitalised, join, listed, math, names, phrase, say

MOST_PATHS = 10
# A sentence names this many nodes, edges or sets, and counts the rest.
MOST_NAMED = 6


def some(parts: Sequence[Part], last: str = "and") -> Phrase:
    """A list that stays short."""
    if len(parts) <= MOST_NAMED:
        return listed(parts, last)
    return listed([*parts[: MOST_NAMED - 1], f"{len(parts) - MOST_NAMED + 1:,} more"], last)


def some_of(things: Iterable[str | Path], graph: Graph, last: str = "and") -> Phrase:
    each = [*things]
    # Those that are only counted needn't be printed.
    return some([math(thing, graph) if at < MOST_NAMED else "" for at, thing in enumerate(each)], last)


def in_cut(cut: Cut, graph: Graph | None) -> Phrase:
    return () if cut == Cut() else phrase(" in ", math(cut, graph))


def given_words(given: Nodes, graph: Graph | None) -> Phrase:
    return phrase(" given ", names(given, graph)) if given else ()


def between(left: Nodes, right: Nodes, graph: Graph | None) -> Phrase:
    if len(left) == len(right) == 1:
        return phrase("between ", names(left + right, graph))
    return phrase("from ", names(left, graph, "or"), " to ", names(right, graph, "or"))


def junction_words(graph: Graph, path: Path, node: str, given: Nodes, cut: Cut) -> Phrase:
    """What an inner node is, and why it blocks the path or doesn't. It follows `Z is`."""
    junction = path.junctions[node]
    if junction is not Junction.COLLIDER:
        return (f"a {junction.value} that {'is' if node in given else 'is not'} given",)
    if node in given:
        return ("a collider that is given",)
    if below := directed_path(graph, (node,), given, cut):
        return phrase("a collider whose descendant ", math(below.nodes[-1], graph), " is given")
    if given and len(graph.descendants([node], cut)) > 1:
        return ("a collider that is not given, nor is any descendant of it",)
    return ("a collider that is not given",)


def path_words(graph: Graph, path: Path, given: Nodes, cut: Cut) -> Phrase:
    """Such as `X <- Z -> Y is blocked at Z, a fork that is given`."""
    if blocking := blockers(graph, path, given, cut):
        why = junction_words(graph, path, blocking[0], given, cut)
        also = phrase("; and also at ", some_of(blocking[1:], graph)) if blocking[1:] else ()
        return phrase(math(path, graph), " is blocked at ", math(blocking[0], graph), ", ", why, also)
    junctions = path.junctions
    if not junctions:
        return phrase(math(path, graph), " is open: nothing can block a single edge")
    colliders = [node for node, junction in junctions.items() if junction is Junction.COLLIDER]
    others = [node for node, junction in junctions.items() if junction is not Junction.COLLIDER]
    reasons = [
        phrase(math(node, graph), " is ", junction_words(graph, path, node, given, cut))
        for node in colliders[:MOST_NAMED]
    ] or [("it has no collider",)]
    if len(colliders) > MOST_NAMED:
        reasons.append(("its other colliders are opened too",))
    if others:
        reasons.append(
            phrase(some_of(others, graph), " is not given" if len(others) == 1 else " are not given")
        )
    return phrase(math(path, graph), " is open: ", join(reasons, ", and "))


def why_open(graph: Graph, separation: Separation, path: Path) -> Phrase:
    return phrase("the path ", path_words(graph, path, separation.given, separation.cut))


@lru_cache(maxsize=64)
def separation_figure(graph: Graph, separation: Separation) -> Figure:
    """The cut graph, with its first few paths between the sides and what becomes of each."""
    left, right, given, cut = separation.left, separation.right, separation.given, separation.cut
    lit = tuple(filter(None, [open_path(graph, separation)]))
    found = sorted(islice(paths_between(graph, left, right, cut), MOST_PATHS + 1), key=lambda p: len(p.nodes))
    shown = [*dict.fromkeys((*lit, *found))][:MOST_PATHS]
    where = phrase(between(left, right, graph), in_cut(cut, graph))
    if not found:
        caption = phrase("There is no path ", where, ".")
    elif len(found) > MOST_PATHS:
        caption = phrase(
            f"{MOST_PATHS} of the paths ", where, "." if lit else ". The others are blocked too."
        )
    else:
        caption = phrase(
            {1: "The only path ", 2: "Both paths "}.get(len(found), f"All {len(found)} paths "), where, "."
        )
    paths = tuple((path, path_words(graph, path, given, cut)) for path in shown)
    return Figure(Scene(graph, cut, given, lit, left + right), paths, caption)


@summarise_evidence.register
def _summarise_separated(evidence: Separated) -> Phrase:
    return ("no path is open",)


@explain_evidence.register
def _separated(evidence: Separated, status: Status) -> Explanation:
    graph, separation = evidence.graph, evidence.separation
    left, right, given, cut = separation.left, separation.right, separation.given, separation.cut
    where = phrase(between(left, right, graph), in_cut(cut, graph))
    figure = PageOnly(lambda: (separation_figure(graph, separation),))
    if status is Status.VERIFIED:
        return (say("No path ", where, " is open", given_words(given, graph), "."), figure)
    if not (first := next(paths_between(graph, left, right, cut), None)):
        return (say("There is no path at all ", where, ", so they are separated."), figure)
    return (
        say("Every path ", where, " is blocked", given_words(given, graph), "."),
        say("For one, ", path_words(graph, first, given, cut), "."),
        figure,
    )


@summarise_evidence.register
def _summarise_connected(evidence: Connected) -> Phrase:
    return phrase(math(evidence.path, evidence.graph), " is open")


@explain_evidence.register
def _connected(evidence: Connected, status: Status) -> Explanation:
    graph, separation = evidence.graph, evidence.separation
    where = phrase("in ", math(separation.cut, graph), ", ") if separation.cut != Cut() else ()
    return (
        say(capitalised(where, why_open(graph, separation, evidence.path)), "."),
        PageOnly(lambda: (separation_figure(graph, separation),)),
    )
