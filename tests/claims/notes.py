"""Checks a page of blocks without Sphinx."""

import re
from textwrap import dedent

from sphinx_docalc.notation.macros import NO_MACROS
from sphinx_docalc.project.checker import Checker
from sphinx_docalc.project.declarations import Block, Declaration, Key, Kind, Location


def verdicts(*blocks):
    """Each block is its kind, an optional name, a colon and its body: `graph bow: X -> Y; X <-> Y`."""
    declarations, here = [], Location("page", 1)
    for number, text in enumerate(blocks):
        kind, name, body = re.fullmatch(r"(\w+) ?([\w-]+)?:(.*)", text, re.DOTALL).groups()
        block = Block(Kind(kind), dedent(body).strip(), name)
        declarations.append(Declaration(Key("page", number), block, here, here))
    outcomes = Checker().check(declarations, NO_MACROS)
    return [verdict for outcome in outcomes.values() for verdict in outcome.verdicts]


def statuses(*blocks):
    return [verdict.status for verdict in verdicts(*blocks)]
