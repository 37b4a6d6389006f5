import json
from importlib.metadata import PathDistribution

import pytest

from tests.conftest import files_in


def test_the_starter_builds_and_breaks_as_it_says(docalc, tmp_path):
    folder = tmp_path / "my notes"
    assert docalc("new", folder).status == 0
    assert (folder / ".github" / "workflows" / "notes.yml").is_file()
    call = docalc("build", folder)
    assert (call.status, call.err) == (0, "")
    page = folder / "adjustment.md"
    page.write_text(page.read_text("utf-8").replace("Z -> X -> Y", "Z <- X -> Y"), "utf-8")
    assert docalc("check", folder).status == 1


def test_no_file_is_overwritten(docalc, project):
    mine = {"index.md": b"mine", ".gitignore": b"mine"}
    call = docalc("new", project.write(mine).folder)
    assert mine.items() < files_in(project.folder).items()
    assert call.out.count("already there") == 2
    assert docalc("new", project.folder / "index.md").status == 2


@pytest.mark.parametrize(
    ("record", "required"),
    [
        ({"url": "file:///somewhere", "dir_info": {}}, []),
        (
            {"url": "https://example.invalid/docalc.git", "vcs_info": {"vcs": "git", "commit_id": "abc"}},
            ["sphinx-docalc @ git+https://example.invalid/docalc.git@abc"],
        ),
    ],
)
def test_the_workflow_installs_from_where_this_copy_came(docalc, project, monkeypatch, record, required):
    project.write({"direct_url.json": json.dumps(record)})
    monkeypatch.setattr(
        "sphinx_docalc.cli.new.distributions", lambda name: [PathDistribution(project.folder)]
    )
    call = docalc("new", project.folder)
    lines = (project.folder / "requirements.txt").read_text("utf-8").splitlines()
    assert [line for line in lines if not line.startswith("#")] == required
    assert ("Before you publish" in call.out) == (not required)
