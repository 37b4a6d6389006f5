"""One step, from its text to its message, through the Python API."""

from collections import defaultdict
from statistics import median, quantiles

from sphinx_docalc import check
from sphinx_docalc.notation.printing.printer import plain
from tests.benchmarks.inputs import sparse_graph
from tests.benchmarks.timing import duration, header, row, seconds
from tests.random_steps import random_moves, random_term


def random_step(rng, graph, moves, *, slip=False):
    """A line from the middle of a derivation, and the rules that it uses."""
    while True:
        left, _ = random_moves(rng, graph, random_term(rng, graph), rng.randint(1, 2))
        right, rules = random_moves(rng, graph, left, moves, slip=slip)
        if left != right:
            return plain(left, graph), plain(right, graph), rules


def run(rng):
    check("X -> Y; X <-> Y", "P(y | do(x)) = P(y | x)")
    times = defaultdict(list)
    for _ in range(400):
        graph = sparse_graph(rng, rng.randint(4, 6))
        for kind, moves, slip in (
            ("one move", 1, False),
            ("2 to 4 moves", rng.randint(2, 4), False),
            ("", 1, True),
        ):
            left, right, rules = random_step(rng, graph, moves, slip=slip)
            cited = f"by rules {', '.join(map(str, rules))}" if rules else "by algebra"
            for reason in ("", cited):
                reports = []
                time = seconds(_check, reports, graph, f"{left} = {right} {reason}")
                if reports[0].ok != slip:
                    times[f"{kind or 'false'}, {'cited' if reason else 'no reason'}"].append(time)
    header("Step", "Median", "99th percentile")
    for kind, each in times.items():
        row(kind, duration(median(each)), duration(quantiles(each, n=100)[-1]))


def _check(reports, graph, text):
    reports.append(check(graph, text))
