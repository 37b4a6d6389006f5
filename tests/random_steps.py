"""Random true steps, made move by move, and near misses of them.

Whether a rule applies is decided here by moralising, with no code of the product's.
"""

from fractions import Fraction
from itertools import combinations

from sphinx_docalc.kernel.formula import (
    Action,
    Addition,
    Constant,
    Expectation,
    Magnitude,
    Negation,
    Number,
    Probability,
    Product,
    Quotient,
    Sum,
    Symbol,
    map_parts,
    terms,
    values,
)


def ancestors(edges, nodes):
    found = set(nodes)
    while more := {a for a, b in edges if b in found} - found:
        found |= more
    return found


def separated(graph, left, right, given, over=(), under=()):
    edges = [*graph.directed, *((edge, end) for edge in graph.bidirected for end in edge)]
    edges = [(a, b) for a, b in edges if b not in over and a not in under]
    kept = ancestors(edges, {*left, *right, *given})
    edges = [(a, b) for a, b in edges if b in kept]
    edges += [(a, c) for (a, b), (c, d) in combinations(edges, 2) if b == d]
    edges = [edge for edge in edges if not set(edge) & set(given)]
    return not ancestors([*edges, *((b, a) for a, b in edges)], left) & set(right)


def rule_holds(graph, rule, y, x, z, w):
    over = set(x)
    if rule == 3:
        over |= set(z) - ancestors([(a, b) for a, b in graph.directed if b not in x], w)
    return separated(graph, y, z, {*x, *w}, over, z if rule == 2 else ())


def term(outcomes, actions=(), conditions=()):
    return Probability(tuple(outcomes), (*([Action(tuple(actions))] if actions else []), *conditions))


def random_term(rng, graph, constants=0.0):
    def value(node):
        return Constant(node, Fraction(rng.randrange(2))) if rng.random() < constants else Symbol(node)

    nodes = rng.sample(graph.nodes, len(graph.nodes))
    cut = rng.choice([1, 1, 1, 2])
    role = {node: rng.choice("aac---") for node in nodes[cut:]}
    return term(map(value, nodes[:cut]), *([value(n) for n in role if role[n] == kind] for kind in "ac"))


def random_formula(rng, graph, depth=2):
    """Any formula of the language."""
    kind = (
        rng.choice(["term", "term", "product", "ratio", "difference", "sum", "mean", "scaled"])
        if depth
        else "term"
    )
    if kind == "term":
        return random_term(rng, graph, constants=0.15)
    if kind == "mean":
        weight = random_term(rng, graph)
        return Expectation(Magnitude(weight.outcomes[0]), Probability(weight.outcomes[:1], weight.given))
    one = random_formula(rng, graph, depth - 1)
    if kind == "sum":
        return Sum((Symbol(rng.choice(values(one)).variable),), one)
    if kind == "scaled":
        return Product((Number(Fraction(rng.randint(1, 4), 2)), one))
    other = random_formula(rng, graph, depth - 1)
    if kind == "difference":
        return Addition((one, Negation(other)))
    return Product((one, other)) if kind == "product" else Quotient(one, other)


def rule_move(rng, graph, before):
    """A change with the shape of a rule: the rule, the new term, and whether its condition holds."""
    y, x, w = [*before.outcomes], [*before.actions], [*before.conditions]
    used = {value.variable for value in y + x + w}
    unused = [Symbol(node) for node in graph.nodes if node not in used]
    pools = {"x": x, "w": w, "-": unused}
    rule, old, new = rng.choice([(1, *"w-"), (1, *"-w"), (2, *"xw"), (2, *"wx"), (3, *"x-"), (3, *"-x")])
    if not pools[old]:
        return None
    z = rng.sample(pools[old], rng.choice([1, 1, len(pools[old])]))
    rest = {kind: [value for value in pool if value not in z] for kind, pool in pools.items()}
    holds = rule_holds(graph, rule, *([v.variable for v in part] for part in (y, rest["x"], z, rest["w"])))
    rest[new] += z
    return rule, term(y, rest["x"], rest["w"]), holds


def probability_move(rng, graph, before, taken):
    y, x, w = [*before.outcomes], [*before.actions], [*before.conditions]
    used = {value.variable for value in y + x + w}
    unused = [node for node in graph.nodes if node not in used]
    kind = rng.choice(["condition", "condition", "margin", "chain", "ratio", "bayes", "complement"])
    if kind in ("condition", "margin") and unused:
        z = Symbol(rng.choice(unused))
        while z in taken and rng.random() < 0.8:
            z = Symbol(z.variable, z.mark + "'")
        if levels := graph.levels.get(z.variable) if rng.random() < 0.5 else None:
            cases = [Constant(z.variable, level) for level in levels]
            return Addition(tuple(Product((term(y, x, [*w, case]), term([case], x, w))) for case in cases))
        joint = (
            Product((term(y, x, [*w, z]), term([z], x, w))) if kind == "condition" else term([*y, z], x, w)
        )
        return Sum((z,), joint)
    if kind == "chain" and len(y) > 1:
        rng.shuffle(y)
        return Product((term(y[:1], x, y[1:] + w), term(y[1:], x, w)))
    if kind in ("ratio", "bayes") and w:
        rng.shuffle(w)
        a, rest = w[:1], w[1:]
        joint = term(y + a, x, rest) if kind == "ratio" else Product((term(a, x, y + rest), term(y, x, rest)))
        return Quotient(joint, term(a, x, rest))
    if kind == "complement" and len(y) == 1 and isinstance(y[0], Constant) and y[0].variable in graph.levels:
        others = [
            Constant(y[0].variable, level) for level in graph.levels[y[0].variable] if level != y[0].level
        ]
        return Addition((Number(Fraction(1)), *(Negation(term([other], x, w)) for other in others)))
    return None


def replace_term(formula, position, new):
    seen = iter(range(10**6))

    def visit(part):
        if isinstance(part, Probability):
            return new if next(seen) == position else part
        return map_parts(part, visit)

    return visit(formula)


def random_moves(rng, graph, formula, moves, *, slip=False):
    """The formula after some moves, and the rules among them. With `slip`, one rule doesn't hold."""
    rules = set()
    wrong = rng.randrange(moves) if slip else None
    for move in range(moves):
        by_rule = move == wrong or rng.random() < 0.55
        for attempt in range(40):
            position, before = rng.choice(list(enumerate(terms(formula))))
            if by_rule and attempt < 25:
                found = rule_move(rng, graph, before)
                new = found[1] if found and found[2] == (move != wrong) else None
                rules |= {found[0]} if new else set()
            else:
                new = probability_move(rng, graph, before, values(formula))
            if new:
                formula = replace_term(formula, position, new)
                break
    return formula, frozenset(rules)
