import json
import os

import pytest

from tests.conftest import CONF, files_in, python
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

GOOD = markdown(graph(), derivation(), claim(BACK_DOOR))
BAD = markdown(graph(name="h"), claim(f"{BACK_DOOR}\n  {WRONG}"))


@pytest.fixture
def check(docalc, project):
    """Checks paths in the project, or all of it, and asks for JSON."""
    return lambda *names: docalc("check", "--format", "json", *(project.folder / n for n in names or ["."]))


def test_json_has_a_result_for_each_step_and_claim(project, check):
    project.write({"a.md": GOOD, "week 2/b.rst": f"{RST_START}So :do:claim:`{WRONG}`.\n"})
    call = check()
    assert (call.status, json.loads(call.out)["ok"], call.err) == (1, False, "")
    assert call.verdicts == [
        (*project.at("a.md", ADJUSTMENT), "verified"),
        (*project.at("a.md", BACK_DOOR), "verified"),
        (*project.at("week 2/b.rst", WRONG), "false"),
    ]


def test_text_shows_the_line_with_a_caret_and_ends_with_a_count(project, docalc, monkeypatch):
    monkeypatch.chdir(project.write({"a.md": BAD}).folder)
    call = docalc("check")
    first, source, caret, *_, last = call.out.splitlines()
    assert first.startswith("{}:{}: false: ".format(*project.at("a.md", WRONG)))
    assert source.index(WRONG) == caret.index("^")
    assert (call.status, last) == (1, "Failed: 1 verified, 1 false.")
    assert "\x1b" not in call.out


def test_colour_is_used_when_asked_for(project, docalc, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "\x1b[1;32mPassed:" in docalc("check", project.write({"a.md": GOOD}).folder).out


def test_github_annotations_start_from_the_repository(project, docalc):
    project.write({".git/HEAD": "", "course/a, b.md": BAD})
    call = docalc("check", "--format", "github", project.folder / "course")
    annotation, _count = call.out.splitlines()
    line = project.at("course/a, b.md", WRONG)[1]
    assert annotation.startswith(f"::error file=course/a%2C b.md,line={line},col=3,title=false::")


@pytest.mark.parametrize("root", [{"conf.py": CONF}, {"index.md": "# Notes"}], ids=["project", "bare folder"])
def test_one_page_knows_the_rest_and_is_reported_alone(project, check, root):
    lemma = markdown(use(), derivation(name="adjust"))
    page = markdown(use(), derivation(f"{ADJUSTMENT} by lemma adjust"))
    project.write({**root, "one/a.md": page, "two/b.md": lemma, "c.md": markdown(graph()), "bad.md": BAD})
    call = check("one/a.md")
    assert (call.status, call.verdicts) == (0, [(*project.at("one/a.md", ADJUSTMENT), "verified")])
    project.write({"c.md": markdown(graph(MEDIATED))})
    assert check("one/a.md").status == 1


def test_a_page_knows_the_pages_beside_it(project, check):
    project.write({"a.md": markdown(use(), claim(BACK_DOOR)), "b.rst": RST_START})
    assert check("a.md").verdicts == [(*project.at("a.md", BACK_DOOR), "verified")]


def test_a_repository_stands_for_the_projects_in_it(project, check):
    project.write(
        {"docs/conf.py": CONF + "exclude_patterns = ['old']", "docs/a.md": BAD, "docs/old/b.md": BAD}
    )
    assert check().failures == [(*project.at("docs/a.md", WRONG), "false")]


def test_environments_and_built_sites_are_passed_over(project, check):
    strays = {f"{folder}/a.md": BAD for folder in (".venv", "env", "_build", "node_modules")}
    project.write({"a.md": GOOD, "env/pyvenv.cfg": "", **strays})
    assert check().status == 0


def test_an_included_file_is_checked_as_part_of_its_page(project, check):
    page = markdown(graph(), fence("{include} parts/one.md"))
    project.write(
        {"index.md": page, "parts/one.md": fence("{include} parts/two.md"), "parts/two.md": claim(WRONG)}
    )
    expected = [(*project.at("parts/two.md", WRONG), "false")]
    assert check().verdicts == check("index.md").verdicts == check("parts/two.md").verdicts == expected


def test_a_file_that_only_seems_to_be_included_is_not_skipped(project, check):
    project.write({"a.md": markdown(fence("md", fence("{include} b.md"), 4)), "b.md": graph() + claim(WRONG)})
    assert [file for file, *_ in check().failures] == ["b.md"]


@pytest.mark.parametrize("options", [":heading-offset: 1\n:start-after: HERE", "---\nstart-after: HERE\n---"])
def test_a_page_that_is_included_in_part_is_still_a_page(project, check, options):
    part = markdown(graph(), claim(WRONG), "HERE\n\nText.\n")
    project.write({"a.md": markdown(fence("{include} b.md", options)), "b.md": part})
    assert check().failures == [(*project.at("b.md", WRONG), "false")]


def test_a_page_beside_a_built_site_is_still_checked(project, check, docalc):
    project.write({"a.md": GOOD, "docs/b.md": GOOD})
    assert docalc("build", project.folder, "-o", project.folder / "docs").status == 0
    project.write({"docs/b.md": markdown(graph(), claim(WRONG))})
    assert check().failures == [("docs/b.md", project.at("docs/b.md", WRONG)[1], "false")]


def test_pages_with_one_name_are_both_checked(project, check):
    project.write({"a.md": GOOD, "a.rst": f"{RST_START}So :do:claim:`{WRONG}`.\n"})
    assert check().failures == [(*project.at("a.rst", WRONG), "false")]


def test_a_notebook_is_checked_and_not_run(project, check):
    cells = [
        {"cell_type": "markdown", "metadata": {}, "source": BAD.splitlines(keepends=True)},
        {
            "cell_type": "code",
            "metadata": {},
            "source": "open('ran', 'w')",
            "outputs": [],
            "execution_count": None,
        },
    ]
    notebook = json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}, indent=1)
    project.write({"a.ipynb": notebook})
    assert check().failures == [(*project.at("a.ipynb", WRONG), "false")]
    assert list(files_in(project.folder)) == ["a.ipynb"]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_a_page_that_is_not_utf8_fails_by_name(project, check, encoding):
    project.write({"a.md": f"{GOOD}\nGröße\n".encode(encoding), "b.md": GOOD})
    call = check()
    assert [(file, status) for file, _, status in call.failures] == [("a.md", "invalid")]
    assert "UTF-8" in call.out


