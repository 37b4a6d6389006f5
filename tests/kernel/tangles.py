"""Small formulas that tempt a sum to capture a symbol, and normal forms written back as formulas."""

from fractions import Fraction

from sphinx_docalc.kernel import forms
from sphinx_docalc.kernel import formula as f
from tests.random_steps import term


def random_value(rng, node):
    if rng.random() < 0.2:
        return f.Constant(node, Fraction(rng.randrange(2)))
    return f.Symbol(node, rng.choice(["", "", "'"]))


def tangle(rng, nodes, depth):
    """With so few symbols, sums hide each other, and terms repeat and cancel."""

    def inner():
        return tangle(rng, nodes, depth - rng.choice([1, 1, 2]))

    chosen = [random_value(rng, node) for node in rng.sample(nodes, len(nodes))]
    role = [rng.choice("oacc--") for _ in chosen[1:]]
    outcomes, actions, conditions = (
        [value for value, its in zip(chosen, ["o", *role], strict=True) if its == kind] for kind in "oac"
    )
    leaf = term(outcomes, actions, conditions)
    if depth <= 0:
        return rng.choice([*[leaf] * 8, f.Magnitude(chosen[0]), f.Number(Fraction(rng.randint(1, 2)))])
    match rng.choice(["sum", "sum", "sum", "*", "*", "/", "/", "+", "-", "square", "mean"]):
        case "sum":
            over = (f.Symbol(rng.choice(nodes), rng.choice(["", "", "'"])) for _ in range(rng.randint(1, 2)))
            return f.Sum(tuple(dict.fromkeys(over)), inner())
        case "*":
            return f.Product((inner(), inner()))
        case "/":
            return f.Quotient(inner(), inner())
        case "+":
            return f.Addition((inner(), inner()))
        case "-":
            return f.Addition((inner(), f.Negation(inner())))
        case "square":
            return f.Product((inner(),) * 2)
    return f.Expectation(inner(), leaf)


def near_miss(rng, formula):
    """One value or binder changes, or one part goes."""
    if formula.parts and rng.random() < 0.8:
        target = rng.choice(formula.parts)
        return f.map_parts(formula, lambda part: near_miss(rng, part) if part is target else part)
    if isinstance(formula, f.Sum):
        return f.Sum((f.Symbol(formula.over[0].variable, "''"), *formula.over[1:]), formula.body)
    if not isinstance(formula, f.Probability):
        return rng.choice(formula.parts or [f.Negation(formula)])
    groups = [[*formula.outcomes], [*formula.actions], [*formula.conditions]]
    group = rng.choice([each for each in groups if each])
    rng.choice(groups if groups[0] and len(groups[0]) > 1 else [group]).append(
        random_value(rng, group.pop().variable)
    )
    return term(*groups)


def written_back(form):
    powers = (
        _atom(atom) if exponent > 0 else f.Quotient(f.Number(Fraction(1)), _atom(atom))
        for atom, exponent in form.powers
        for _ in range(abs(exponent))
    )
    return f.Product((f.Number(form.number), *powers))


def _atom(atom):
    match atom:
        case forms.Amount(slot):
            return f.Magnitude(_value(slot))
        case forms.Joint(outcomes, actions):
            return term(map(_value, outcomes), [*map(_value, actions)])
        case forms.Added(terms):
            return f.Addition(tuple(map(written_back, terms)))
        case forms.Summed(bound, body):
            return f.Sum(tuple(map(_value, bound)), written_back(forms.Form(Fraction(1), body)))
    raise TypeError(atom)


def _value(slot):
    variable, label = slot
    if label[0] == forms.CONSTANT:
        return f.Constant(variable, Fraction(label[1:]))
    return f.Symbol(variable, label.removeprefix(forms.SYMBOL))
