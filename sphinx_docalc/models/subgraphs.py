"""Sparse parts of a graph in which to look for a counterexample."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from random import Random

from sphinx_docalc.graphs.graph import Graph
from sphinx_docalc.kernel.formula import Equation, Formula, own_values, terms, variables
from sphinx_docalc.models.routes import Link, links_of

MAX_PARENTS = 4
"""In a made-up model. More would make tables that are slow to use and that nobody reads."""

_SAMPLES = 40

Links = tuple[Link, ...]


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
    """The whole graph if it is sparse. Otherwise, or if they must be `small`, parts of it."""
    links = links_of(graph)
    if not small and len(thinned(links)) == len(links):
        yield tuple(links)
        return
    random, changed = Random(0), _changed(step)
    for number in range(_SAMPLES):
        if small or (number % 2 == 0 and len(graph.nodes) > 8):
            yield _grown(links, changed, 3 + number % 5, random)
        else:
            yield thinned(random.sample(links, len(links)), 3)


def _changed(step: Equation) -> list[str]:
    """The variables whose part isn't the same on both sides, with the outcomes."""

    def parts(side: Formula) -> set[tuple[object, bool]]:
        return {(v, v in term.actions) for term in terms(side) for v in term.actions + term.conditions}

    same = parts(step.left) & parts(step.right)
    found = [
        value.variable
        for term in (*terms(step.left), *terms(step.right))
        for value in own_values(term)
        if (value, value in term.actions) not in same
    ]
    return [*dict.fromkeys(found)] or variables(step.left, step.right)


def _grown(links: Sequence[Link], changed: Sequence[str], size: int, random: Random) -> Links:
    """The links among a few neighbouring nodes, starting from those that the step changes."""
    nodes = {*changed[:2], *random.sample(changed, min(1, len(changed)))}
    while len(nodes) < size and (edge := [e for e in links if (e.start in nodes) != (e.end in nodes)]):
        nodes.update(random.choice(edge)[:2])  # type: ignore[arg-type]
    among = [link for link in links if link.start in nodes and link.end in nodes]
    return thinned(random.sample(among, len(among)), 3)
