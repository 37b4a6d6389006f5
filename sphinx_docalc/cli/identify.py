"""`docalc identify`. What it prints for an identifiable effect can be pasted into a `do:derivation`."""

import json
import os
import re
from dataclasses import asdict
from pathlib import Path
from textwrap import indent
from typing import Any

from sphinx_docalc import api
from sphinx_docalc.cli import WrongCall

_FILE_NAME = re.compile(r"[^\n;{<>→←↔]*\.[A-Za-z]+")


def identify(graph: str, query: str, form: str) -> int:
    parsed = _read_graph(graph)
    try:
        answer = api.identify(parsed, query)
    except (api.InvalidInput, api.WorkLimit) as error:
        raise WrongCall(f"in the query: {error}") from error
    if form == "json":
        print(json.dumps(_as_data(answer), indent=2))
    elif answer.derivation is None:
        print(answer.message)
    else:
        source, comment = (answer.derivation.latex, "% ") if form == "latex" else (answer.derivation, "# ")
        print(source, indent(answer.message, comment), sep="\n\n")
    return 0 if answer.identifiable else 1


def _read_graph(argument: str) -> api.Graph:
    # Unlike Path.exists, this doesn't raise on text that is too long for a file's name.
    is_file = os.path.exists(argument)  # noqa: PTH110
    if not is_file and _FILE_NAME.fullmatch(argument):
        raise WrongCall(f"There is no file {argument}.")
    try:
        return api.parse_graph(Path(argument).read_text("utf-8") if is_file else argument)
    except UnicodeError as error:
        raise WrongCall(f"{argument} isn't UTF-8 text. Save it as UTF-8.") from error
    except (api.InvalidInput, api.WorkLimit) as error:
        raise WrongCall(f"in {argument if is_file else 'the graph'}: {error}") from error


def _as_data(answer: api.Answer) -> dict[str, Any]:
    formula, derivation, hedge = answer.formula, answer.derivation, answer.hedge
    return {
        "identifiable": answer.identifiable,
        "formula": formula and formula.plain,
        "derivation": derivation and derivation.plain,
        "latex": formula and derivation and {"formula": formula.latex, "derivation": derivation.latex},
        "hedge": hedge and {part: sorted(nodes) for part, nodes in asdict(hedge).items()},
        "message": answer.message,
    }
