"""Models as people write them, and each mistake at its line."""

import pickle
from fractions import Fraction

import pytest

from sphinx_docalc.errors import InvalidInput, WorkLimit
from sphinx_docalc.models.tables import MAX_STATES
from sphinx_docalc.notation.graphs.reading import read_graph
from sphinx_docalc.notation.models.reading import MAX_VARIABLES, read_model
from sphinx_docalc.notation.printing.models import definition_latex, model_source

PLAIN = "U ~ Bernoulli(1/2)\nX_1 ~ Bernoulli(3/10 if U else 4/5)\nY := X_1 xor U\nlatent U"


def coins(count):
    return "".join(f"C{at} ~ Bernoulli(1/2)\n" for at in range(count))


def total(count):
    return "+".join(f"C{at}" for at in range(count))


@pytest.mark.parametrize(
    "text",
    [
        PLAIN.replace("\n", "\r\n") + "\r\n",
        PLAIN.replace(" ", "\t"),
        PLAIN.replace(" ", "\u00a0"),
        PLAIN.replace("\n", "; "),
        PLAIN.replace("\n", "  # it's (a comment\n\n#\n"),
        PLAIN.replace("Bernoulli", "bernoulli").replace("xor", "XOR").replace("latent", "Latent"),
        PLAIN.replace("Bernoulli", "Bern").replace(":=", "="),
        PLAIN.replace("~", "∼").replace(":=", "←").replace("xor", "⊕").replace("X_1", "X₁"),
        PLAIN.replace("~ Bernoulli", r"\sim \text{Bernoulli}")
        .replace("xor", r"\oplus")
        .replace("_1", "_{1}"),
        PLAIN.replace("3/10", ".3").replace("4/5", "8e-1").replace("1/2", "p = 0.50"),
        PLAIN.replace(" if U else ", "\n    if U\n    else "),
        PLAIN.replace(" xor U", " xor\n  U"),
        PLAIN.replace("X_1 xor U", "x1 xor u"),
        "latent " + PLAIN.removesuffix("latent U"),
    ],
)
def test_spellings_of_one_model(text):
    assert read_model(text) == read_model(PLAIN)


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("1 + 2 * 3 - 4", 3),
        ("7 - 2 - 1", 4),
        ("12 / 2 / 3", 2),
        ("12 / (2/3)", 18),
        ("-7 // 2", -4),
        ("7 % 3 * 2", 2),
        ("7 mod 4", 3),
        ("0.1 + 0.2 == 0.3", 1),
        ("1 < 2 < 2", 0),
        ("1 ≤ 2 ≠ 3", 1),
        ("(1 < 2) + (2 < 3)", 2),
        ("not 1 == 2", 1),
        ("1 or 0 and 0", 1),
        ("1 xor 1 and 0", 1),
        ("2 and 3", 1),
        ("1 if 0 else 2 if 0 else 3", 3),
        ("1 if True else 1/0", 1),
        ("2 (1 + 2) + 0.5 A", Fraction(15, 2)),
        ("min(A, 2) + max(A, 2, 1) + abs(1 − A)", 7),
        ("5 if A = 3 else 6", 5),
        ("- -A", 3),
    ],
)
def test_what_an_expression_comes_to(expression, value):
    model = read_model(f"Y := {expression}\nA := 3")
    assert model.vocabulary.levels["Y"] == (value,)
    assert read_model(model_source(model)).vocabulary.levels["Y"] == (value,)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("Y := Q", "Q isn't defined"),
        ("Y := Agee", "did you mean Age?"),
        ("latent Q", "Q isn't defined"),
        ("X := 1", "X is defined twice"),
        ("Y := Y", "cycle: Y -> Y"),
        ("Y := Z\nZ := Y", "cycle"),
        ("Y := 1 / X", "when X = 0, the equation of Y divides by zero"),
        ("Y := 1 % X", "divides by zero"),
        ("Y ~ Bernoulli(1/0)", "divides by zero"),
        ("Y ~ Bernoulli(0.5 + 0.7 * X)", "when X = 1, Y gets the probability 1.2"),
        ("Y ~ Bernoulli(-0.1)", "isn't between 0 and 1"),
        ("Y ~ Bernoulli(0.2, 0.8)", "one probability"),
        ("Y ~ Bernoulli()", "one probability"),
        ("Y ~ Bernoulli(30%)", "remainder"),
        ("Y ~ Categorical(0: 0.33, 1: 0.33, 2: 0.33)", "add up to 0.99"),
        ("Y ~ Categorical(0: 1.5, 1: -0.5)", "isn't between 0 and 1"),
        ("Y ~ Categorical(0: 0.5, 0.0: 0.5)", "listed twice"),
        ("Y ~ Categorical(0.5, 0.5)", "each value with its probability"),
        ("Y ~ Categorical(1 + 1: 1)", "plain numbers or words"),
        ("Y ~ Normal(0, 1)", "use Bernoulli"),
        ("Y ~ Uniform(1, 0)", "less than"),
        ("Y ~ Uniform({0, 1})", "is continuous"),
        ("Y | X ~ Bernoulli(0.5)", "put the condition in the distribution"),
        ("Y ~ Uniform(0, X)", "fixed numbers"),
        ("Y := V", "continuous"),
        ("Y := V + X < 1", "continuous"),
        ("Y := V < V", "continuous"),
        ("Y ~ Bernoulli(V)", "continuous"),
        ("Y := 1 if V else 0", "continuous"),
        ("Y := X xor Bernoulli(0.1)", "name the noise"),
        ("Y := Age + 1", "is a word"),
        ("Y := Age < old", "is a word"),
        ('Y := Age == "Old"', "its values are young, old"),
        ("Y := Age == 1", "its values are young, old"),
        ("Y := 1 if X", "else"),
        ("Y ~ Bernoulli(0.6) if X else Bernoulli(0.2)", "inside the distribution"),
        ("Y := (1 + X", "never closed"),
        ("Y := 1 + X)", "expected"),
        ("Y := X ^ 1", "xor"),
        ("Y := 9 ** 9 ** 9", "powers"),
        ("Y := 1/2 X", "two ways"),
        ("Y := X X", "expected"),
        ("Y := 1e999999", "isn't defined"),
        ("Y := " + "9" * 5000, "30 digits"),
        ("Y := X #oops", "# and a space"),
        ("% a comment", "remainder"),
        ("X -> Y", "do:graph"),
        ("Y", ":="),
        ("Y, Z := X", "of its own"),
        ("Y := exp(X)", "has no meaning"),
        ("Y := __import__('os').getcwd()", "expected"),
        ("Y := X.real", "expected"),
        ("Y := " + "(" * 5000 + "1" + ")" * 5000, "deep"),
        ("Y := " + "-" * 5000 + "1", "deep"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_is_reported_at_its_line(line, words):
    start = "X ~ Bernoulli(\r\n  1/2)\nV ~ Uniform(0, 1)\nAge ~ Categorical(young: 0.5, old: 0.5)\n"
    with pytest.raises(InvalidInput) as raised:
        read_model(f"{start}{line}\nW := X")
    assert raised.value.place.row == 4
    assert words in raised.value.message


def test_a_model_needs_an_equation():
    with pytest.raises(InvalidInput, match="no equation"):
        read_model("# nothing yet\n")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (f"{coins(60)}S := {total(60)}", f"{MAX_STATES:,} combinations"),
        (f"{coins(16)}S ~ Bernoulli(({total(16)}) / 16 * 0.9 * 0.9)", "units of work"),
        (coins(MAX_VARIABLES + 1), "variables"),
        ("A0 := 10\n" + "".join(f"A{at + 1} := A{at} * A{at}\n" for at in range(60)), "digits"),
        ("X := 1" + " " * 200_000, "characters"),
    ],
    ids=lambda value: value[:20],
)
def test_a_model_past_a_limit_is_refused(text, words):
    with pytest.raises(WorkLimit, match=words):
        read_model(text)


