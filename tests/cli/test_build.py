import re
from pathlib import Path

import pytest

from tests.conftest import files_in, python, require
from tests.samples import MEDIATED, derivation, fence, graph, markdown

GOOD = markdown(graph(), derivation())


@pytest.fixture
def site(tmp_path):
    return tmp_path / "site"


def test_a_bare_folder_becomes_a_site_that_needs_nothing_from_elsewhere(project, docalc):
    project.write({"week10.md": markdown(title="Ten"), "week2.md": GOOD, "no-title.md": "Text."})
    call = docalc("build", project.folder)
    assert (call.status, call.err) == (0, "")
    site = project.folder / "_build" / "html"
    links = re.findall(r'href="([\w-]+)\.html"', (site / "index.html").read_text("utf-8"))
    pages = [name for name in dict.fromkeys(links) if name not in ("search", "genindex")]
    assert pages == ["no-title", "week2", "week10", "do-results"]
    loaded = re.findall(
        r'(?:<script[^>]* src|"stylesheet"[^>]* href)="([^"?]+)', (site / "week2.html").read_text("utf-8")
    )
    assert any("mathjax" in name for name in loaded)
    assert [name for name in loaded if not (site / name).is_file()] == []
    assert sorted(path.name for path in project.folder.iterdir()) == [
        "_build",
        "no-title.md",
        "week10.md",
        "week2.md",
    ]


def test_conf_and_index_are_used_if_there(project, docalc, site):
    conf = "project = 'Causes'\nhtml_theme = 'alabaster'\n"
    project.write(
        {"conf.py": conf, "index.md": markdown("Welcome.\n", fence("{toctree}", "a")), "a.md": GOOD}
    )
    assert docalc("build", project.folder, "-o", site).status == 0
    index = (site / "index.html").read_text("utf-8")
    assert all(word in index for word in ("Causes", "Welcome.", "alabaster.css"))


def test_a_repository_stands_for_its_one_project(project, docalc, site):
    project.write({"README.md": "# Read me", "docs/conf.py": "", "docs/a.md": GOOD})
    assert docalc("build", project.folder, "-o", site).status == 0
    assert (site / "a.html").is_file()
    call = docalc("build", project.write({"more/conf.py": ""}).folder, "-o", site)
    assert (call.status, "several projects" in call.err) == (2, True)


def test_a_failed_build_leaves_the_published_site(project, docalc, site):
    docalc("build", project.write({"a.md": GOOD}).folder, "-o", site)
    published = files_in(site)
    project.write({"a.md": markdown(graph(MEDIATED), derivation())})
    for _ in range(2):
        call = docalc("build", project.folder, "-o", site)
        assert (call.status, files_in(site)) == (1, published)
        assert ": false: " in call.out


def test_only_our_own_files_are_replaced_or_removed(project, docalc, site):
    docalc("build", project.write({"a.md": GOOD, "b.md": "# B"}).folder, "-o", site)
    (site / "CNAME").write_text("mine")
    assert docalc("build", project.write({"b.md": None}).folder, "-o", site).status == 0
    assert ((site / "b.html").exists(), (site / "CNAME").exists()) == (False, True)
    (site / "c.html").write_text("mine")
    before = files_in(site)
    call = docalc("build", project.write({"c.md": "# C"}).folder, "-o", site)
    assert (call.status, files_in(site)) == (2, before)
    assert "c.html" in call.err


def test_a_handout_replaces_all_of_a_full_site(project, docalc, site):
    solution = fence(
        "{solution} task", f"The zebraword. {{download}}`answer.txt`\n\n{derivation(name='zebra')}", 4
    )
    page = markdown(graph(), fence("{exercise}", ":label: task\n\nFind it."), solution)
    project.write({"a.md": page, "answer.txt": "zebra"})
    for flags, leaks in (([], True), (["--handout"], False)):
        assert docalc("build", project.folder, "-o", site, *flags).status == 0
        assert any(b"zebra" in content for content in files_in(site).values()) == leaks


@pytest.mark.parametrize("arguments", [["a.md"], ["-o", "."], ["-o", "a.md"], ["missing"]])
def test_a_wrong_call_exits_2(project, docalc, monkeypatch, arguments):
    monkeypatch.chdir(project.write({"a.md": GOOD}).folder)
    assert docalc("build", *arguments).status == 2
    assert list(files_in(project.folder)) == ["a.md"]


def test_a_pdf_goes_into_the_site(project, docalc, site):
    require("latexmk")
    assert docalc("build", "--pdf", project.write({"a.md": GOOD}).folder, "-o", site).status == 0
    assert (site / "notes.pdf").read_bytes().startswith(b"%PDF")


def test_sphinxs_warnings_are_passed_on_as_plain_text(project, docalc):
    call = docalc("build", project.write({"a.md": markdown("See {ref}`nowhere`.")}).folder)
    assert (call.status, "nowhere" in call.err, "\x1b" in call.err) == (0, True, False)


def test_a_pdf_without_latex_says_what_to_install(project, docalc, monkeypatch):
    monkeypatch.setenv("PATH", "")
    call = docalc("build", "--pdf", project.write({"a.md": GOOD}).folder)
    assert call.status == 2
    assert "latexmk" in call.err


def test_the_manual_builds_with_warnings_as_errors(tmp_path):
    call = python("-m", "sphinx", "-q", "-W", "--keep-going", Path(__file__).parents[2] / "docs", tmp_path)
    assert (call.status, call.err) == (0, "")
