import json

import pytest

from tests.samples import derivation, graph, markdown

FRONT_DOOR, BOW, QUERY = "X -> M -> Y; X <-> Y", "X -> Y; X <-> Y", "P(y | do(x))"


@pytest.mark.parametrize("form", ["text", "latex"])
def test_what_is_printed_passes_when_pasted_into_notes(docalc, project, form):
    call = docalc("identify", FRONT_DOOR, QUERY, "--format", form)
    assert (call.status, "\\sum" in call.out) == (0, form == "latex")
    project.write({"a.md": markdown(graph(FRONT_DOOR), derivation(f":identifies:\n\n{call.out}"))})
    check = docalc("check", "--format", "json", project.folder)
    assert (check.status, check.failures) == (0, [])
    assert len(check.results) > 2


def test_json_has_the_formula_or_the_hedge(docalc):
    found = json.loads(docalc("identify", "X -> Y", QUERY, "--format", "json").out)
    assert (found["identifiable"], found["formula"], found["hedge"]) == (True, "P(y | x)", None)
    call = docalc("identify", BOW, QUERY, "--format", "json")
    found = json.loads(call.out)
    assert (call.status, found["identifiable"], found["formula"]) == (1, False, None)
    assert (found["hedge"]["outer"], found["hedge"]["inner"]) == (["X", "Y"], ["Y"])


@pytest.mark.parametrize(
    "text", [BOW, "dag { X -> Y X <-> Y }", "digraph { U [latent=true]; U -> X -> Y; U -> Y }"]
)
def test_the_graph_may_be_a_file(docalc, project, text):
    call = docalc("identify", project.write({"graph": text}).folder / "graph", QUERY)
    assert call.status == 1
    assert "hedge" in call.out


@pytest.mark.parametrize(
    ("text", "query", "told"),
    [
        ("missing.dot", QUERY, "no file missing.dot"),
        ("X -> Y -> X", QUERY, "cycle"),
        (BOW, "P(q | do(x))", "in the query"),
        (BOW, "P(y) P(x)", "one probability"),
        (BOW, "", "in the query"),
    ],
)
def test_bad_input_exits_2(docalc, text, query, told):
    call = docalc("identify", text, query)
    assert (call.status, call.out) == (2, "")
    assert told in call.err
