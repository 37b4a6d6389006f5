"""The output depends on the notes alone: not on earlier builds, the hash seed, the order of reading or -j."""

import json
import os
import random

import pytest

from sphinx_docalc.extension import checking
from tests.conftest import CONF, files_in, python
from tests.samples import (
    ADJUSTMENT,
    BACK_DOOR,
    CONFOUNDED,
    MEDIATED,
    WRONG,
    claim,
    derivation,
    fence,
    graph,
    markdown,
    use,
)

INDEX = markdown(fence("{toctree}", ":glob:\n\n*"), title="Notes")
CITING = derivation(f"{ADJUSTMENT} by lemma adjust")
NOTES = {
    "conf.py": CONF + "numfig = True\n",
    "index.md": INDEX,
    "a.md": markdown(use(), CITING, title="A"),
    "b.md": markdown(use(), derivation(name="adjust"), title="B"),
    "c.md": markdown(graph(), title="C"),
    "d.md": markdown(graph("X -> Y", "own"), derivation("P(y | do(x)) = P(y | x)"), title="D"),
}


def site(folder):
    """What a reader can get. The search index is compared as data, since Sphinx doesn't order it."""
    files = {name: content for name, content in files_in(folder).items() if not name.startswith(".")}
    index = files["searchindex.js"].decode().removeprefix("Search.setIndex(").removesuffix(")")
    return files | {"searchindex.js": json.loads(index)}


def differences(one, other):
    one, other = site(one), site(other)
    return [name for name in sorted({*one, *other}) if one.get(name) != other.get(name)]


def assert_like_a_clean_build(project, clean_folder):
    again, clean = project.build(), project.build(output=clean_folder)
    assert (again.status, again.failures) == (clean.status, clean.failures)
    assert differences(again.output, clean.output) == []
    return again


@pytest.mark.parametrize(
    "edit",
    [{"c.md": markdown(graph(MEDIATED), title="C")}, {"c.md": None}, {"b.md": None}],
    ids=["graph edited", "graph deleted", "lemma deleted"],
)
def test_no_tick_outlives_what_it_rests_on(project, tmp_path, edit):
    before = project.write(NOTES).build()
    assert before.status == 0
    ticked = before.read("a.html")
    after = assert_like_a_clean_build(project.write(edit), tmp_path / "clean")
    assert "a.md" in [file for file, *_ in after.failures]
    assert after.read("a.html") != ticked
    assert project.write(NOTES).build().read("a.html") == ticked


@pytest.mark.parametrize("saved", ["a.md", "part.txt"])
def test_a_save_during_a_build_is_seen_by_the_next(project, saved):
    # It saves once the page and its include have been read, and before the page is finished.
    saver = f"""
from pathlib import Path
def save(app, *_):
    path = Path(app.srcdir, {saved!r})
    path.write_text(path.read_text().replace({BACK_DOOR!r}, {WRONG!r}))
def setup(app):
    app.connect("include-read", save, priority=1000)
"""
    page = markdown(graph(), claim(BACK_DOOR), fence("{include} part.txt"))
    project.write({"conf.py": CONF + saver, "a.md": page, "part.txt": claim(BACK_DOOR)})
    assert project.build().status == 0
    assert project.build().failures == [(*project.at(saved, WRONG), "false")]


def test_an_edit_rewrites_only_the_pages_that_it_affects(project):
    output = project.write(NOTES).build().output
    before = {path: path.stat().st_mtime_ns for path in output.glob("?.html")}
    project.write({"b.md": NOTES["b.md"].replace(ADJUSTMENT, f"{ADJUSTMENT} by back-door")}).build()
    assert sorted(path.name for path in before if path.stat().st_mtime_ns != before[path]) == [
        "a.html",
        "b.html",
    ]


def test_an_edit_that_keeps_the_files_date_is_seen(project):
    project.write(NOTES | {"c.md": markdown(graph(":file: g.txt")), "g.txt": CONFOUNDED}).build()
    date = (project.folder / "g.txt").stat().st_mtime_ns
    os.utime(project.write({"g.txt": MEDIATED}).folder / "g.txt", ns=(date, date))
    assert project.build().status == 1


def test_another_builder_in_between_leaves_no_stale_page(project, tmp_path):
    project.write(NOTES).build()
    project.write({"c.md": markdown(graph(MEDIATED), title="C")}).build("text")
    assert assert_like_a_clean_build(project, tmp_path / "clean").status == 1


