"""The textbook definitions, by listing every path. This shares only the data types with the product.

A path is a tuple such as ("X", "<-", "Z", "->", "Y").
"""

from itertools import chain, combinations, permutations, product

from sphinx_docalc.graphs.graph import Graph
from sphinx_docalc.graphs.paths import Arrow, Path
from sphinx_docalc.notation.claims import syntax as c


def subsets(items):
    items = list(items)
    return chain.from_iterable(combinations(items, size) for size in range(len(items) + 1))


def mixed_graphs(nodes):
    dags = {frozenset(edges) for order in permutations(nodes) for edges in subsets(combinations(order, 2))}
    pairs = product(sorted(map(sorted, dags)), subsets(combinations(nodes, 2)))
    return [Graph(tuple(nodes), tuple(directed), bidirected) for directed, bidirected in pairs]


def without(graph, over=(), under=()):
    directed = tuple((a, b) for a, b in graph.directed if b not in over and a not in under)
    bidirected = tuple((a, b) for a, b in graph.bidirected if a not in over and b not in over)
    return Graph(graph.nodes, directed, bidirected, graph.latent)


def cut_graph(graph, cut):
    first = without(graph, cut.over)
    more = tuple(node for node in cut.over_unless if not below(first, [node]) & set(cut.spared_by))
    return without(graph, cut.over + more, cut.under)


def below(graph, nodes):
    found = set(nodes)
    while new := {b for a, b in graph.directed if a in found} - found:
        found |= new
    return found


def paths(graph, left, right):
    """Also those that pass through other members of either side."""
    steps = [(a, "->", b) for a, b in graph.directed] + [(b, "<-", a) for a, b in graph.directed]
    steps += [(a, "<->", b) for edge in graph.bidirected for a, b in permutations(edge)]
    waiting = [(node,) for node in left]
    while waiting:
        path = waiting.pop()
        if path[-1] in right:
            yield path
        waiting += [(*path, arrow, b) for a, arrow, b in steps if a == path[-1] and b not in path]


def as_path(path):
    return Path(path[::2], tuple(map(Arrow, path[1::2])))


def blocking(graph, path, given):
    found = []
    for at in range(2, len(path) - 1, 2):
        is_collider = path[at - 1].endswith(">") and path[at + 1].startswith("<")
        if not below(graph, [path[at]]) & set(given) if is_collider else path[at] in given:
            found.append(path[at])
    return found


def separated(graph, left, right, given=()):
    return all(blocking(graph, path, given) for path in paths(graph, left, right))


def is_directed(path):
    return set(path[1::2]) == {"->"}


def back_door(graph, x, y, z):
    doors = (path for path in paths(graph, x, y) if path[1] != "->" and set(x).isdisjoint(path[1:]))
    return not set(z) & (below(graph, x) | graph.latent) and all(blocking(graph, path, z) for path in doors)


def front_door(graph, x, y, m):
    """A back-door path from a set leaves none of its members by an arrow."""
    return (
        graph.latent.isdisjoint(m)
        and all(set(path) & set(m) for path in paths(graph, x, y) if is_directed(path))
        and separated(without(graph, under=x), x, m)
        and separated(without(graph, under=m), m, y, x)
    )


def single_front_door(graph, x, y, m):
    """Pearl's wording, for single nodes."""
    return (
        m not in graph.latent
        and all(m in path for path in paths(graph, [x], [y]) if is_directed(path))
        and all(blocking(graph, path, ()) for path in paths(graph, [x], [m]) if path[1] != "->")
        and all(blocking(graph, path, [x]) for path in paths(graph, [m], [y]) if path[1] != "->")
    )


def adjustment(graph, x, y, z):
    proper = [path for path in paths(graph, x, y) if set(x).isdisjoint(path[1:])]
    causal = {node for path in proper if is_directed(path) for node in path[2::2]}
    forbidden = below(without(graph, over=x), causal) | graph.latent
    return not set(z) & forbidden and all(is_directed(p) or blocking(graph, p, z) for p in proper)


def minimal_sets(graph, x, y):
    valid = [z for z in subsets(n for n in graph.nodes if n not in x + y) if adjustment(graph, x, y, z)]
    return [z for z in valid if not any(set(other) < set(z) for other in valid)]


def instrument(graph, z, x, y, w):
    unaffected = not set(z + w) & below(graph, x)
    return unaffected and not separated(graph, z, x, w) and separated(without(graph, over=x), z, y, w)


def holds(graph, claim):
    """For the claims that a family may use."""
    graph = cut_graph(graph, claim.cut)
    match claim:
        case c.Independence(left, right, given):
            truth = separated(graph, left, right, given)
        case c.Ancestry(sources, targets):
            truth = bool(below(graph, sources) & set(targets))
        case c.Instrument(z, x, y, w):
            truth = instrument(graph, z, x, y, w)
        case c.Meets(criterion, x, y, z):
            definition = {"back-door": back_door, "front-door": front_door, "adjustment": adjustment}
            truth = definition[criterion.value](graph, x, y, z)
    return truth != claim.denied