def test_a_broken_conf_is_reported_at_its_line(project, check):
    call = project.write({"conf.py": "project = 'x'\n1 / 0\n", "a.md": GOOD}) and check()
    assert (call.status, call.verdicts) == (1, [("conf.py", 2, "invalid")])
    assert "Traceback" not in call.out + call.err


def test_what_conf_prints_stays_out_of_the_json(project, check):
    project.write({"conf.py": "print('hello')", "a.md": GOOD})
    assert len(check().results) == 2


@pytest.mark.parametrize("arguments", [["missing.md"], ["data.csv"], ["empty"], ["--format", "xml"]])
def test_a_wrong_call_exits_2(project, docalc, monkeypatch, arguments):
    monkeypatch.chdir(project.write({"data.csv": "", "empty/data.csv": ""}).folder)
    call = docalc("check", *arguments)
    assert (call.status, call.out) == (2, "")
    assert arguments[-1] in call.err


def test_a_second_run_reuses_its_work_and_leaves_the_folder_as_it_was(project, check, monkeypatch):
    project.write(
        {"conf.py": CONF + "import sys; sys.path.insert(0, '.'); import mine", "mine.py": "", "a.md": BAD}
    )
    before, first = files_in(project.folder), check()
    with monkeypatch.context() as patch:
        patch.setattr("sphinx_docalc.project.blocks.read_block", None)
        patch.setattr("sphinx_docalc.extension.collecting.audit", None)
        assert check() == first
    assert files_in(project.folder) == before
    project.write({"a.md": GOOD})
    assert check().status == 0


def test_it_works_with_nowhere_to_keep_a_cache(project, check, monkeypatch):
    monkeypatch.setenv("DOCALC_CACHE", os.fspath(project.write({"a.md": GOOD}).folder / "a.md" / "cache"))
    assert check().status == 0


def test_a_terminal_that_has_only_ascii(project):
    call = python(
        "-m", "sphinx_docalc", "check", project.write({"a.md": BAD}).folder, PYTHONIOENCODING="ascii"
    )
    assert (call.status, call.err) == (1, "")


def test_a_page_in_a_subfolder_knows_the_notes_where_the_author_stands(project, check, monkeypatch):
    project.write({"graphs.md": markdown(graph()), "week1/a.md": markdown(use(), claim(BACK_DOOR))})
    monkeypatch.chdir(project.folder)
    assert check("week1/a.md").verdicts == [(*project.at("week1/a.md", BACK_DOOR), "verified")]


def test_a_notebook_that_nothing_reads_is_not_skipped(project, check):
    project.write({"conf.py": CONF, "a.md": GOOD, "b.ipynb": json.dumps({"cells": [{"source": BAD}]})})
    call = check()
    assert call.failures == [("b.ipynb", 1, "invalid")]
    assert "myst-nb" in call.out


def test_progress_shows_on_a_terminal_and_is_wiped(project, docalc, monkeypatch):
    monkeypatch.setattr("sphinx_docalc.cli.terminal._QUIET_SECONDS", 0)
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    err = docalc("check", project.write({"a.md": GOOD}).folder).err
    assert err.startswith("\rreading a")
    assert err.endswith(" \r")


def test_markup_in_another_tools_page_fails(project, docalc):
    project.write({"a.md": markdown(graph()), "b.qmd": markdown(claim(WRONG)), "c.qmd": "No claims."})
    assert docalc("check", "--format", "json", project.folder).failures == [("b.qmd", 3, "invalid")]


def test_a_body_under_the_index_of_results_fails(project, docalc):
    project.write({"a.md": markdown(graph(), f"```{{do:results}}\n{WRONG}\n```")})
    assert docalc("check", "--format", "json", project.folder).failures == [("a.md", 7, "invalid")]
