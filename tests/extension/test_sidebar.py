"""The sidebar is the one that Sphinx and the theme give without the extension."""

import random
from textwrap import dedent

import pytest
from bs4 import BeautifulSoup

CALLS = (
    "",
    "collapse=False",
    "includehidden=True, maxdepth=''",
    "maxdepth='1'",
    "collapse=False, includehidden=True, maxdepth=3",
    "collapse=False, titles_only=True, includehidden=True, maxdepth=-1",
)
TITLES = ("Plain", 'The "back" door & <more>', "``do`` and *see*", ":math:`P(y)`", "a@b", "Zürich")
OPTIONS = (":hidden:", ":caption: A <part>", ":titlesonly:", ":maxdepth: 1", ":includehidden:", ":reversed:")
OTHER_ENTRIES = ("self", "Home <self>", "genindex", "search", "Away <https://example.org/a>", "missing")
FOLDERS = ("", "", "a/", "a/b/", "week 1/", "é&/")


def toctree(rng, pages):
    entries = [rng.choice(["/{}", "/{}", "Named </{}>"]).format(page) for page in pages]
    entries += rng.sample(OTHER_ENTRIES, rng.choice([0, 0, 1, 2]))
    rng.shuffle(entries)
    lines = [*rng.sample(OPTIONS, rng.randint(0, 2)), "", *entries]
    return "\n.. toctree::\n" + "".join(f"   {line}\n" for line in lines)


def site(rng):
    """Pages in folders, with no title or two, some listed twice, some never, and some in a circle."""
    names = ["index", "a/index", *(f"{rng.choice(FOLDERS)}p{number}" for number in range(12))]
    children = {name: [] for name in names}
    for place, name in enumerate(names[1:], 1):
        for _ in range(rng.choice([0, 1, 1, 1, 1, 1, 2])):
            children[rng.choice(["index", rng.choice(names[:place])])].append(name)
    if rng.random() < 0.3:
        children[rng.choice(names[1:])].append(rng.choice(names))
    files = {}
    for name, listed in children.items():
        text = rng.choice(["", "", ":tocdepth: 1\n\n"])
        for _ in range(1 if name == "index" else rng.choice([0, 1, 1, 1, 1, 2])):
            for line in "=-~"[: rng.randint(1, 3)]:
                text += f"{rng.choice(TITLES)}\n{line * 40}\n\n"
        cut = rng.randint(0, len(listed))
        files[f"{name}.rst"] = text + "".join(
            toctree(rng, part) for part in (listed[:cut], listed[cut:]) if part
        )
    return files


def both_builds(project, tmp_path, builder, files, conf):
    for extensions in (["sphinx_docalc"], []):
        project.write({**files, "conf.py": f"extensions = {extensions}\n{conf}"})
        built = project.build(builder, output=tmp_path / f"with{len(extensions)}")
        yield {name: page.decode() for name, page in built.files.items() if name.endswith(".html")}


@pytest.mark.parametrize("builder", ["html", "dirhtml"])
@pytest.mark.parametrize("seed", range(6))
def test_a_template_gets_the_very_same_text(project, tmp_path, seed, builder):
    template = "".join(f"{call}: {{{{ toctree({call}) }}}}\n" for call in CALLS)
    files = site(random.Random(seed)) | {"_templates/page.html": template}
    conf = 'templates_path = ["_templates"]\nhtml_use_index = False'
    ours, plain = both_builds(project, tmp_path, builder, files, conf)
    pages = [name for name, text in plain.items() if text.startswith(": ")]
    assert len(pages) == 14
    assert any("current" in plain[name] for name in pages)
    for name in pages:
        assert ours[name] == plain[name], name


@pytest.mark.parametrize("seed", range(3))
def test_furo_shows_the_same_tree(project, tmp_path, seed):
    builds = both_builds(project, tmp_path, "html", site(random.Random(seed)), 'html_theme = "furo"')
    ours, plain = (
        {
            name: str(BeautifulSoup(page, "html.parser").select(".sidebar-tree"))
            for name, page in pages.items()
        }
        for pages in builds
    )
    assert any("current-page" in tree for tree in plain.values())
    assert ours == plain


@pytest.mark.parametrize("builder", ["epub", "singlehtml"])
def test_other_builders_work_in_a_project_that_uses_furo(project, builder):
    built = project.write({"a.rst": "Lecture\n=======\n"}).build(builder, html_theme="furo")
    assert built.status == 0
    assert any(b"Lecture" in content for content in built.files.values())


def test_another_extension_may_change_every_row(project):
    conf = """
        extensions = ["sphinx_docalc"]
        html_theme = "furo"

        def shout(app, page, template, context, tree):
            toctree = context["toctree"]
            context["toctree"] = lambda **options: toctree(**options).replace("Lecture", "LECTURE")

        def setup(app):
            app.connect("html-page-context", shout)
    """
    project.write({"conf.py": conf} | {f"p{n}.rst": f"Lecture {n}\n=========\n" for n in range(3)})
    tree = BeautifulSoup(project.build().read("p1.html"), "html.parser").select_one(".sidebar-tree")
    assert [link.text for link in tree.select("a")] == ["LECTURE 0", "LECTURE 1", "LECTURE 2"]


@pytest.mark.parametrize(
    "visit",
    [
        "node['refuri'] = node['refuri'] if node.get('internal') else 'https://example.org/leaving'",
        "node.get('internal') or node.append(nodes.raw('', '<svg></svg>', format='html'))",
        """node.append(nodes.raw('', f'<img src="{self.builder.imgpath}/a.svg">', format='html'))""",
    ],
)
def test_another_extension_may_write_links_in_its_own_way(project, tmp_path, visit):
    conf = f"""
        from docutils import nodes
        from sphinx.writers.html5 import HTML5Translator

        class Translator(HTML5Translator):
            def visit_reference(self, node):
                {visit}
                super().visit_reference(node)

        def setup(app):
            app.set_translator("html", Translator)
    """
    files = dict.fromkeys(["a.rst", "c.rst", "sub/b.rst"], "Lecture\n=======\n")
    files["index.rst"] = "Notes\n=====\n\n.. toctree::\n\n   a\n   sub/b\n   c\n"
    builds = both_builds(project, tmp_path, "html", files, dedent(conf))
    ours, plain = (
        BeautifulSoup(pages["sub/b.html"], "html.parser").select(".toctree-l1") for pages in builds
    )
    assert len(plain) == 3
    assert ours == plain


def test_a_new_caption_reaches_every_page(project):
    index = "Notes\n=====\n\n.. toctree::\n   :caption: {}\n\n   a\n"
    project.write({"a.rst": "Lecture\n=======\n", "index.rst": index.format("Part one")}).build()
    assert "Part two" in project.write({"index.rst": index.format("Part two")}).build().read("a.html")


def test_the_rows_rendered_grow_with_the_pages_and_not_with_their_square(project, monkeypatch):
    from sphinx.builders.html import StandaloneHTMLBuilder

    render, rows = StandaloneHTMLBuilder.render_partial, []

    def counted(builder, node):
        parts = render(builder, node)
        rows.append(parts["fragment"].count("toctree-l1"))
        return parts

    monkeypatch.setattr(StandaloneHTMLBuilder, "render_partial", counted)
    built = project.write({f"p{n}.rst": "Lecture\n=======\n" for n in range(30)}).build()
    assert built.read("p7.html").count("toctree-l1") == 30
    assert 30 < sum(rows) < 30 * 10
