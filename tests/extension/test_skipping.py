"""No slip in the markup lets a claim go unchecked, and showing the markup as source is no slip."""

import pytest

from tests.conftest import CONF
from tests.samples import BACK_DOOR, MEDIATED, RST_START, WRONG, claim, fence, graph, markdown

EXTENSIONS = (
    CONF + 'extensions += ["sphinx_design", "sphinx_exercise", "sphinx_proof", "sphinx.ext.ifconfig"]\n'
)
CLAIM = claim(WRONG)

MARKDOWN_SLIPS = {
    "misspelt directive": fence("{do:cliam}", WRONG),
    "misspelt domain": fence("{od:claim}", WRONG),
    "no domain": fence("{claim}", WRONG),
    "hyphen": fence("{do-claim}", WRONG),
    "semicolon": fence("{do;claim}", WRONG),
    "space in the name": fence("{do: claim}", WRONG),
    "no colon": fence("{do claim}", WRONG),
    "unknown name in our domain": fence("{do:theorem}", WRONG),
    "no braces": fence("do:claim", WRONG),
    "no braces, and a hyphen": fence("do-claim", WRONG),
    "pandoc's dot": fence("{.do:claim}", WRONG),
    "bar in a table": f"| a |\n|---|\n| {{do:claim}}`{WRONG}` |\n",
    "unclosed brace": fence("{do:claim", WRONG),
    "round brackets": fence("(do:claim)", WRONG),
    "two backticks": f"``{{do:claim}}\n{WRONG}\n``\n",
    "fence on one line": f"```{{do:claim}} {WRONG}```\n",
    "indented fence": "Text.\n\n" + "".join(f"    {row}\n" for row in CLAIM.splitlines()),
    "fence left open above": f"```python\nx = 1\n\n{CLAIM}",
    "maths left open above": f"$$\nx = 1\n{{do:claim}}`{WRONG}`\n$$\n",
    "misspelt role": f"So {{do:clam}}`{WRONG}`.\n",
    "space before the text": f"So {{do:claim}} `{WRONG}`.\n",
    "role without backticks": f"So {{do:claim}}'{WRONG}'.\n",
    "unclosed role": f"So {{do:claim}}`{WRONG}.\n",
    "stray backtick before a role": f"It`s true that {{do:claim}}`{WRONG}`.\n",
    "reST role": f"So :do:claim:`{WRONG}`.\n",
    "reST directive": f".. do:claim::\n\n   {WRONG}\n",
    "unknown option": claim(f":grpah: g\n\n{WRONG}"),
    "option without a value": claim(f":graph:\n\n{WRONG}"),
    "body that starts with a colon": claim(f":{WRONG}"),
    "body that starts with dashes": claim(f"---\n{WRONG}"),
    "body between dashes": claim(f"---\n{WRONG}\n---\n{BACK_DOOR}"),
    "body on the directive's line": fence("{do:derivation} P(y | do(x)) = P(y)"),
    "body under do:use": fence("{do:use} g", WRONG),
    "empty": claim(""),
    "inside a misspelt directive": fence("{notte}", CLAIM, 4),
    "inside a directive that failed": fence("{solution}", CLAIM, 4),
    "inside a fence of the same length": fence("{note}", f"Text.\n\n{CLAIM}"),
    "inside raw HTML": f"<div>\n{CLAIM}</div>\n",
    "inside an image's text": f"![{{do:claim}}`{WRONG}`](https://example.invalid/a.png)\n",
    "include that fails": fence("{include} missing.txt"),
    "brace after the domain": fence("{do} claim", WRONG),
    "backtick before the role": f"So `{{do:claim}} {WRONG}`.\n",
    "indented paragraph": f"Text.\n\n\tSo {{do:claim}}`{WRONG}`.\n",
    "fence closed by a later one": f"```python\nx\n\nSo {{do:claim}}`{WRONG}`.\n\n```python\ny\n```\n",
}
RST_SLIPS = {
    "misspelt directive": f".. do:cliam::\n\n   {WRONG}\n",
    "one colon": f".. do:claim:\n\n   {WRONG}\n",
    "hyphen and one colon": f".. do-claim:\n\n   {WRONG}\n",
    "after two colons": f"Thus::\n\n.. do:claim::\n\n   {WRONG}\n",
    "no colon": f".. do:claim\n\n   {WRONG}\n",
    "three colons": f".. do:claim:::\n\n   {WRONG}\n",
    "no space": f"..do:claim::\n\n   {WRONG}\n",
    "one dot": f". do:claim::\n\n   {WRONG}\n",
    "no dots": f"do:claim::\n\n   {WRONG}\n",
    "no space after": f".. do:claim::{WRONG}\n",
    "no blank line above": f"Text.\n.. do:claim::\n\n   {WRONG}\n",
    "body not indented": f".. do:claim::\n\n{WRONG}\n",
    "unknown option": f".. do:claim::\n   :grpah: g\n\n   {WRONG}\n",
    "misspelt role": f"So :do:clam:`{WRONG}`.\n",
    "role without its first colon": f"So do:claim:`{WRONG}`.\n",
    "role without its last colon": f"So :do:claim`{WRONG}`.\n",
    "space before the text": f"So :do:claim: `{WRONG}`.\n",
    "role in bold": f"**So :do:claim:`{WRONG}`.**\n",
    "role joined to a word": f"So :do:claim:`{WRONG}`s.\n",
    "MyST role": f"So {{do:claim}}`{WRONG}`.\n",
    "MyST directive": CLAIM,
    "inside a note with one colon": f".. note:\n\n   .. do:claim::\n\n      {WRONG}\n",
    "inside a misspelt directive": f".. notte::\n\n   .. do:claim::\n\n      {WRONG}\n",
    "inside a directive that failed": f".. topic:: T\n   :bad: 1\n\n   .. do:claim::\n\n      {WRONG}\n",
    "include that fails": ".. include:: missing.txt\n",
    "row that lost its indent": f".. do:claim::\n\n   {BACK_DOOR}\n{WRONG}\n",
    "step that lost its indent": ".. do:derivation::\n\n   P(y) = P(y)\n= P(x)\n",
    "inside a theorem with one colon": f".. theorem: T\n\n   So :do:claim:`{WRONG}`.\n",
    "inside a note with no space": f"..note::\n\n   So :do:claim:`{WRONG}`.\n",
    "inside a label with no colon": f".. _label\n\n   So :do:claim:`{WRONG}`.\n",
}
MARKDOWN_CHECKED = {
    "colon fence": f":::{{do:claim}}\n{WRONG}\n:::\n",
    "tildes": f"~~~{{do:claim}}\n{WRONG}\n~~~\n",
    "on the directive's line": fence(f"{{do:claim}} {WRONG}"),
    "dashed options": claim(f"---\ngraph: g\n---\n{WRONG}"),
    "only": fence("{only} latex", CLAIM, 4),
    "ifconfig": fence("{ifconfig} False", CLAIM, 4),
    "hidden exercise": fence("{exercise}", f":hidden:\n\n{CLAIM}", 4),
    "first in a proof": fence("{prf:proof}", CLAIM, 4),
    "theorem": fence("{prf:theorem}", CLAIM, 4),
    "dropdown": fence("{dropdown} Why", CLAIM, 4),
    "tab": fence("{tab-set}", fence("{tab-item} One", CLAIM, 4), 5),
    "nested colon fences": f":::::{{note}}\n::::{{tip}}\n:::{{do:claim}}\n{WRONG}\n:::\n::::\n:::::\n",
    "eval-rst": fence("{eval-rst}", f".. do:claim::\n\n   {WRONG}"),
    "quotation": "".join(f"> {row}\n" for row in CLAIM.splitlines()),
    "list": "- Item\n\n" + "".join(f"  {row}\n" for row in CLAIM.splitlines()),
    "heading": f"## So {{do:claim}}`{WRONG}`\n",
    "late in a paragraph": f"One\ntwo\nthree\nfour\nfive\nsix {{do:claim}}`{WRONG}`.\n",
    "after a true twin": f"{{do:claim}}`not Y _||_  X` and\n{{do:claim}}`{WRONG}`.\n",
    "footnote": f"Text.[^n]\n\n[^n]: So {{do:claim}}`{WRONG}`.\n",
    "link text": f"[{{do:claim}}`{WRONG}`](https://example.invalid)\n",
    "title of a directive": fence(f"{{admonition}} So {{do:claim}}`{WRONG}`", "Text.", 4).replace(
        "`" * 4, ":::"
    ),
    "caption": graph(f":caption: Here {{do:claim}}`{WRONG}`.\n\nX -> Y", "h"),
    "list table": fence("{list-table}", f"* - a\n  - {{do:claim}}`{WRONG}`", 4),
}
RST_CHECKED = {
    "no blank line below": f".. do:claim::\n   {WRONG}\n",
    "on the directive's line": f".. do:claim:: {WRONG}\n",
    "options": f".. do:claim::\n   :graph: g\n   :class: wide\n\n\n   {BACK_DOOR}\n\n   {WRONG}\n",
    "tabs": f".. do:claim::\n\n\t{WRONG}\n",
    "capitals": f".. Do:Claim::\n\n   {WRONG}\n",
    "role after its text": f"So `{WRONG}`:do:claim:.\n",
    "late in a paragraph": f"One\ntwo\nthree\nfour\nfive\nsix :do:claim:`{WRONG}`.\n",
    "only": f".. only:: latex\n\n   .. do:claim::\n\n      {WRONG}\n",
    "first in a proof": f".. prf:proof::\n\n   .. do:claim::\n\n      {WRONG}\n",
    "nested": f".. note::\n\n   Text.\n\n   .. dropdown:: Why\n\n      .. do:claim::\n\n         {WRONG}\n",
    "table": f"= {'=' * 30}\na b\nc :do:claim:`{WRONG}`\n= {'=' * 30}\n",
}
MARKDOWN_SHOWN = {
    "code block": fence("markdown", CLAIM, 4),
    "code block without a language": fence("", CLAIM, 4),
    "tildes": f"~~~\n{CLAIM}~~~\n",
    "code-block directive": fence("{code-block} md", f":caption: Source\n\n{CLAIM}", 4),
    "reST in a code block": fence("rst", f".. do:claim::\n\n   {WRONG}"),
    "shown and then run": fence("md", claim(BACK_DOOR), 4) + "\n" + claim(BACK_DOOR),
    "shown twice": fence("md", CLAIM, 4) + "\n" + fence("md", CLAIM, 4),
    "in a folded block": fence("{dropdown} Source", fence("md", CLAIM, 4), 5),
    "literal": f"Write `` {{do:claim}}`{WRONG}` `` or `{{do:claim}}`, `.. do:claim::` or `do:claim`.\n",
    "two literals": "Use `{do:graph}` and then `{do:derivation}`.\n",
    "literal in a table": "| a |\n|---|\n| `{do:claim}` |\n",
    "prose": "The do:claim directive. What to do: claim less. Things to do: use `x`, or do.\n",
    "comment": f"% {{do:claim}}`{WRONG}`\n",
    "commented block": "".join(f"% {row}\n" for row in CLAIM.splitlines()),
    "HTML comment": f"<!--\n{CLAIM}-->\n",
    "maths": r"$P(y \mid \mathrm{do}(x), \text{dose})$ and {math}`\mathrm{dose}` and $X_{do:x}$" + "\n",
    "a node called dose": graph("dose -> model -> Y\nZ = {dose, model}", "h"),
    "labels": "(do-graph)=\n## The do-calculus\n\nSee {ref}`do-graph`.\n",
    "other roles": "{doc}`index`, {download}`conf.py` and {sub}`2`\n",
    "literal include": fence("{literalinclude} shown.txt"),
    "include as code": fence("{include} shown.txt", ":literal:"),
}
RST_SHOWN = {
    "literal block": f"So::\n\n   .. do:claim::\n\n      {WRONG}\n",
    "code block": f".. code-block:: rst\n\n   .. do:claim::\n\n      {WRONG}\n",
    "literal": f"Write ``:do:claim:`{WRONG}``` or ``.. do:claim::``.\n",
    "commented block": f"..\n   .. do:claim::\n\n      {WRONG}\n",
    "comment": f".. TODO say :do:claim:`{WRONG}`\n",
    "maths": r"Let :math:`\mathrm{dose}` and :math:`\text{model}` be given." + "\n",
    "prose straight after a block": f".. do:claim::\n\n   {BACK_DOOR}\nSo we adjust.\n",
    "things to do": "Here is what to do::\n\n   claim less\n",
    "include as code": ".. include:: shown.txt\n   :literal:\n",
}


