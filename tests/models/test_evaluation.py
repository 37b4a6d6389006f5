"""Values equal those of a brute-force enumeration."""

import random
from fractions import Fraction
from itertools import product

import pytest

from sphinx_docalc.errors import InvalidInput
from sphinx_docalc.graphs.graph import Graph
from sphinx_docalc.kernel.formula import Action, Constant, Counterfactual, Probability, free_symbols
from sphinx_docalc.models import distributions
from sphinx_docalc.models.evaluation import Evaluator, Undefined, evaluation_budget
from sphinx_docalc.notation.models.reading import read_model
from sphinx_docalc.notation.printing.models import model_source
from tests.models.brute_force import ListedModel
from tests.random_steps import random_formula


def random_expression(rng, names, depth=2):
    if not depth or not names:
        return rng.choice([*names, *names, str(rng.randrange(3))])
    a, b, c = (random_expression(rng, names, rng.randrange(depth)) for _ in range(3))
    operator = rng.choice(["+", "-", "*", "and", "or", "xor", "<", "<=", "==", "!=", ">", ">="])
    forms = [f"({a} if {b} else {c})", f"(not {a})", f"({a} // 2)", f"(-{a})", f"({a} / 2)"]
    return rng.choice([*forms, *[f"({a} {operator} {b})"] * 6])


def random_chance(rng, names):
    first, second = (rng.choice(["0", "1", *(f"0.{n}" for n in range(1, 10))]) for _ in range(2))
    return f"({first} if {random_expression(rng, names, 1)} else {second})" if names else first


def random_source(rng, *, drawn_from_parents):
    """The variables are N, A, B, C and D, and the uniform V is latent."""
    lines, names = ["V ~ Uniform(0, 1)", "N ~ Categorical(0: 1/2, 1: 1/3, 2: 1/6)"], ["N"]
    for name in "ABCD":
        chance = random_chance(rng, names if drawn_from_parents else [])
        options = [
            f"~ Bernoulli({chance})",
            f"~ Categorical(0: {chance} / 2, 1: 1 - {chance}, 2: {chance} / 2)",
            f":= V {rng.choice('<>')} {random_chance(rng, names)}",
            f":= ({random_expression(rng, names)} + {rng.choice(names)}) // 1 % {rng.choice('23')}",
        ]
        lines.append(f"{name} {rng.choice(options)}")
        names.append(name)
    return "\n".join([*rng.sample(lines, len(lines)), "latent V"])


def value_of(model, formula):
    return Evaluator.for_formulas(model, formula).value(formula, {})


def random_events(rng, worlds):
    def constants(count):
        return tuple(Constant(name, Fraction(rng.randrange(2))) for name in rng.sample("NABCD", count))

    actions = [constants(rng.randint(1, 2)) for _ in range(worlds)]
    return (*(Counterfactual(constants(1)[0], each) for each in actions), *constants(rng.randrange(3)))


@pytest.mark.parametrize("seed", range(100))
def test_formulas_have_the_enumerated_value(seed):
    rng = random.Random(seed)
    source = random_source(rng, drawn_from_parents=True)
    model, listed = read_model(source), ListedModel(source)
    assert {name: [*levels] for name, levels in model.vocabulary.levels.items()} == {
        name: listed.domains[name] for name in "NABCD"
    }
    for _ in range(4):
        formula = random_formula(rng, Graph(tuple("NABCD")))
        evaluator = Evaluator.for_formulas(model, formula)
        if evaluator.tables != model.tables:
            continue
        for _ in range(6):
            values = {each: rng.choice(listed.domains[each.variable]) for each in free_symbols(formula)}
            try:
                expected = listed.value(formula, values)
            except ZeroDivisionError:
                with pytest.raises(Undefined):
                    evaluator.value(formula, values)
            else:
                assert evaluator.value(formula, values) == expected


@pytest.mark.parametrize("seed", range(60))
def test_events_across_worlds_have_the_enumerated_probability(seed):
    rng = random.Random(seed)
    source = random_source(rng, drawn_from_parents=False)
    model, listed = read_model(source), ListedModel(source)
    for _ in range(4):
        events = random_events(rng, rng.randint(1, 3))
        assert value_of(model, Probability(events)) == listed.across_worlds(events)


def test_a_counterfactual_through_drawn_lines_has_a_value_only_if_every_sharing_gives_it():
    answered = refused = 0
    for seed in range(50):
        rng = random.Random(seed)
        chances = {
            name: f"({random_chance(rng, parents)} if A else {random_chance(rng, parents)})"
            for name, parents in (("B", []), ("C", ["B"]))
        }
        start = "N ~ Bernoulli(0.3)\nA ~ Bernoulli(0.4)\nD := C xor N\n"
        drawn = read_model(start + "\n".join(f"{n} ~ Bernoulli({p})" for n, p in chances.items()))
        events = random_events(rng, rng.randint(1, 2))
        try:
            found = value_of(drawn, Probability(events))
        except InvalidInput:
            refused += 1
            continue
        answered += 1
        for form in ("V{n} < {p}", "(V{n} < {p}) if A else (V{n} > 1 - {p})"):
            lines = (f"V{n} ~ Uniform(0, 1)\n{n} := {form.format(n=n, p=p)}" for n, p in chances.items())
            assert ListedModel(start + "\n".join(lines)).across_worlds(events) == found
    assert answered > 20
    assert refused > 3


def test_an_action_holds_in_every_world_of_its_term():
    model = read_model("X ~ Bernoulli(1/2)\nZ ~ Bernoulli(1/2)\nY := X + 2 * Z")
    x, z, y = (Constant(name, Fraction(level)) for name, level in (("X", 1), ("Z", 1), ("Y", 3)))
    assert value_of(model, Probability((Counterfactual(y, (x,)),), (Action((z,)),))) == 1


@pytest.mark.parametrize("seed", range(60))
def test_printed_models_read_back(seed):
    model = read_model(random_source(random.Random(seed), drawn_from_parents=True))
    again = read_model(model_source(model))
    assert (again.tables, again.latent) == (model.tables, model.latent)


@pytest.mark.parametrize("listed_cells", [0, 1024])
def test_distributions_differ_just_when_their_enumerations_do(listed_cells, monkeypatch):
    monkeypatch.setattr(distributions, "_LISTED_CELLS", listed_cells)
    kinds = set()
    for seed in range(20):
        rng = random.Random(seed)
        source = random_source(rng, drawn_from_parents=True)
        sources = source, source.replace(f"0.{rng.randint(1, 9)}", "0.5")
        listed = [*map(ListedModel, sources)]
        found = distributions.find_discrepancy(*map(read_model, sources), evaluation_budget())
        assert (found is None) == (listed[0].observed() == listed[1].observed())
        if found:
            assert [each.probability(found.event) for each in listed] == [found.first, found.second]
            assert found.first != found.second
        kinds.add(found is None)
    assert kinds == {True, False}


def test_a_long_chain_is_cheap_and_exact():
    lines = (f"X{at} ~ Bernoulli(0.9 if X{at - 1} else 0.1)" for at in range(1, 300))
    model = read_model("\n".join(["X0 ~ Bernoulli(1/2)", *lines]))
    for first, last in product((0, 1), repeat=2):
        query = Probability((Constant("X299", Fraction(last)),), (Constant("X0", Fraction(first)),))
        assert value_of(model, query) == (1 + (-1) ** (first + last) * Fraction(4, 5) ** 299) / 2
