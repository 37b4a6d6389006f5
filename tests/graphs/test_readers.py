"""The three graph syntaxes, on what people really paste."""

import random

import pytest

from sphinx_docalc.errors import InvalidInput, WorkLimit
from sphinx_docalc.notation.graphs.draft import MAX_NODES
from sphinx_docalc.notation.graphs.reading import read_graph
from sphinx_docalc.notation.printing.graphs import graph_source

DAGITTY_EXPORT = """dag {
bb="-3,-0.5,2,1.2"
"Team motivation, aggression" [selected,pos="-0.3,-0.08"]
B [latent,pos="1.4,-1.46"]
D [outcome,pos="1.4,1.62"]
E [adjusted,exposure,pos="-2.2,1.6"]
B -> "Team motivation, aggression" [pos="0.680,-0.496"]
B -> D
E -> D
E <-> D [pos="1,2"]
}"""

GRAPHVIZ_FILE = r"""// A figure from a paper
strict digraph "smoking" {
  rankdir=LR; node [shape=circle];
  X [label="Smoking\nstatus", pos="0,1!"]; Y [label=<<b>Lung</b><br/>cancer &amp; more>];
  subgraph cluster_0 { label="hidden"; U [latent=true, style=dashed] }
  {rank=same; X; Y}
  U -> {X Y} [color="#ff0000"];
  X:e -> Y:w [label="50% of it"];
  X -> Y [dir=both, style=dashed, constraint=false];
}"""

READINGS = {
    "Z -> X -> Y; Y <- Z": "Z -> X; X -> Y; Z -> Y",
    "U -> X, Y\nlatent U": "U -> X; U -> Y; latent U",
    "X, Z -> Y -> W, V": "X -> Y; Z -> Y; Y -> W; Y -> V",
    "Z -> X, X -> Y": "Z -> X; X -> Y",
    "X -> Y,\nZ -> Y": "X -> Y; Z -> Y",
    "U -> {X, Y} -> W": "U -> X; U -> Y; X -> W; Y -> W",
    "X→Y←Z↔X": "X -> Y; Z -> Y; Z <-> X",
    "X <-> Y; Y <-> X; X --> Y; X -> Y": "X -> Y; X <-> Y",
    r"$X \to Y \leftarrow Z$, \quad $X \leftrightarrow Z$.": "X -> Y; Z -> Y; X <-> Z",
    r"X_{1} -> \alpha -> X₃ -> \text{age}": "X_1 -> α; α -> X_3; X_3 -> age",
    "X -> Y # note\n% aside\r\nY -> Z % more": "X -> Y; Y -> Z",
    "Größe -> E -> P -> G": "Größe -> E; E -> P; P -> G",
    "latent -> in -> at -> selection": "latent -> in; in -> at; at -> selection",
    "dag -> Y": "dag -> Y",
    'X -> M "tar" at (0, 1.5); W': 'X -> M; M "tar" at (0, 1.5); W',
    "X -> Y; X, Y in {0, 1}": "X -> Y; X in {0, 1}; Y in {0, 1}",
    "A -> S; B; Z = {A, B}; selection S": "A -> S; B; selection S; Z = {A, B}",
    "V10 -> Y; latent V1": "V10 -> Y; V1; latent V1",
    "dag{X->Y Y<-Z X<->Z}": "X -> Y; Z -> Y; X <-> Z",
    "dag { x -> {y z} <- w; w [unobserved] }": "x -> y; x -> z; w -> y; w -> z; latent w",
    'dag { graph [bb="0,0,1,1"] X -> Y [beta=-.3] }': "X -> Y",
    "dag { Warm%20up -> Y }": 'Warm_up -> Y; Warm_up "Warm up"',
    "g <- dagitty::dagitty('dag {\n  X -> Y\n}')": "X -> Y",
    "digraph { A, B -> C; C -> D [dir=back] }": "A -> C; B -> C; D -> C",
    "digraph { A -> B; edge [dir=both]; B -> C }": "A -> B; B <-> C",
    'digraph { U [observed="no"]; V [latent]; U -> V }': "U -> V; latent U, V",
    'digraph { 0 [label="X"]; 1 [label="Y"]; 0 -> 1 }': "X -> Y",
    'digraph { 0 [label="X"]; 1 [label="X"]; 0 -> 1 }': 'V0 -> V1; V0 "X"; V1 "X"',
}

