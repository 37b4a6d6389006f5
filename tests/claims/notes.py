"""Blocks in a short form: the kind, an optional name, a colon and the body, as in `graph bow: X <-> Y`."""

import re
from textwrap import dedent

from sphinx_docalc.project.declarations import Block, Kind
from tests.blocks import outcomes


def _block(text):
    kind, name, body = re.fullmatch(r"(\w+) ?([\w-]+)?:(.*)", text, re.DOTALL).groups()
    return Block(Kind(kind), dedent(body).strip(), name)


def verdicts(*blocks):
    return [verdict for outcome in outcomes(*map(_block, blocks)) for verdict in outcome.verdicts]


def statuses(*blocks):
    return [verdict.status for verdict in verdicts(*blocks)]
