"""Typesets what Sphinx's LaTeX builder wrote."""

import re
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from sphinx_docalc.cli import WrongCall

_TEX_ERROR = re.compile(r"^! .*(?:\n.*){0,8}?\nl\.\d+.*\n.*|^! .*", re.MULTILINE)


class TypesettingFailed(Exception):
    pass


def require_latex() -> None:
    if not shutil.which("latexmk"):
        raise WrongCall(
            "--pdf needs LaTeX, and latexmk isn't on the PATH. On Debian or Ubuntu, install\n"
            "latexmk tex-gyre texlive-latex-recommended texlive-latex-extra "
            "texlive-fonts-recommended texlive-pictures"
        )


def typeset(folder: Path) -> Iterator[Path]:
    for source in sorted(folder.glob("*.tex")):
        if rb"\begin{document}" not in source.read_bytes():
            continue
        # Sphinx's latexmkrc, in this folder, names the engine.
        command = ["latexmk", "-pdf", "-dvi-", "-ps-", "-interaction=nonstopmode", "-halt-on-error"]
        run = subprocess.run(
            [*command, f"./{source.name}"],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
        if run.returncode:
            error = _TEX_ERROR.search(run.stdout)
            told = error[0] if error else run.stderr[-1000:]
            raise TypesettingFailed(f"LaTeX stopped:\n{told}\nIts log is {source.with_suffix('.log')}.")
        yield source.with_suffix(".pdf")