# The text, the row and column of its error, and words from the message.
MISTAKES = [
    ("X -> Y\nY -> Z -> X", (1, 7), "cycle: X -> Y -> Z -> X"),
    ("X <-> X", (0, 2), "to itself"),
    ("A -> B, C, D -> E", (0, 2), "put ;"),
    ("X -- Y", (0, 2), "edge -- has no meaning"),
    ("X @-> Y", (0, 2), "edge @-> has no meaning"),
    ("X o-> Y", (0, 2), "edge o-> has no meaning"),
    ("blood pressure -> Y", (0, 6), "one word"),
    ("X ->\nY", (0, 4), "expected a name"),
    ("X1% -> Y", (0, 2), "after a digit"),
    ("X -> Y [latent]", (0, 7), "latent U"),
    ("genes -> X\nlatent gene", (1, 7), "did you mean genes?"),
    ("U1 -> X\nlatent u1", (1, 7), "did you mean U1?"),
    ("X -> Y; X in {0}", (0, 14), "two or more values"),
    ("X -> Y; Z = {X, W}", (0, 16), "no node W"),
    ("X1 -> X_1", (0, 6), "look the same"),
    ("% nothing", (0, 0), "no node"),
    ("pdag { X -> Y }", (0, 0), "without a causal direction"),
    ("dag { X -- Y }", (0, 8), "edge -- has no meaning"),
    ("dag { X [latnet] }", (0, 9), "no mark [latnet]"),
    ("dag { X -> Y", (0, 12), "ends too soon"),
    ("dag { X -> Y }\nY -> Z", (1, 0), "after the closing brace"),
    ("dagitty('dag { X -- Y }')", (0, 17), "edge -- has no meaning"),
    ("E E @-2.200,1.597\nD O @1.400,1.621\n\nE D", (0, 0), "old model code"),
    ("graph LR\n  A --> B", (0, 0), "Mermaid"),
    (r"\begin{tikzpicture}", (0, 0), "a drawing"),
    ("digraph {\n A -> B\n B -> A\n}", (2, 6), "cycle: A -> B -> A"),
    ("digraph {\n A -> }", (1, 0), "Graphviz can't read"),
    ("digraph { A -> B [dir=none] }", (0, 15), "without its arrowhead"),
    ("digraph { A -> B [style=invis] }", (0, 15), "invisible"),
    ("digraph { A -> B [arrowhead=odot] }", (0, 15), "circle"),
    ("digraph { A <-> B }", (0, 12), "dir=both"),
    ('digraph { "" -> B }', (0, 10), "needs a name"),
    ('digraph { "a b" -> a_b }', (0, 19), "both be called a_b"),
    ("dag { U -> X; latent U }", (0, 14), "write U [latent]"),
    ("digraph { U -> X; Unobserved U }", (0, 18), "write U [latent]"),
    ("dag { U -> X, Y }", (0, 12), "U -> {X Y}"),
    ("dag { U -> X, Y [outcome] }", (0, 12), "two ways"),
    ("U -> X; latent = {U}", (0, 0), "write latent U"),
    ("U -> X; hidden = {U}", (0, 0), "write latent U"),
    ("U -> X; latent\nU", (0, 8), "on one line"),
    ("dag { X, Z -> Y }", (0, 7), "two ways"),
    ("dag { age-group -> Y }", (0, 9), "needs quotes"),
    ("dag { X -> Y [dir=both] }", (0, 14), "<->"),
]


