"""Random claims of the kinds that both a graph and a family can have."""

from sphinx_docalc.graphs.graph import Cut
from sphinx_docalc.notation.claims.syntax import Ancestry, Independence, Instrument, Meets, SetCriterion


def disjoint_sets(rng, nodes, needed):
    """`needed` sets that aren't empty, and one more that may be."""
    order = rng.sample(nodes, len(nodes))
    sets = [[node] for node in order[:needed]] + [[]]
    for node in order[needed:]:
        if rng.random() < 0.65:
            (sets[-1] if rng.random() < 0.7 else rng.choice(sets)).append(node)
    return [tuple(each) for each in sets]


def random_cut(rng, nodes):
    a, b, c = ((node,) for node in rng.sample(nodes, 3))
    return rng.choice([Cut()] * 4 + [Cut(a), Cut(under=a), Cut(a, b), Cut(a, (), b, c), Cut((), (), a, b)])


def random_condition(rng, nodes):
    options = {"cut": random_cut(rng, nodes), "denied": rng.random() < 0.3}
    x, y, z = disjoint_sets(rng, nodes, 2)
    return rng.choice(
        [
            Independence(x, y, z, **options),
            Ancestry(x, y, **options),
            Instrument(*disjoint_sets(rng, nodes, 3), **options),
            *(Meets(criterion, x, y, z, **options) for criterion in SetCriterion),
        ]
    )