def cases(in_markdown, in_rst):
    """A page for each case, by its file's name."""
    pages = {f"md {name}.md": markdown(graph(), text) for name, text in in_markdown.items()}
    return pages | {f"rst {name}.rst": RST_START + text for name, text in in_rst.items()}


SLIPS = cases(MARKDOWN_SLIPS, RST_SLIPS)
CHECKED = cases(MARKDOWN_CHECKED, RST_CHECKED)
SHOWN = cases(MARKDOWN_SHOWN, RST_SHOWN)


def failures_by_page(project, pages):
    """One build for all the cases, which is far quicker than one each."""
    project.write({"conf.py": EXTENSIONS, "shown.txt": CLAIM, **pages})
    failures = project.build().failures
    return {name: [failure for failure in failures if failure[0] == name] for name in pages}


def test_a_slip_fails_the_build(project):
    assert [name for name, failures in failures_by_page(project, SLIPS).items() if not failures] == []


def test_a_claim_is_checked_wherever_it_stands_and_reported_at_its_line(project):
    found = failures_by_page(project, CHECKED)
    assert found == {name: [(*project.at(name, WRONG), "false")] for name in CHECKED}


def test_markup_that_is_only_shown_raises_no_alarm(project):
    assert [name for name, failures in failures_by_page(project, SHOWN).items() if failures] == []


