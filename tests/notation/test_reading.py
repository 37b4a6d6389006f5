"""Each spelling is read as what it means, and what could mean two things is refused."""

import pytest

from sphinx_docalc.errors import InvalidInput
from sphinx_docalc.notation.formulas.reading import read_formula
from sphinx_docalc.notation.graphs.reading import read_graph
from sphinx_docalc.notation.printing.printer import plain
from tests.blocks import on_graph

TEXT = "Z -> X -> Y; Z -> Y; age -> T_1 -> Y; D -> Y; B in {0, 1}; B -> Y; C in {low, high}; C -> Y"
GRAPH = read_graph(TEXT)


@pytest.mark.parametrize(
    ("meaning", "spellings"),
    {
        "P(y | do(x))": [
            r"p(y|do(x))",
            r"Pr[y \vert \text{do}(x)]",
            r"\Pr\left\{ y \middle| \mathrm{do}\left(x\right) \right\}",
            r"\mathbb{P}\bigl(y \,\big|\, {\rm do}(x)\bigr)",
            r"ℙ(𝑦 ∣ do(𝑥))",
            r"P(y | \hat x)",
            r"P(y | x̂)",
            r"P_x(y)",
            r"P_{do(x)}(y)",
            r"$P(Y | do(X = x))$.",
            r"\[ \textcolor{red}{P(y \mid \operatorname*{do}(x))} \label{a} \nonumber \]",
            "\ufeff\tP(y\u00a0|\u2009do(x)) % a comment",
        ],
        "sum_{z, x'} P(y, z, x')": [
            r"\sum\limits_{z,x^\prime} P(y, z, x^{\prime})",
            r"Σ_{z x′} P(y, z, x’)",
            r"sum_z,x' P(y ∩ z ∩ x')",
            r"\sum_{z \in \mathcal Z, x' \in dom(X)} P(yz, x')",
            r"\sum_{\forall z, x'} P(y \text{ and } z, x')",
            r"\underset{z, x'}{\sum} P(y; z; x')",
            r"\iint P(y, z, x') \, dz \, \mathrm{d}x'",
            r"∫ P(y, z, x') dzdx'",
        ],
        "P(y, x) / P(x)": [r"\frac{P(y, x)}{P(x)}", r"{P(y, x) \over P(x)}", r"P(y, x) ÷ P(x)"],
        "P(y) P(x) + 1": [r"P(y)·P(x)+1", r"P(y).P(x) + 1", r"P(y) {\color{red} P(x) + 1}"],
        "P(y) (P(x) + 1)": [r"P(y) {P(x) + 1}", r"P(y) \{P(x) + 1\}", r"P(y) \Big[P(x) + 1\Big]"],
        "P(t_1 | age)": [r"P(T1 | \text{age})", r"P(t_{1} | AGE)", r"P(t₁ | \mathit{Age})"],
        "sum_b P(b)": [r"\sum_{b \in \{0, 1\}} P(b)", r"\sum_{B = b} P(B = b)", r"\sum_bP(b)"],
        "E[Y | x]": [r"\mathbb{E}(y \mid x)", r"𝔼[Y | X]", r"E_{y | x}[y]", r"E_{y \sim p(y | x)} y"],
        "E_z[E[Y | x, z]]": [r"E[E[Y | x, Z]]", r"E_Z E(Y | X = x, Z)", r"E_{P(z)}[E[Y | x, z]]"],
        "E[Y Y | x]": ["E[Y^2 | x]", "E[Y² | x]", "E[Y^{2} | x]"],
        "P(y) P(y)": ["P(y)^2", "P(y)²"],
        "P(C = high | B = 1)": [r"P(C = \text{high} | b = 1.0)", 'P(C = "high" | B = +1)'],
    }.items(),
)
def test_spellings(meaning, spellings):
    for spelling in spellings:
        assert read_formula(spelling, GRAPH) == read_formula(meaning, GRAPH), spelling


def test_an_inner_sum_hides_an_outer_symbol_even_of_another_variable():
    formula = read_formula("P(x) sum_x x P(Y = x) sum_x P(Z = x)", GRAPH)
    outer = formula.factors[1]
    assert [outer.over[0].variable, outer.body.factors[2].over[0].variable] == ["Y", "Z"]
    assert outer.body.factors[0].value == outer.over[0]


