import doctest
import pickle
from itertools import combinations, permutations
from pathlib import Path
from xml.etree import ElementTree

import networkx as nx
import pytest

from sphinx_docalc import InvalidInput, check, from_networkx, identify, parse_graph
from tests.conftest import python

FRONT_DOOR = "X -> M -> Y; X <-> Y"
DETAILED = 'Z -> X -> Y; X <-> Y; U -> Z, Y; latent U; X "dose" at (0, 1); X in {0, 1}; W; S = {Z, W}'


def test_the_manuals_examples():
    page = Path(__file__).parents[2] / "docs" / "python.md"
    outcome = doctest.testfile(
        str(page), module_relative=False, encoding="utf-8", optionflags=doctest.ELLIPSIS
    )
    assert outcome.attempted > 10
    assert outcome.failed == 0


def test_the_library_imports_no_sphinx():
    code = f"""
import sys
from sphinx_docalc import check, identify, parse_graph
graph = parse_graph({FRONT_DOOR!r})
graph._repr_svg_()
check(graph, "P(y | do(x)) = P(y)")._repr_html_()
identify(graph, "P(y | do(x))")._repr_html_()
print([name for name in ("sphinx", "docutils", "myst_parser") if name in sys.modules])
"""
    assert python("-c", code).out == "[]\n"


def test_separation_agrees_with_networkx():
    graph = parse_graph(DETAILED)
    for one, other, cut in permutations(["X", "Y", "Z", "U"], 3):
        dag = graph.to_networkx()
        dag.remove_edges_from(list(dag.in_edges(cut)))
        for given in combinations(sorted({"X", "Y", "Z", "W"} - {one, other}), 1):
            expected = nx.is_d_separator(dag, {one}, {other}, set(given))
            assert graph.separated({one}, {other}, given=given, over={cut}) == expected


def test_a_graph_survives_text_networkx_and_pickle():
    graph = parse_graph(f"{DETAILED}; Nothing = {{}}")
    copies = parse_graph(str(graph)), from_networkx(graph.to_networkx()), pickle.loads(pickle.dumps(graph))
    assert {graph, *copies} == {graph}
    assert parse_graph(DETAILED) != parse_graph(DETAILED.replace("X <-> Y; ", ""))


def test_latent_nodes_of_a_networkx_graph():
    dag = nx.DiGraph([("U", "X"), ("U", "Y"), ("X", "Y")])
    assert identify(from_networkx(dag), "P(y | do(x))")
    assert not identify(from_networkx(dag, latent={"U"}), "P(y | do(x))")


@pytest.mark.parametrize(
    ("key", "hiding", "showing"),
    [
        ("latent", [True, 1, "yes"], [False, 0, 0.0, "false", '"no"', None, float("nan"), ""]),
        ("hidden", [True], [False]),
        ("observed", [False, "no"], [True, "yes", None]),
    ],
)
def test_attributes_that_mark_a_networkx_node_as_latent(key, hiding, showing):
    for values, expected in ((hiding, {"U"}), (showing, set())):
        for value in values:
            dag = nx.DiGraph([("U", "X")])
            dag.nodes["U"][key] = value
            assert from_networkx(dag).latent == expected, value


def test_details_follow_a_node_that_networkx_renames():
    source = 'A -> B; A in {0, 1}; B in {0, 1, 2}; A "dose" at (0, 1); Set = {B, C}; S -> C; selection S'
    dag = nx.relabel_nodes(parse_graph(source).to_networkx(), {"A": "B", "B": "A"})
    assert from_networkx(dag) == parse_graph(source.translate(str.maketrans("AB", "BA")))
    dag.remove_node("C")
    assert not from_networkx(dag).sets


@pytest.mark.parametrize(
    ("call", "error", "told"),
    [
        (lambda: parse_graph("X -> Y\nY -> -> Z"), InvalidInput, "line 2"),
        (lambda: parse_graph(None), TypeError, "needs text"),
        (lambda: from_networkx(nx.DiGraph([("X", "Y"), ("Y", "X")])), InvalidInput, "cycle"),
        (lambda: from_networkx(nx.DiGraph([(0, 1)])), InvalidInput, "relabel_nodes"),
        (lambda: from_networkx(nx.DiGraph([("X", "Y")]), latent={"U"}), InvalidInput, "'U'"),
        (lambda: from_networkx(nx.Graph([("X", "Y")])), TypeError, "DiGraph"),
        (lambda: identify(from_networkx(nx.DiGraph([("a b", "Y")])), "P(y)"), InvalidInput, "'a b'"),
        (lambda: check(nx.DiGraph(), "P(y) = P(y)"), TypeError, "from_networkx"),
        (lambda: identify(FRONT_DOOR, "P(q | do(x))"), InvalidInput, "q"),
        (lambda: parse_graph(FRONT_DOOR).separated({"X"}, {"Q"}), InvalidInput, "Q"),
    ],
)
def test_bad_input_is_named(call, error, told):
    with pytest.raises(error, match=told):
        call()


def test_a_report_has_a_result_for_each_step():
    report = check(FRONT_DOOR, "P(m | do(x)) = P(m | x) by rule 3\r\n = P(m)\r\nP(q) = 1")
    assert [(r.line, r.status) for r in report.results] == [(1, "miscited"), (2, "false"), (3, "invalid")]
    assert not report
    assert repr(report).endswith("0 of 3 results verified")


@pytest.mark.parametrize("text", ["", "# only a comment", "P(y | do(x))"])
def test_checking_nothing_is_not_ok(text):
    assert not check(FRONT_DOOR, text).ok


def test_an_answer_reads_back_in_both_notations():
    answer = identify(FRONT_DOOR, "P(y | do(x))")
    assert (answer.identifiable, answer.hedge) == (True, None)
    for notation in ("plain", "latex"):
        assert check(FRONT_DOOR, getattr(answer.derivation, notation)).ok
        assert check(FRONT_DOOR, f"P(y | do(x)) = {getattr(answer.formula, notation)}").ok


@pytest.mark.parametrize("name", ["Z₁", "Zᵢ", "ℓ", "\N{MICRO SIGN}", "𝐙", "e\N{COMBINING ACUTE ACCENT}"])
def test_a_formula_can_name_a_node_with_styled_letters(name):
    graph = from_networkx(nx.DiGraph([(name, "X"), (name, "Y"), ("X", "Y")]))
    assert check(graph, f"P(y | do(x), {name}) = P(y | x, {name})").ok
    assert check(graph, str(identify(graph, "P(y | do(x))").derivation)).ok


@pytest.mark.parametrize(("cause", "other"), [("ℓ", "L"), ("ℓ", "l"), ("ϕ", "φ"), ("𝐙", "Z"), ("Z₁", "Z_1")])
def test_a_styled_name_is_never_taken_for_another_node(cause, other):
    digraph = nx.DiGraph([(cause, "Y")])
    digraph.add_node(other)
    (result,) = check(from_networkx(digraph), f"P(y | {cause}) = P(y)").results
    assert result.status == "invalid"
    assert "rename one of them" in result.message


def test_an_authors_label_stays_text_in_a_notebook():
    drawing = parse_graph('X -> Y; X "<b>&"')._repr_svg_()
    assert "<b>&" in "".join(ElementTree.fromstring(drawing).itertext())
    assert "<script>" not in check("X -> Y", "P(y | do(x)) = P(y | x) by <script>")._repr_html_()