def test_a_limit_is_placed_at_the_equation_that_passes_it():
    with pytest.raises(WorkLimit) as caught:
        read_model(f"{coins(30)}S := {total(30)}")
    assert caught.value.place.row == coins(30).count("\n")


def test_the_graph_has_an_arrow_from_each_name_in_an_equation():
    model = read_model("Y := Größe and N\nN, Größe ~ Bernoulli(0.2)\nV ~ Uniform(0, 1)\nlatent N")
    assert model.graph.nodes == ("Y", "N", "Größe", "V")
    assert model.graph.directed == (("Größe", "Y"), ("N", "Y"))
    assert model.graph.latent == {"N", "V"}
    assert pickle.loads(pickle.dumps(model)) == model


def test_the_named_graph_lends_its_words_and_sets():
    graph = read_graph("A, B -> Y; Y in {low, high}; Z = {A, B}")
    model = read_model("A, B ~ Bernoulli(1/2)\nY := high if A and B else low", graph)
    assert set(model.vocabulary.levels["Y"]) == {"low", "high"}
    assert model.vocabulary.sets == {"Z": ("A", "B")}


@pytest.mark.parametrize(
    "name", ["order", "note", "iffy", "model", "latent_class", "Latent", "OR", "E", "α", "p"]
)
def test_a_name_may_look_like_a_keyword(name):
    model = read_model(f"X := 1\n{name} ~ Bernoulli(1/2)\nY ~ Bernoulli(0.1 if {name} else 0.2 * X)")
    assert model.by_name["Y"].parents == (name, "X")


def test_awkward_names_and_words_read_back():
    model = read_model(
        '`blood pressure` ~ Categorical("a \\"b\\"": 1)\n`not` := `blood pressure`\nlatent `not`'
    )
    assert model.graph.nodes == ("blood pressure", "not")
    assert read_model(model_source(model)) == model


@pytest.mark.parametrize(
    ("line", "maths"),
    [
        ("Y := A xor not B", r"Y := A \oplus \lnot B"),
        ("Y := (A + B) % 2", r"Y := \left(A + B\right) \bmod 2"),
        ("Y := A - (B - 1)", r"Y := A - \left(B - 1\right)"),
        ("Y := A < B", r"Y := \mathbf{1}\left[A < B\right]"),
        ("Y ~ Bernoulli(2/4)", r"Y \sim \operatorname{Bernoulli}\left(\tfrac{2}{4}\right)"),
        ("Y := 0.60 if A > B else 0", r"0.60 & \text{if } A > B \\ 0 & \text{if } A \leq B"),
        (
            "Y := (1 if B else 2) if A else 3",
            r"1 & \text{if } A = 1,\ B = 1 \\ 2 & \text{if } A = 1,\ B = 0 \\ 3 & \text{if } A = 0",
        ),
        (
            "Y := 5 if C == 2 else 6 if C == 1 else 7",
            r"5 & \text{if } C = 2 \\ 6 & \text{if } C = 1 \\ 7 & \text{if } C \neq 2,\ C \neq 1",
        ),
        ("Y := 1 if C else 2", r"1 & \text{if } C \neq 0 \\ 2 & \text{if } C = 0"),
    ],
)
def test_equations_as_maths(line, maths):
    model = read_model(f"A, B ~ Bernoulli(1/2)\nC := A + B\n{line}")
    assert maths in definition_latex(model, "Y")
