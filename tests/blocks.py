"""Checks pages of fenced blocks without Sphinx, which is many times quicker."""

import re
from textwrap import dedent

from sphinx_docalc.notation.text.macros import NO_MACROS
from sphinx_docalc.project.checker import Checker
from sphinx_docalc.project.declarations import Block, Declaration, Key, Kind, Location
from sphinx_docalc.report.results import results_of

_OPTION = re.compile(r"^:(\w+): ?(.*)\n", re.MULTILINE)
_EXPECTED = re.compile(r"# expect (\w+)$")


def declarations(text, page="page"):
    for number, fence in enumerate(re.finditer(r"^```\{do:(\w+)\} ?(\S*)\n(.*?)^```", text, re.M | re.S)):
        kind, name, body = fence.groups()
        options = {key: value or True for key, value in _OPTION.findall(body)}
        line = text.count("\n", 0, fence.start()) + 1
        block = Block(Kind(kind), _OPTION.sub("\n", body), name or None, **options)
        yield Declaration(Key(page, number), block, Location(page, line), Location(page, line + 1))


def outcomes(*blocks):
    """Of `Block`s that stand on one page."""
    here = Location("page", 1)
    declared = [Declaration(Key("page", at), each, here, here) for at, each in enumerate(blocks)]
    return [*Checker().check(declared, NO_MACROS).values()]


def results(text, macros=NO_MACROS):
    declared = list(declarations(dedent(text)))
    checked = Checker().check(declared, macros)
    return [result for each in declared for result in results_of(each, checked[each.key])]


def block(kind, body, name="", **options):
    given = "".join(f":{key}:{'' if value is True else f' {value}'}\n" for key, value in options.items())
    return f"```{{do:{kind}}} {name}\n{given}{dedent(body).strip()}\n```\n"


def on_graph(graph, body, kind="derivation", **options):
    return results(block("graph", graph) + block(kind, body, **options))


def assert_as_marked(text):
    """A line that ends in `# expect STATUS` gets that status, and all else is verified."""
    lines = enumerate(dedent(text).split("\n"), 1)
    expected = {number: mark[1] for number, line in lines if (mark := _EXPECTED.search(line))}
    found = results(text)
    failures = {result.line: result.status for result in found if not result.verified}
    assert found
    assert failures == expected, "\n".join(str(result) for result in found if not result.verified)
    return found
