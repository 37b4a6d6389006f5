"""`docalc check` on pages at or past the limits, under a cap of 2 GB."""

import json
import resource
import tempfile
from pathlib import Path

from tests.benchmarks.hard_cases import HARD_CASES
from tests.benchmarks.timing import duration, header, python, row


def _cap():
    resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))


def run(_rng):
    header("Page", "Time, with start-up", "First failure")
    for name, text in HARD_CASES.items():
        with tempfile.TemporaryDirectory() as scratch:
            page = Path(scratch, "notes", "page.md")
            page.parent.mkdir()
            page.write_text(text, "utf-8")
            done = python(
                "-m", "sphinx_docalc", "check", "--format", "json", page, before=_cap, DOCALC_CACHE=scratch
            )
        failure = next(each for each in json.loads(done.output)["results"] if each["status"] != "verified")
        row(name, duration(done.seconds), f"`{failure['status']}`")