def test_a_file_that_we_did_not_write_is_left_alone(project):
    output = project.write(NOTES).build().output
    (output / "mine.html").write_text("mine")
    project.write({"d.md": None}).build()
    assert ((output / "d.html").exists(), (output / "mine.html").exists()) == (False, True)


@pytest.mark.parametrize("seed", range(2))
def test_any_sequence_of_edits_ends_as_a_clean_build_does(project, tmp_path, seed):
    blocks = [
        graph(),
        graph(MEDIATED),
        graph(f":caption: A figure.\n\n{CONFOUNDED}"),
        graph(":extends: g\n\nY -> W", "wider"),
        use() + CITING,
        use() + derivation(name="adjust"),
        use("wider") + claim(BACK_DOOR),
        use() + fence("{do:identify}", "P(y | do(x))"),
        "See {do:ref}`adjust` and {numref}`g`.\n",
        f"## So {{do:claim}}`{WRONG}`\n",
        fence("{do:clam}", WRONG),
    ]
    chance = random.Random(seed)
    project.write(NOTES).build()
    for number in range(6):
        for name in chance.sample(["a.md", "b.md", "c.md", "d.md", "e.md"], 2):
            delete = (project.folder / name).exists() and chance.random() < 0.25
            text = markdown(*chance.sample(blocks, 2), title=chance.choice("AB"))
            project.write({name: None if delete else text})
        assert_like_a_clean_build(project, tmp_path / f"clean{number}")


@pytest.mark.parametrize("event", ["doctree-read", "env-updated", "html-page-context", "build-finished"])
@pytest.mark.parametrize("edit_is_undone", [False, True])
def test_an_interrupted_build_does_no_harm(project, tmp_path, monkeypatch, event, edit_is_undone):
    def interrupt(app, *details):
        page = app.env.docname if event == "doctree-read" else details[0]
        if page == "d" or event in ("env-updated", "build-finished"):
            raise KeyboardInterrupt

    project.write(NOTES).build()
    project.write({"c.md": markdown("New.\n", graph(MEDIATED), title="C"), "d.md": markdown(title="D")})
    with monkeypatch.context() as patch:
        setup = checking.setup
        patch.setattr(checking, "setup", lambda app: (setup(app), app.connect(event, interrupt)))
        with pytest.raises(KeyboardInterrupt):
            project.build()
    project.write(NOTES if edit_is_undone else {})
    assert assert_like_a_clean_build(project, tmp_path / "clean").status == (not edit_is_undone)


def test_damaged_records_are_ignored(project, tmp_path):
    output = project.write(NOTES).build().output
    records = [*output.parent.rglob("docalc.cache"), *output.glob(".docalc-*")]
    assert len(records) == 2
    for record in records:
        record.write_bytes(record.read_bytes()[:40])
    project.write({"c.md": markdown(graph(MEDIATED), title="C")})
    assert assert_like_a_clean_build(project, tmp_path / "clean").status == 1


BACKWARDS_WITH_SEED_2 = """
import os
def setup(app):
    if os.environ["PYTHONHASHSEED"] == "2":
        app.connect("env-before-read-docs", lambda app, env, names: names.reverse())
"""


def test_the_hash_seed_the_order_of_reading_and_j_make_no_difference(project, tmp_path):
    front_door = graph("X -> M -> Y; U -> X, Y; A, B, C -> Y; latent U", "door")
    project.write(
        NOTES
        | {
            "conf.py": CONF + BACKWARDS_WITH_SEED_2,
            "e.md": markdown(
                front_door, fence("{do:identify}", "P(y | do(x))"), claim(f"{WRONG}\nP(y | x) = P(y)")
            ),
            "f.md": markdown(graph("X -> Y; X <-> Y", "bow"), claim("not identifiable(P(y | do(x)))")),
            "g.md": markdown(
                fence("{do:family}", f"variables X, Y, Z\n{BACK_DOOR}"), derivation(), claim(WRONG)
            ),
        }
    )
    calls = [
        python("-m", "sphinx", "-q", "-j", jobs, project.folder, tmp_path / seed, PYTHONHASHSEED=seed)
        for seed, jobs in (("1", 1), ("2", 1), ("3", 2))
    ]
    assert calls[0].status == 1
    assert calls[0] == calls[1] == calls[2]
    assert differences(tmp_path / "1", tmp_path / "2") == differences(tmp_path / "1", tmp_path / "3") == []
