"""Sets up .venv, and then builds the example course or runs the checks. It needs only Python 3.11.

python3 dev.py site             build the example course
python3 dev.py test [ARG...]    lint, then test; any arguments go to pytest
python3 dev.py oldest           test the extension on Sphinx 7.4 with myst-parser 3
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
LINTERS = (["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports", "--no-cache"])
PYTEST = ["pytest", "--numprocesses=auto", "--maxprocesses=4", "--dist=worksteal", "-ra"]


def environment(name: str, *requirements: str) -> Path:
    """The folder of programs of a virtual environment, which is installed anew if pyproject.toml changes."""
    folder = ROOT / name
    programs = folder / ("Scripts" if os.name == "nt" else "bin")
    stamp, wanted = folder / "installed", (ROOT / "pyproject.toml").read_text("utf-8") + repr(requirements)
    if not stamp.is_file() or stamp.read_text("utf-8") != wanted:
        print(f"Setting up {name}, which takes a minute or two.", flush=True)
        if not programs.is_dir():
            venv.create(folder, with_pip=True, symlinks=os.name != "nt")
        install = ["python", "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--editable"]
        if not run(programs, [*install, *requirements]):
            sys.exit("The installation failed.")
        stamp.write_text(wanted, "utf-8")
    return programs


def run(programs: Path, command: list[str]) -> bool:
    print("$", *command, flush=True)
    activated = {**os.environ, "PATH": f"{programs}{os.pathsep}{os.environ.get('PATH', '')}"}
    return subprocess.call([str(programs / command[0]), *command[1:]], cwd=ROOT, env=activated) == 0


def main(arguments: list[str]) -> bool:
    match arguments:
        case ["site"]:
            return run(environment(".venv", "."), ["docalc", "build", "examples/course"])
        case ["test", *options]:
            programs = environment(".venv", ".[test,lint]")
            # Each runs even if another has failed, so that one run shows every fault.
            passed = [run(programs, command) for command in (*LINTERS, [*PYTEST, *options])]
            return all(passed)
        case ["oldest"]:
            programs = environment(".venv-oldest", ".[test]", "sphinx==7.4.*", "myst-parser==3.*")
            return run(programs, [*PYTEST, "tests/extension"])
        case _:
            sys.exit(__doc__)


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036 (this runs before anything is installed)
        sys.exit("sphinx-docalc needs Python 3.11 or later.")
    sys.exit(0 if main(sys.argv[1:]) else 1)