def test_a_second_value_needs_a_variable_that_has_no_numbered_namesake():
    assert plain(read_formula("P(y | x_0) - P(y | x1)", GRAPH)) == "P(y | x_0) - P(y | x_1)"
    with pytest.raises(InvalidInput, match="names no variable"):
        read_formula("P(x_0)", read_graph("X -> X_1"))


def test_a_doubled_subscript_is_split_only_under_a_sum():
    graph = read_graph("X_11 -> X_tt -> Y")
    assert [each.variable for each in read_formula("P(x_11, x_tt)", graph).outcomes] == ["X_11", "X_tt"]
    assert read_formula(r"\sum_yyP(y)", graph) == read_formula("sum_y y P(y)", graph)


def test_the_exact_spelling_wins_and_a_tie_is_refused():
    graph = read_graph("Ab -> AB -> x -> X")
    assert [value.variable for value in read_formula("P(x, X, Ab)", graph).outcomes] == ["x", "X", "Ab"]
    with pytest.raises(InvalidInput, match="could be Ab or AB"):
        read_formula("P(ab)", graph)


@pytest.mark.parametrize(
    ("text", "advice", "column"),
    [
        ("P(y | agee)", "did you mean age?", 7),
        ("P(y | a)", "did you mean age?", 7),
        ("P(y | do x)", "write an action as do(x)", 7),
        ("P_m(y)", "a subscript on P", 3),
        ("P^M(y)", "P^… has no meaning", 1),
        ("sum over z of P(z)", "as in sum_z", 1),
        (r"1 \frac{1}{2}", "whether this number is a factor", 3),
        ("(0.5)  (2)", "whether this number is a factor", 8),
        ("((((P(y))^4)^4)^4)^4", "too large", 19),
        ("P(y | x, do(x'))", "X stands twice", 1),
        ("P(y) / P(x) P(z)", "two ways", 6),
        ("1/2 P(y)", "two ways", 2),
        ("P(y) (2)", "whether this number is a factor", 6),
        ("P(y)(3.1)", "whether this number is a factor", 5),
        ("P(y) 12", "whether this number is a factor", 6),
        ("0.5 x 0.3", "whether this number is a factor", 7),
        ("1 000", "whether this number is a factor", 3),
        ("50% P(y)", "% straight after a digit", 3),
        ("P(y) #1", "found “#1”", 6),
        (r"\sum_{z=0}^{1} P(z)", "limits on a sum", 1),
        (r"\sum_{z \in \{0, 1\}} P(z)", "limits on a sum", 1),
        (r"\sum_{z \neq x} P(z)", "limits on a sum", 1),
        (r"\int_0^1 P(z) dz", "limits on a sum", 1),
        (r"\int P(z)", "end it with dz", 1),
        (r"\sum P(z)", "needs its variable", 1),
        (r"P(y) \circ P(x)", "write a composition as a sum", 6),
        (r"\prod_z P(z)", "write out each factor", 1),
        (r"\foo(y)", r"define it with \newcommand", 1),
        ("P(y | do(X = g(Z)))", "a function or formula as a value", 14),
        ("P(X = Y)", "compares two variables", 7),
        ("P(Y > 1)", "one value", 5),
        ("P(~y)", "name the value", 3),
        (r"P(\bar y)", "a bar on y", 3),
        (r"P(\hat y)", "a hat marks an action", 3),
        ("P(do(x))", "belongs after the |", 3),
        ("P(y | x | z)", "found “|”", 9),
        ("P(y | x", "never closed", 2),
        ("P(y))", "closes nothing", 5),
        ("P(y | x]", "expected a comma or )", 8),
        ("f(y | x)", "write a probability or a density as P", 1),
        ("P(Y_x = 1)", "only in a model", 3),
        ("E[Y(1)]", "do(X = 1)", 3),
        ("E[Y^1]", "do(X = 1)", 3),
        ("E_x[Y]", "doesn't average over Y", 1),
        ("E[Y - y]", "would be one value", 7),
        ("E[C]", "are words", 3),
        ("P(B = 2)", "its values are 0, 1", 3),
        ("P(C = hihg)", "did you mean high?", 7),
        ("P^*(y)", "needs a selection node", 1),
        ("P(y) / (P(x) - P(x))", "always zero", 6),
        (r"\begin{cases} P(y) \end{cases}", "environment cases", 1),
    ],
)
def test_what_is_refused_says_where_and_what_to_write(text, advice, column):
    (result, *_) = on_graph(TEXT, f"P(y) = {text}")
    assert result.status == "invalid"
    assert advice in result.message
    assert result.column - len("P(y) = ") == column or "divisor" in result.message
