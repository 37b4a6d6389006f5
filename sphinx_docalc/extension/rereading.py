"""Has Sphinx read a page again whenever its text differs, whatever the files' dates say."""

from pathlib import Path

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from sphinx_docalc.extension.domain import DoDomain
from sphinx_docalc.extension.pages import digest_files


def setup(app: Sphinx) -> None:
    app.connect("env-get-outdated", _changed_pages)
    app.connect("env-before-read-docs", _note_start)
    # By now the environment is saved.
    app.connect("env-check-consistency", _note_end)


def _unfinished(app: Sphinx) -> Path:
    """Lists the pages whose doctrees may not match the saved environment, after an interruption."""
    return Path(app.doctreedir, "docalc.reading")


def _changed_pages(app: Sphinx, env: BuildEnvironment, *_: set[str]) -> list[str]:
    changed = [
        docname
        for docname, page in DoDomain.of(env).pages.items()
        if page.digest != digest_files(Path(app.srcdir, file) for file in page.files)
    ]
    if _unfinished(app).exists():
        changed += _unfinished(app).read_text("utf-8", errors="replace").split("\n")
    return changed


def _note_start(app: Sphinx, _env: BuildEnvironment, docnames: list[str]) -> None:
    if docnames:
        _unfinished(app).parent.mkdir(parents=True, exist_ok=True)
        _unfinished(app).write_text("\n".join(docnames), "utf-8", errors="replace")


def _note_end(app: Sphinx, _env: BuildEnvironment) -> None:
    _unfinished(app).unlink(missing_ok=True)
