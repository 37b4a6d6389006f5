"""Whole builds with sphinx-build and docalc, beside the same pages as plain maths."""

import compileall
import shutil
import tempfile
from pathlib import Path
from statistics import median

import sphinx_docalc
from tests.benchmarks.courses import PROSE, write_course, write_page
from tests.benchmarks.timing import duration, header, python, row

ROUNDS = 9


def sphinx_build(folder):
    done = python("-m", "sphinx", "-q", "-b", "html", folder, folder.with_name(f"{folder.name}-site"))
    assert done.status == 0, done.output
    return done


def docalc(*arguments, cache):
    done = python("-m", "sphinx_docalc", *arguments, DOCALC_CACHE=str(cache))
    assert done.status == 0, done.output
    return done


def cold(folder):
    shutil.rmtree(folder.with_name(f"{folder.name}-site"), ignore_errors=True)
    return sphinx_build(folder)


def _compare(title, runs):
    ours, plain = (median(each.seconds for each in side) for side in zip(*runs, strict=True))
    row(title, duration(ours), duration(plain), f"{ours / plain:.2f}")
    return ours, plain


def _add_prose(_rng, folders, number):
    for folder in folders:
        with (folder / f"lecture{number:03}.md").open("a", encoding="utf-8") as page:
            page.write(f"\n{PROSE}")


def _with_theme(rng, scratch, theme):
    small, large = (write_course(rng, scratch / f"{theme}{pages}", pages, theme) for pages in (40, 400))
    header(f"sphinx-build, {theme}", "Ours", "Plain maths", "Ratio")
    ours, plain = _compare("40 pages, cold", [[*map(cold, small)] for _ in range(ROUNDS)])
    for title, edit in (("the prose", _add_prose), ("every block", write_page)):
        runs = []
        for number in range(ROUNDS):
            edit(rng, small, number)
            runs.append([*map(sphinx_build, small)])
        _compare(f"after a change to {title} of one page", runs)
    _grown(large, ours, plain)
    return small[0]


def _without_sidebar(rng, scratch):
    """The extension speeds up the sidebar, which hides some of its own cost. This course has none."""
    small, large = (write_course(rng, scratch / f"bare{n}", n, "alabaster", sidebar=False) for n in (40, 400))
    header("sphinx-build, alabaster with no sidebar", "Ours", "Plain maths", "Ratio")
    _grown(large, *_compare("40 pages, cold", [[*map(cold, small)] for _ in range(ROUNDS)]))


def _grown(large, ours, plain):
    vast = [*map(cold, large)]
    more, plain_more = _compare("400 pages, cold", [vast])
    row("400 pages over 40", f"{more / ours:.1f} times", f"{plain_more / plain:.1f} times", "")
    row("400 pages, peak memory", *(f"{each.megabytes:.0f} MB" for each in vast), "")
    print()


def run(rng):
    # As after an installation.
    compileall.compile_dir(Path(sphinx_docalc.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as scratch:
        _with_theme(rng, Path(scratch), "alabaster")
        notes = _with_theme(rng, Path(scratch), "furo")
        _without_sidebar(rng, Path(scratch))
        header("docalc, 40 pages", "First run", "Second run")
        for arguments in (["check", notes], ["check", notes / "lecture001.md"], ["build", notes]):
            times = (duration(docalc(*arguments, cache=Path(scratch, "cache")).seconds) for _ in range(2))
            row(arguments[0] + " one page" * arguments[1].is_file(), *times)
