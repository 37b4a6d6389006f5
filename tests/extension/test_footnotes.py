"""A claim in a footnote is never checked in a graph that its reader doesn't have in mind."""

import pytest

FIRST, SECOND = (f"```{{do:graph}} {name}\n{edge}\n```" for name, edge in (("a", "X -> Y"), ("b", "Y -> X")))
USE_FIRST = "```{do:use} a\n```"
MARK, NOTE = "Text.[^n]", "[^n]: So {do:claim}`ancestor(Y, X)`."


def statuses(project, name, *parts):
    build = project.write({name: "\n\n".join(parts) + "\n"}).build()
    assert build.status == bool(build.failures)
    return [status for _, _, status in build.failures]


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        ((FIRST, MARK, SECOND, NOTE), ["invalid"]),
        ((FIRST, MARK.replace("n]", "1]"), SECOND, NOTE.replace("n]", "1]")), ["invalid"]),
        ((FIRST, SECOND, MARK, NOTE), []),
        ((MARK, SECOND, NOTE), []),
        ((FIRST, MARK, SECOND, USE_FIRST, NOTE), ["false"]),
        ((FIRST, MARK, SECOND, "[^n]: ```{do:use} a\n    ```\n\n    {do:claim}`ancestor(X, Y)`"), []),
        ((FIRST, MARK, SECOND, "[^n]: ```{do:claim}\n    :graph: a\n    ancestor(X, Y)\n    ```"), []),
        ((FIRST, MARK, SECOND, "[^n]: Words.", "So {do:claim}`ancestor(Y, X)`."), []),
    ],
)
def test_in_markdown(project, parts, expected):
    assert statuses(project, "page.md", "# Page", *parts) == expected


@pytest.mark.parametrize("labels", [("1", "2"), ("#", "#"), ("*", "*"), ("#one", "#two")])
def test_in_rest_only_the_footnote_whose_mark_is_far_off_fails(project, labels):
    parts = [
        "Page\n====",
        f".. do:graph:: a\n\n   X -> Y\n\nText [{labels[0]}]_.",
        f".. do:graph:: b\n\n   Y -> X\n\nText [{labels[1]}]_.",
        *(f".. [{label}] So :do:claim:`ancestor(Y, X)`." for label in labels),
    ]
    assert statuses(project, "page.rst", *parts) == ["invalid"]
