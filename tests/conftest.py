"""Fixtures that write notes to a temporary folder, and build or check them."""

import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from io import StringIO
from pathlib import Path
from textwrap import dedent

import pytest

CONF = (
    'extensions = ["myst_parser", "sphinx_docalc"]\nmyst_enable_extensions = ["colon_fence", "dollarmath"]\n'
)


@dataclass
class Build:
    status: int
    log: str
    output: Path

    def read(self, name):
        return (self.output / name).read_text("utf-8")

    @property
    def failures(self):
        """The file's name, the line and the status of each failure in the log."""
        found = re.findall(r"([^/\\\n]+):(\d+): ERROR: (false|miscited|unproved|invalid):", self.log)
        return [(file, int(line), status) for file, line, status in found]

    @property
    def files(self):
        return files_in(self.output)


@dataclass
class Call:
    status: int
    out: str
    err: str

    @property
    def results(self):
        return json.loads(self.out)["results"]

    @property
    def verdicts(self):
        return [(result["file"], result["line"], result["status"]) for result in self.results]

    @property
    def failures(self):
        return [verdict for verdict in self.verdicts if verdict[2] != "verified"]


class Project:
    def __init__(self, folder):
        self.folder = folder
        folder.mkdir(parents=True)

    def write(self, files):
        """Text is dedented, bytes are written as they are, and None deletes the file."""
        for name, content in files.items():
            path = self.folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if content is None:
                path.unlink()
            else:
                path.write_bytes(
                    content if isinstance(content, bytes) else dedent(content).lstrip("\n").encode()
                )
        return self

    def at(self, name, text):
        """The file's name, and the number of its first line that has this text."""
        lines = (self.folder / name).read_text("utf-8").split("\n")
        return name, next(number for number, line in enumerate(lines, 1) if text in line)

    def build(self, builder="html", *, output=None, jobs=0, **settings):
        """As plain sphinx-build does. It first adds a conf.py and an index page if there are none."""
        from sphinx.application import Sphinx
        from sphinx.util.console import strip_colors
        from sphinx.util.docutils import docutils_namespace, patch_docutils

        if not (self.folder / "conf.py").exists():
            self.write({"conf.py": CONF})
        if not any(self.folder.glob("index.*")):
            self.write({"index.rst": "Notes\n=====\n\n.. toctree::\n   :glob:\n\n   *\n"})
        work = output or self.folder.with_name(f"{self.folder.name}-build")
        log = StringIO()
        with patch_docutils(self.folder), docutils_namespace():
            folders = self.folder, self.folder, work / builder, work / "doctrees"
            app = Sphinx(*folders, builder, settings, None, log, parallel=jobs)
            app.build()
        return Build(app.statuscode, strip_colors(log.getvalue()), work / builder)


@pytest.fixture
def _usual_suffixes():
    """Sphinx adds each parser's suffix to the setting's default, which would last into the next test."""
    from sphinx.config import Config

    default = Config.config_values["source_suffix"].default
    default.clear()
    default[".rst"] = "restructuredtext"


@pytest.fixture
def project(tmp_path, _usual_suffixes):
    """`project.write({"a.md": ...}).build("html", html_theme="furo")` gives a `Build`."""
    return Project(tmp_path / "notes")


@pytest.fixture
def docalc(capsys, _usual_suffixes):
    """Runs the command in this process: `docalc("check", "--format", "json", folder)` gives a `Call`."""
    from sphinx_docalc.cli.main import main

    def call(*arguments):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        return Call(status, *capsys.readouterr())

    return call


@pytest.fixture(autouse=True, scope="session")
def _own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DOCALC_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


def files_in(folder):
    """The bytes of each file under a folder, by its relative path."""
    paths = (path for path in sorted(folder.rglob("*")) if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def python(*arguments, **environment):
    """Runs Python in a new process, and gives a `Call`."""
    command = [sys.executable, *map(str, arguments)]
    run = subprocess.run(command, env=os.environ | environment, capture_output=True, encoding="utf-8")
    return Call(run.returncode, run.stdout, run.stderr)


def require(*programs):
    """The path of the first of these programs that is installed. With none, skip the test; in CI, fail it."""
    found = next(filter(None, map(shutil.which, programs)), None)
    if found is None:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"needs {programs[0]}")
    return found
