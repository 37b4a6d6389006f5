"""A tick never stands under one graph and speaks of another."""

from importlib.metadata import version
from textwrap import indent

import pytest

from tests.conftest import CONF

CONFOUNDED = "```{do:graph} confounded\nZ -> X -> Y; Z -> Y\n```"
TRIAL = "```{do:graph} trial\nX -> Y\n```"
NAIVE = "{do:claim}`P(y | do(x)) = P(y | x)`"
MODEL = "X ~ Bernoulli(1/2)\nY := X"


def statuses(project, *parts, **settings):
    conf = CONF + 'extensions += ["sphinx.ext.ifconfig", "sphinx.ext.todo", "sphinx_design"]'
    page = "\n\n".join(("# Page", *parts)) + "\n"
    build = project.write({"conf.py": conf, "page.md": page}).build(**settings)
    assert build.status == bool(build.failures)
    return [status for _, _, status in build.failures]


def inside(opening, *parts):
    return "\n".join((f"````{opening}", *parts, "````"))


@pytest.mark.parametrize(("kind", "body"), [("figure", "G"), ("claim", "ancestor(X, Y)")])
@pytest.mark.parametrize(("chosen", "expected"), [("confounded", ["false"]), ("trial", [])])
def test_a_caption_is_about_the_graph_of_its_block(project, kind, body, chosen, expected):
    last = TRIAL if chosen == "confounded" else CONFOUNDED
    first = CONFOUNDED if chosen == "confounded" else TRIAL
    block = f"```{{do:{kind}}}\n:graph: {chosen}\n:caption: Here {NAIVE}.\n\n{body}\n```"
    assert statuses(project, first, last, block) == expected


def test_a_models_caption_is_about_the_model(project):
    caption = ":caption: Here {do:claim}`P(y | do(x)) != P(y | x)`."
    assert statuses(project, CONFOUNDED, f"```{{do:model}} copy\n{caption}\n\n{MODEL}\n```") == ["false"]


@pytest.mark.parametrize("opening", ["{only} latex", "{ifconfig} False", "{container} solution", "{todo}"])
def test_a_graph_that_is_left_out_is_not_the_next_claims(project, opening):
    parts = CONFOUNDED, inside(opening, TRIAL, NAIVE), NAIVE
    assert statuses(project, *parts, docalc_handout=True) == ["invalid"]


@pytest.mark.parametrize(
    "parts",
    [
        (inside("{only} html", CONFOUNDED), inside("{only} latex", TRIAL), NAIVE),
        (CONFOUNDED, inside("{ifconfig} False", TRIAL), inside("{ifconfig} True", NAIVE)),
        (TRIAL, CONFOUNDED, inside("{container} solution", "```{do:use} trial\n```"), NAIVE),
        ("`````{tab-set}", inside("{tab-item} A", CONFOUNDED), inside("{tab-item} B", TRIAL), "`````", NAIVE),
    ],
)
def test_nor_is_one_that_is_moved_or_covered(project, parts):
    assert statuses(project, *parts, docalc_handout=True) == ["invalid"]


def test_nor_is_one_in_a_footnote(project):
    parts = CONFOUNDED, "Text.[^a]", "[^a]: If it were a trial:", indent(TRIAL, "    "), NAIVE
    # myst-parser 3 reads footnotes last, so there the claim is checked in the graph that stands above it.
    assert statuses(project, *parts) == ["false" if version("myst-parser").startswith("3.") else "invalid"]


@pytest.mark.parametrize(
    "parts",
    [
        (CONFOUNDED, inside("{container} solution", TRIAL), NAIVE),
        (CONFOUNDED, inside("{only} latex", TRIAL), "```{do:use} trial\n```", NAIVE),
        (CONFOUNDED, inside("{only} latex", TRIAL), inside("{only} latex", NAIVE)),
        (inside("{only} latex", TRIAL), NAIVE),
        (CONFOUNDED, TRIAL, inside("{only} latex", "```{do:use} trial\n```"), NAIVE),
    ],
)
def test_where_no_reader_is_misled_the_nearest_graph_counts(project, parts):
    assert statuses(project, *parts) == []
