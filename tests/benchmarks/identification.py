"""From a query's text to a checked derivation, beside pyAgrum's unchecked formula."""

from multiprocessing import Pool, TimeoutError
from statistics import median, quantiles

import pyagrum as gum

from sphinx_docalc import identify, parse_graph
from tests.benchmarks.inputs import nested_napkins, sparse_graph
from tests.benchmarks.timing import duration, header, row, seconds

_PATIENCE = 0.5


def run(rng):
    header("Nodes", "Queries", "Ours, median", "99th percentile", "pyAgrum, median", "Ratio")
    identify(parse_graph("X -> Y"), "P(y | do(x))")
    peer = _Peer()
    for size in (8, 50):
        times = {True: [], False: []}
        for graph, x, y in _queries(rng, size, 300):
            answers = []
            ours = seconds(_answer, answers, graph, f"P({y} | do({x}))")
            times[answers[0].identifiable].append((ours, peer.seconds(graph.bare, x, y)))
        for identifiable, pairs in times.items():
            ours, theirs = zip(*pairs, strict=True)
            kind = f"{len(pairs)} {'derived' if identifiable else 'with a hedge'}"
            spread = duration(median(ours)), duration(quantiles(ours, n=100, method="inclusive")[-1])
            row(size, kind, *spread, duration(median(theirs)), f"{median(ours) / median(theirs):.1f}")
    peer.close()
    print(f"\npyAgrum was stopped in {peer.stopped} queries, which count as {_PATIENCE} s.\n")
    header("Nested napkins, nodes", "Time")
    for size in (8, 14, 20):
        row(size, duration(seconds(identify, parse_graph(nested_napkins(size)), "P(y | do(x))")))


def _queries(rng, size, count):
    """The treatment is an ancestor of the outcome, since other queries are trivial."""
    while count:
        graph = sparse_graph(rng, size)
        y = rng.choice(graph.nodes)
        if causes := [node for node in graph.ancestors([y]) if node != y]:
            count -= 1
            yield graph, rng.choice(causes), y


def _answer(answers, graph, query):
    answers.append(identify(graph, query))


class _Peer:
    """pyAgrum, in a process of its own, since some queries take it hours."""

    def __init__(self):
        self.stopped = 0
        self._start()

    def _start(self):
        self._pool = Pool(1)
        self._pool.apply(_impact, (parse_graph("X -> Y").bare, "X", "Y"))

    def close(self):
        self._pool.terminate()

    def seconds(self, *query):
        try:
            return self._pool.apply_async(_impact, query).get(_PATIENCE)
        except TimeoutError:
            self.stopped += 1
            self.close()
            self._start()
            return _PATIENCE


def _impact(graph, x, y):
    model = _model(graph)
    return seconds(lambda: gum.CausalImpact(model, on={y}, doing={x}))


def _model(graph):
    net = gum.BayesNet()
    for node in graph.nodes:
        net.add(gum.RangeVariable(node, node, 0, 1))
    for edge in graph.directed:
        net.addArc(*edge)
    return gum.CausalModel(net, [(f"U{at}", list(edge)) for at, edge in enumerate(graph.bidirected)], True)
