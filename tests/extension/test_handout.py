"""A handout checks its solutions, and publishes nothing of them."""

import zlib

import pytest

from tests.conftest import CONF
from tests.samples import ADJUSTMENT, WRONG, claim, derivation, fence, graph, markdown

EXERCISES = CONF + 'extensions += ["sphinx_design", "sphinx_exercise"]\n'
EXERCISE = fence("{exercise}", ":label: task\n\nFind the effect.")
ANSWER = "\n".join(
    [
        "(zebralabel)=\nThe zebraword is the key.[^n]\n",
        fence("{do:graph} zebragraph", ':caption: A zebracaption.\n\nZ -> X -> Y; Z -> Y; Z "zebranode"'),
        derivation(f"{ADJUSTMENT} by zebrareason", "zebralemma"),
        "![picture](zebra.svg) {download}`zebra.txt` {index}`zebraentry`\n",
    ]
)
SOLUTIONS = {
    "nested": fence("{solution} task", f":class: dropdown\n\n{ANSWER}", 4),
    "gated": "\n".join([fence("{solution-start} task"), ANSWER, fence("{solution-end}")]),
    "any block of that class": fence("{admonition} Answer", f":class: solution\n\n{ANSWER}", 4),
}


def write(project, solution):
    page = markdown(graph(), EXERCISE, solution, "Afterword.\n\n[^n]: A zebranote.\n")
    picture = '<svg xmlns="http://www.w3.org/2000/svg"/>'
    return project.write({"conf.py": EXERCISES, "a.md": page, "zebra.svg": picture, "zebra.txt": "zebra"})


def leaks(build):
    files = build.files
    if inventory := files.get("objects.inv"):
        files["objects.inv"] = zlib.decompress(inventory.split(b"\n", 4)[4])
    return [name for name, content in files.items() if "zebra" in name or b"zebra" in content]


@pytest.mark.parametrize("form", SOLUTIONS)
def test_a_site_has_nothing_of_a_solution(project, form):
    build = write(project, SOLUTIONS[form]).build(docalc_handout=True)
    assert (build.status, build.log, leaks(build)) == (0, "", [])
    assert "Find the effect" in build.read("a.html")
    assert "Afterword" in build.read("a.html")


def test_nor_has_a_book(project):
    build = write(project, SOLUTIONS["nested"]).build("latex", docalc_handout=True)
    assert (build.status, leaks(build)) == (0, [])


def test_the_full_site_has_it_all(project):
    found = leaks(write(project, SOLUTIONS["nested"]).build())
    assert {"a.html", "searchindex.js", "objects.inv", "do-results.html", "_sources/a.md.txt"} <= set(found)


@pytest.mark.parametrize("setting", ["docalc_handout", "hide_solutions"])
def test_a_solution_that_is_left_out_is_still_checked(project, setting):
    write(project, fence("{solution} task", f"The zebraword.[^n]\n\n{claim(WRONG)}", 4))
    build = project.build(**{setting: True})
    assert (build.failures, leaks(build)) == ([(*project.at("a.md", WRONG), "false")], [])


def test_the_pages_and_sources_of_an_earlier_full_site_are_replaced(project):
    write(project, fence("{solution} task", "The zebraword.[^n]")).build()
    assert leaks(project.build(docalc_handout=True)) == []