@pytest.mark.parametrize(
    ("slip", "advice"),
    [
        ("misspelt directive", "Did you mean do:claim?"),
        ("unknown option", "Did you mean :graph:?"),
        ("bar in a table", "ends the cell"),
    ],
)
def test_a_slip_gets_its_cure(project, slip, advice):
    assert advice in project.write({"a.md": markdown(graph(), MARKDOWN_SLIPS[slip])}).build("dummy").log


def test_a_colon_fence_fails_where_that_syntax_is_off(project):
    project.write({"a.md": markdown(graph(), f":::{{do:claim}}\n{BACK_DOOR}\n:::\n")})
    build = project.build("dummy", myst_enable_extensions=[])
    assert build.failures == [(*project.at("a.md", "do:claim"), "invalid")]
    assert "colon_fence" in build.log


def test_a_lost_graph_does_not_leave_the_one_above_it_in_force(project):
    project.write({"a.md": markdown(graph(), fence("{do:grpah}", MEDIATED), claim(BACK_DOOR))})
    lines = [line for _, line, _ in project.build("dummy").failures]
    assert len(lines) == 2
    assert lines[0] == project.at("a.md", "grpah")[1]


def test_a_page_that_starts_with_a_rule_is_not_lost_as_front_matter(project):
    project.write({"a.md": f"---\n\n{graph()}\n{CLAIM}\n---\n"})
    assert [status for *_, status in project.build("dummy").failures] == ["invalid", "invalid"]


def test_a_page_that_another_shadows_fails(project):
    project.write({"a.md": markdown(graph()), "a.rst": RST_START})
    assert [status for *_, status in project.build("dummy").failures] == ["invalid"]


def test_a_substitution_is_checked_against_the_graph_at_each_use(project):
    rst = f"{RST_START}.. |door| replace:: :do:claim:`{BACK_DOOR}`\n\nSo |door|.\n\n"
    project.write({"a.rst": rst})
    assert project.build().status == 0
    project.write({"a.rst": f"{rst}.. do:graph::\n\n   {MEDIATED}\n\nSo |door|.\n"})
    assert [status for *_, status in project.build().failures] == ["false"]


def test_a_myst_substitution_is_checked(project):
    front = f'---\nmyst:\n  substitutions:\n    door: "{{do:claim}}`{BACK_DOOR}`"\n---\n'
    project.write(
        {"a.md": front + markdown(graph(), "So {{ door }}.\n", graph(MEDIATED, "h"), "So {{ door }}.")}
    )
    build = project.build(myst_enable_extensions=["substitution"])
    assert [status for *_, status in build.failures] == ["false"]
