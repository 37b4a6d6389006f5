"""The normal form under a graph's truncated factorisation (Tian and Pearl, 2002).

Each joint becomes a sum over its other ancestors of district factors
Q[C] = P(c | do(parents of C)), and only those factors remain as atoms.
"""

from collections.abc import Mapping

from sphinx_docalc.graphs.projection import districts
from sphinx_docalc.kernel.forms import Form, Joint, Slot, single
from sphinx_docalc.kernel.normal_form import Normaliser


class Factoriser(Normaliser):
    def joint(self, outcomes: frozenset[Slot], actions: frozenset[Slot]) -> Form:
        graph = self.graph
        shown, fixed = (graph.mask(variable for variable, _ in part) for part in (outcomes, actions))
        ancestors = graph.masks.ancestors(shown, over=fixed) & ~fixed
        hidden = frozenset(map(self.fresh, graph.names(ancestors & ~shown)))
        return self.total(hidden, self._factors(ancestors, dict(outcomes | actions | hidden)))

    def marginal(self, joint: Joint, outcome: Slot) -> Form | None:
        graph = self.graph
        district, node = graph.mask(variable for variable, _ in joint.outcomes), graph.bits[outcome[0]]
        if graph.masks.children[node] & district:
            return None
        return self._factors(district & ~node, dict(joint.outcomes | joint.actions))

    def _factors(self, nodes: int, labels: Mapping[str, str]) -> Form:
        graph = self.graph

        def slots(mask: int) -> frozenset[Slot]:
            return frozenset((variable, labels[variable]) for variable in graph.names(mask))

        return self.multiply(
            single(Joint(slots(district), slots(graph.masks.parents[district] & ~district)))
            for district in districts(graph, nodes)
        )
