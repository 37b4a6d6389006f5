"""Checks the whole project in every build, and fails the build unless all is verified."""

from __future__ import annotations

import pickle
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment
from sphinx.util import logging
from sphinx.util.matching import Matcher

from sphinx_docalc.extension.domain import DoDomain
from sphinx_docalc.extension.mentions import first_line_with_markup
from sphinx_docalc.extension.version import code_version

if TYPE_CHECKING:
    from sphinx_docalc.project.checker import Checker
    from sphinx_docalc.report.results import Result

logger = logging.getLogger(__name__)


def setup(app: Sphinx) -> None:
    # Unlike `env-check-consistency`, this fires even when no page has changed.
    app.connect("env-updated", _check)
    # Last, so that the pages are written first even where a warning stops the build.
    app.connect("build-finished", _report, priority=999)


def _check(app: Sphinx, env: BuildEnvironment) -> None:
    from sphinx_docalc.notation.text.macros import from_mathjax

    domain = DoDomain.of(env)
    entries = list(domain.entries())
    cache = Path(app.doctreedir, "docalc.cache")
    checker, known = _load(cache)
    domain.outcomes = checker.check(entries, from_mathjax(mathjax_macros(app.config)), domain.progress)
    fingerprints = {outcome.fingerprint for outcome in domain.outcomes.values()}
    if fingerprints != known:
        # Even with no compression, zlib's checksum makes a damaged file unreadable, and so harmless.
        cache.parent.mkdir(parents=True, exist_ok=True)
        cache.write_bytes(zlib.compress(pickle.dumps((code_version(), fingerprints, checker), -1), 0))


def _load(cache: Path) -> tuple[Checker, set[str]]:
    from sphinx_docalc.project.checker import Checker

    # Whatever is wrong with a cache, the cure is to check again.
    with suppress(Exception):
        version, fingerprints, checker = pickle.loads(zlib.decompress(cache.read_bytes()))
        if version == code_version():
            return checker, fingerprints
    return Checker(), set()


def mathjax_macros(config: Config) -> dict[str, Any]:
    macros: dict[str, Any] = {}
    for version, tex, key in ((2, "TeX", "Macros"), (3, "tex", "macros"), (4, "tex", "macros")):
        # A project may have the setting of a later Sphinx than the one that builds it.
        name = f"mathjax{version}_config"
        settings = getattr(config, name, None) or config._raw_config.get(name) or {}
        macros |= settings.get(tex, {}).get(key, {})
    return macros


def _report(app: Sphinx, _error: Exception | None) -> None:
    from sphinx_docalc.report.results import results_of

    domain = DoDomain.of(app.env)
    failures = [
        result
        for key, outcome in sorted(domain.outcomes.items())
        for result in results_of(domain.entry(key), outcome, failures_only=True)
    ]
    for failure in [*failures, *_shadowed_pages(app)]:
        app.statuscode = 1
        # With no `type`, `suppress_warnings` can't hide it.
        where = f"{Path(app.srcdir, failure.file)}:{failure.line}"
        logger.error("%s: %s", failure.status, failure.message, location=where)


def _shadowed_pages(app: Sphinx) -> Iterator[Result]:
    """Of `a.md` and `a.rst`, Sphinx reads one."""
    from sphinx_docalc.project.verdicts import Status
    from sphinx_docalc.report.results import Result

    read = DoDomain.of(app.env).files_read()
    excluded = Matcher(app.config.exclude_patterns)
    for file in (name + suffix for name in sorted(app.env.found_docs) for suffix in app.config.source_suffix):
        path = Path(app.srcdir, file)
        is_shadowed = file not in read and path.is_file() and not excluded(file)
        if is_shadowed and (line := first_line_with_markup(path.read_text("utf-8", errors="replace"))):
            message = "Another page has the same name, so this one was not checked. Rename or exclude it."
            yield Result(file, line, 1, Status.INVALID, message)
