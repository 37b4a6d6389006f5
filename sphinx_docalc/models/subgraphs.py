"""Sparse parts of a graph in which to look for a counterexample."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, pairwise
from random import Random

from sphinx_docalc.graphs.graph import Cut, Graph, Separation
from sphinx_docalc.graphs.paths import Arrow, Path, open_path
from sphinx_docalc.kernel.formula import Equation, Formula, Probability, own_values, terms, variables
from sphinx_docalc.kernel.rules import names
from sphinx_docalc.models.routes import Link, Links, followed, hidden_link, links_of, next_steps

MAX_PARENTS = 4
"""In a made-up model. More would make tables that are slow to use and that nobody reads."""

_SEPARATIONS_TRIED = 400
_ROUNDS = 32
_FEW_NODES = 8


def thinned(links: Iterable[Link], parents: int = MAX_PARENTS) -> Links:
    """The links in turn, without those that would give a node too many parents."""
    kept: list[Link] = []
    heads: Counter[str] = Counter()
    for link in links:
        if all(heads[node] < parents for node in link.heads):
            heads.update(link.heads)
            kept.append(link)
    return tuple(kept)


def candidates(graph: Graph, step: Equation, *, small: bool) -> Iterator[Links]:
    """The whole graph if it is sparse, likely paths, and random parts. With `small`, only few nodes."""
    links, changed = links_of(graph), _changed(step)
    is_sparse = not small and len(thinned(links)) == len(links)
    if is_sparse and len(graph.nodes) <= _FEW_NODES:
        yield links
        return
    paths, random = _open_paths(graph, step, changed), Random(0)
    yield from islice(paths, 4)
    if is_sparse:
        yield links
    for number in range(_ROUNDS):
        yield from islice(paths, 1)
        if not small:
            yield thinned(random.sample(links, len(links)), 1 + number % 3)
        if small or len(graph.nodes) > _FEW_NODES:
            yield _grown(links, {*changed[:2], *changed[2 + number :][:1]}, 3 + number % 4, random)


def _changed(step: Equation) -> list[str]:
    """The outcomes, and the variables whose part isn't the same on both sides."""

    def parts(side: Formula) -> set[tuple[object, bool]]:
        return {(v, v in term.actions) for term in terms(side) for v in term.actions + term.conditions}

    same = parts(step.left) & parts(step.right)
    found = [
        value.variable
        for term in sorted((*terms(step.left), *terms(step.right)), key=lambda term: not term.actions)
        for value in own_values(term)
        if (value, value in term.actions) not in same
    ]
    return [*dict.fromkeys(found)] or variables(step.left, step.right)


def _open_paths(graph: Graph, step: Equation, changed: Sequence[str]) -> Iterator[Links]:
    """A step that changes a variable's part in a term is mostly false because one such path is open."""
    every_term = dict.fromkeys((*terms(step.left), *terms(step.right)))
    separations = (each for name in changed for term in every_term for each in _conditions(term, name))
    for separation in islice(separations, _SEPARATIONS_TRIED):
        if path := open_path(graph, separation):
            yield _keeping_open(graph, path, separation)


def _conditions(term: Probability, name: str) -> Iterator[Separation]:
    """What it would take to drop the variable from the term, or to exchange seeing it for doing it."""
    outcomes, actions, conditions = map(names, term.roles)
    if name in actions or name in conditions:
        over = tuple(each for each in actions if each != name)
        given = tuple(each for each in (*actions, *conditions) if each != name)
        for cut in (Cut(over, (name,)), Cut(actions)):
            yield Separation(outcomes, (name,), given, cut)


def _keeping_open(graph: Graph, path: Path, separation: Separation) -> Links:
    """The path's edges, and those that lead from its colliders to a condition."""
    links = [
        hidden_link(graph, a, b)
        if arrow is Arrow.BOTH
        else Link(*((a, b) if arrow is Arrow.FORWARD else (b, a)))
        for (a, b), arrow in zip(pairwise(path.nodes), path.arrows, strict=True)
    ]
    over = separation.cut.over
    onward = next_steps(graph, (node for node in separation.given if node not in over), ~graph.mask(over))
    for node, heads in Counter(head for link in links for head in link.heads).items():
        if heads > 1 and node in onward:
            links += (Link(*edge) for edge in pairwise(followed(onward, node)))
    return tuple(dict.fromkeys(links))


def _grown(links: Links, nodes: set[str], size: int, random: Random) -> Links:
    """The links among these nodes and a few of their neighbours."""
    while len(nodes) < size and (leaving := [e for e in links if (e.start in nodes) != (e.end in nodes)]):
        nodes.update(random.choice(leaving).ends)
    among = [link for link in links if nodes.issuperset(link.ends)]
    return thinned(random.sample(among, len(among)))
