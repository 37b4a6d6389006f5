"""`docalc new`."""

import json
import shlex
from importlib.metadata import distributions
from pathlib import Path

from sphinx_docalc.cli import WrongCall

_STARTER = Path(__file__).with_name("starter")
# Where each file of the starter goes. In the package none is hidden, lest a tool obey it or leave it out.
_PLACES = {
    "index.md": "index.md",
    "adjustment.md": "adjustment.md",
    "requirements.txt": "requirements.txt",
    "gitignore": ".gitignore",
    "workflow.yml": ".github/workflows/notes.yml",
}


def new(folder: Path) -> int:
    if folder.exists() and not folder.is_dir():
        raise WrongCall(f"{folder} is a file. Give a folder, new or old.")
    texts = {place: (_STARTER / name).read_text("utf-8") for name, place in _PLACES.items()}
    if origin := _origin():
        texts["requirements.txt"] += f"sphinx-docalc @ {origin}\n"
    for place, text in texts.items():
        path = folder / place
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with path.open("x", encoding="utf-8") as file:
                file.write(text)
            print(f"made {path}")
        except FileExistsError:
            print(f"kept {path}, which was already there")
    print(f"\nTo preview the notes as you write:  docalc serve {shlex.quote(str(folder))}")
    if not origin:
        print("Before you publish them, say in requirements.txt where GitHub can get sphinx-docalc.")
    return 0


def _origin() -> str | None:
    """Where this copy was installed from, if another computer can install it from there too (PEP 610)."""
    for installed in distributions(name="sphinx-docalc"):
        record = json.loads(installed.read_text("direct_url.json") or "{}")
        url: str = record.get("url", "")
        if url.startswith("https://"):
            vcs = record.get("vcs_info")
            return f"{vcs['vcs']}+{url}@{vcs['commit_id']}" if vcs else url
    return None
