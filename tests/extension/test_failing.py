"""Plain sphinx-build fails on anything that isn't verified."""

import pytest

from tests.conftest import CONF, python
from tests.samples import (
    ADJUSTMENT,
    BACK_DOOR,
    MEDIATED,
    RST_START,
    WRONG,
    claim,
    derivation,
    fence,
    graph,
    markdown,
    use,
)


def test_true_notes_build_without_a_warning(project):
    project.write(
        {
            "a.md": markdown(graph(), derivation(), f"So {{do:claim}}`{BACK_DOOR}`."),
            "b.rst": f"{RST_START}.. do:derivation::\n\n   {ADJUSTMENT}\n\nSo :do:claim:`{BACK_DOOR}`.\n",
        }
    )
    build = project.build()
    assert (build.status, build.log) == (0, "")
    assert "<svg" in build.read("a.html")
    assert "<svg" in build.read("b.html")


def test_every_failure_is_reported_on_every_run(project):
    project.write({"a.md": markdown(graph(MEDIATED), derivation(), claim(WRONG), claim("Q _||_ X"))})
    expected = [
        (*project.at("a.md", ADJUSTMENT), "false"),
        (*project.at("a.md", WRONG), "false"),
        (*project.at("a.md", "Q _||_"), "invalid"),
    ]
    for _ in range(2):
        build = project.build()
        assert (build.status, build.failures) == (1, expected)


def test_the_real_command_exits_1_in_parallel_and_without_w(project, tmp_path):
    pages = {f"p{n}.md": markdown(use(), claim(WRONG if n == 5 else BACK_DOOR)) for n in range(8)}
    index = markdown(graph(), fence("{toctree}", ":glob:\n\np*"))
    project.write({"conf.py": CONF, "index.md": index, **pages})
    for _ in range(2):
        call = python("-m", "sphinx", "-q", "-j", "2", project.folder, tmp_path / "site")
        assert call.status == 1
        assert call.err.count("ERROR") == 1
        assert "{}:{}: ERROR: false".format(*project.at("p5.md", WRONG)) in call.err


@pytest.mark.parametrize(
    "builder", ["dirhtml", "singlehtml", "latex", "epub", "text", "man", "gettext", "dummy"]
)
def test_every_builder_fails(project, builder):
    build = project.write({"a.md": markdown(graph(), claim(WRONG))}).build(builder)
    assert (build.status, build.failures) == (1, [(*project.at("a.md", WRONG), "false")])


def test_no_setting_hides_a_failure(project):
    project.write({"a.md": markdown(graph(), claim(WRONG))})
    build = project.build(suppress_warnings=["do", "docalc", "docutils", "myst", "misc"])
    assert (build.status, len(build.failures)) == (1, 1)


def test_graphs_and_lemmas_are_found_on_later_pages(project):
    project.write(
        {
            "a.md": markdown(use(), derivation(f"{ADJUSTMENT} by lemma adjust"), "See {do:ref}`adjust`."),
            "z.md": markdown(graph(), derivation(name="adjust")),
        }
    )
    build = project.build()
    assert (build.status, build.log) == (0, "")
    assert 'href="z.html#do-z-adjust"' in build.read("a.html")
    assert 'id="do-z-adjust"' in build.read("z.html")


def test_a_name_that_two_other_pages_declare_is_refused(project):
    project.write({"a.md": markdown(graph()), "b.md": markdown(graph()), "c.md": markdown(use())})
    assert project.build().failures == [(*project.at("c.md", "do:use"), "invalid")]


def test_macros_come_from_the_mathjax_settings_and_a_change_is_rechecked(project):
    def conf(meaning):
        return f"{CONF}mathjax3_config = {{'tex': {{'macros': {{'act': [{meaning!r}, 1]}}}}}}\n"

    project.write(
        {"conf.py": conf("do(#1)"), "a.md": markdown(graph(), derivation(r"P(z | \act{x}) = P(z)"))}
    )
    assert project.build().status == 0
    assert project.write({"conf.py": conf("#1")}).build().failures == [(*project.at("a.md", "act"), "false")]


def test_a_captioned_graph_can_be_numbered_from_another_page(project):
    project.write(
        {"a.md": markdown("See {numref}`g`."), "b.md": markdown(graph(":caption: Words.\n\nX -> Y"))}
    )
    build = project.build(numfig=True)
    assert build.log == ""
    assert "Fig. 1" in build.read("a.html")