@pytest.mark.parametrize(("text", "meaning"), READINGS.items())
def test_reading(text, meaning):
    assert graph_source(read_graph(text)) == meaning


@pytest.mark.parametrize(("text", "place", "words"), MISTAKES)
def test_mistake_is_located_and_explained(text, place, words, capfd):
    with pytest.raises(InvalidInput) as caught:
        read_graph(text)
    assert (caught.value.place.row, caught.value.place.column) == place
    assert words in caught.value.message
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize("kind", ["dag", "digraph"])
@pytest.mark.parametrize("mark", ["latent", "Latent=true", "unobserved=1", "hidden=yes", "observed=no"])
def test_each_way_to_mark_a_latent_is_kept(kind, mark):
    graph = read_graph(f"{kind} {{ U [{mark}]; V [latent=false]; U -> X; V -> X }}")
    assert graph.latent == {"U"}


def test_dagitty_export_keeps_marks_and_positions():
    graph = read_graph(DAGITTY_EXPORT)
    team = "Team_motivation_aggression"
    assert graph.directed == (("B", team), ("B", "D"), ("E", "D"))
    assert graph.bidirected == (("E", "D"),)
    assert (graph.latent, graph.selection) == ({"B"}, (team,))
    assert graph.labels == {team: "Team motivation, aggression"}
    # dagitty's y grows downwards.
    assert graph.positions["B"] == (1.4, 1.46)


def test_graphviz_file_keeps_marks_and_positions():
    graph = read_graph(GRAPHVIZ_FILE)
    assert set(graph.directed) == {("U", "X"), ("U", "Y"), ("X", "Y")}
    assert (graph.bidirected, graph.latent) == ((("X", "Y"),), {"U"})
    assert graph.labels == {"X": "Smoking status", "Y": "Lung cancer & more"}
    assert graph.positions == {"X": (0, 1)}


@pytest.mark.parametrize("addition", ["R -> Z", "dag { R -> Z }", "digraph { R -> Z }"])
def test_extending_keeps_the_base(addition):
    graph = read_graph(addition, read_graph('Z "age" -> X; latent Z'))
    assert graph_source(graph) == 'Z -> X; R -> Z; Z "age"; latent Z'


def _names(letter, count):
    return ",".join(f"{letter}{number}" for number in range(count))


@pytest.mark.parametrize(
    "template", ["{0} -> {1}", "dag {{ {{{0}}} -> {{{1}}} }}", "digraph {{ {{{0}}} -> {{{1}}} }}"]
)
def test_too_many_edges_are_refused(template):
    with pytest.raises(WorkLimit, match="50,000 edges"):
        read_graph(template.format(_names("a", 900), _names("b", 900)))


def test_too_many_nodes_are_refused():
    with pytest.raises(WorkLimit, match="2,000 nodes"):
        read_graph(_names("a", MAX_NODES + 1))


def test_damaged_text_reads_back_or_gets_a_located_error():
    rng = random.Random(0)
    texts = [*READINGS, *(text for text, _, _ in MISTAKES), DAGITTY_EXPORT, GRAPHVIZ_FILE]
    noise = [*'{}[]()"\\<>-=;,#%$\n \0²₁_.:', "->", "<->", "latent ", " in ", " at ", "1e999", "1/0", '""']
    read, places = 0, []
    for _ in range(4000):
        text = rng.choice(texts)
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(text) + 1)
            text = text[:at] + rng.choice(noise) + text[at + rng.randrange(3) :]
        try:
            graph = read_graph(text)
        except InvalidInput as error:
            places.append((error.place, text))
            continue
        again, read = read_graph(graph_source(graph)), read + 1
        for part in ("directed", "bidirected", "latent", "levels", "labels", "sets"):
            assert getattr(again, part) == getattr(graph, part), text
    assert read > 100
    assert all(0 <= place.row < len(text.splitlines()) + 1 for place, text in places)
