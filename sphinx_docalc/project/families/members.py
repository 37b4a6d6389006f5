"""The graphs of a family that have no nodes but its own.

They stand for all the others: a larger graph meets the same conditions as its latent projection, and
each of its models is a model of that projection.
"""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property, lru_cache
from itertools import combinations, count, islice, permutations, product

from msgspec.structs import replace

from sphinx_docalc.errors import WorkLimit
from sphinx_docalc.graphs.graph import Edge, Graph, Nodes, Separation
from sphinx_docalc.graphs.masks import Masks, Neighbours, indices
from sphinx_docalc.notation.claims.syntax import Condition, Family
from sphinx_docalc.project.claims.clauses import requirements
from sphinx_docalc.project.families.translation import Translation

# There are 200 mixed graphs on three nodes, 34,752 on four, and 30 million on five.
MAX_FAMILY_VARIABLES = 4
MAX_FAMILY_CONDITIONS = 24


class _Universe:
    """Every mixed graph on some nodes. A graph's code has a bit for each edge, the bidirected ones lowest."""

    def __init__(self, nodes: Nodes) -> None:
        self._nodes = nodes
        pairs = [*combinations(nodes, 2)]
        self.edges: list[Edge] = [*pairs, *permutations(nodes, 2)]
        self._pairs = len(pairs)
        self.confoundings = range(1 << len(pairs))
        self._spouses: list[Neighbours] = [self.graph(code).masks.spouses for code in self.confoundings]
        codes = set[int]()
        for order in permutations(nodes):
            bits = [1 << self.edges.index(edge, len(pairs)) for edge in combinations(order, 2)]
            codes.update(map(sum, product(*((0, bit) for bit in bits))))
        self.dags = {code: self.graph(code) for code in sorted(codes)}

    def graph(self, code: int) -> Graph:
        directed = tuple(self.edges[index] for index in indices(code) if index >= self._pairs)
        bidirected = tuple(self.edges[index] for index in indices(code) if index < self._pairs)
        return Graph(self._nodes, directed, bidirected)

    def meeting(self, dag: int, confoundings: Sequence[int], condition: Condition) -> Sequence[int]:
        """Those sets of bidirected edges with which the DAG meets the condition."""
        kept = confoundings
        for each in requirements(self.dags[dag], condition):
            if not isinstance(clause := each.clause, Separation):
                kept = kept if each.is_met else ()
            elif kept:
                kept = self._separating(each.graph, clause, kept, each.wanted)
        return sorted({*confoundings}.difference(kept)) if condition.denied else kept

    def _separating(
        self, dag: Graph, separation: Separation, among: Sequence[int], wanted: bool
    ) -> list[int]:
        left, right, given = map(dag.mask, (separation.left, separation.right, separation.given))
        over, under = dag.cut_masks(separation.cut)
        parents, children = dag.masks.parents, dag.masks.children
        return [
            code
            for code in among
            if Masks(parents, children, self._spouses[code]).separated(left, right, given, over, under)
            == wanted
        ]


_universe = lru_cache(maxsize=16)(_Universe)


class Members:
    """The family's graphs for one choice of the sizes of its sets. They go by their codes."""

    def __init__(self, family: Family, translation: Translation) -> None:
        self.translation = translation
        self._universe = _universe(translation.nodes(family.variables))
        self._by_dag: dict[int, Sequence[int]] = dict.fromkeys(
            self._universe.dags, self._universe.confoundings
        )
        for condition in family.conditions:
            self._by_dag = self._meeting(condition)
        self.graph = cache(self._universe.graph)

    def _meeting(self, condition: Condition) -> dict[int, Sequence[int]]:
        condition = self.translation.statement(condition)
        kept = ((dag, self._universe.meeting(dag, codes, condition)) for dag, codes in self._by_dag.items())
        return {dag: codes for dag, codes in kept if codes}

    @cached_property
    def codes(self) -> list[int]:
        """Those with the fewest edges come first."""
        return _smallest_first(self._by_dag)

    def breaking(self, claim: Condition) -> list[int]:
        return _smallest_first(self._meeting(replace(claim, denied=not claim.denied)))

    @cached_property
    def maximal(self) -> list[int]:
        """Every member is a subgraph of one of these, even where a condition needs an edge."""
        members, found = set(self.codes), list[int]()
        bits = [1 << index for index in range(len(self._universe.edges))]
        for code in reversed(self.codes):
            can_grow = any(code | bit in members for bit in bits if not code & bit)
            if not can_grow and not is_covered(code, found):
                found.append(code)
        return found


def is_covered(code: int, by: Sequence[int]) -> bool:
    """Whether the graph is a subgraph of one of the others."""
    return any(code | other == other for other in by)


def _smallest_first(by_dag: dict[int, Sequence[int]]) -> list[int]:
    """Among graphs of one size, those with fewer hidden causes are easier to follow."""
    pairs = [(code.bit_count(), dag | code) for dag, codes in by_dag.items() for code in codes]
    return sorted((code for _, code in sorted(pairs)), key=int.bit_count)


@lru_cache(maxsize=32)
def members_of(family: Family) -> tuple[Members, ...]:
    """One entry for each choice of sizes that has a member. Those with fewer nodes come first."""
    if len(family.variables) > MAX_FAMILY_VARIABLES:
        raise WorkLimit(
            f"a family may have at most {MAX_FAMILY_VARIABLES} variables, "
            f"and this one has {len(family.variables)}"
        )
    if len(family.conditions) > MAX_FAMILY_CONDITIONS:
        raise WorkLimit(f"a family may have at most {MAX_FAMILY_CONDITIONS} conditions")
    return tuple(each for sizes in _sizes(family) if (each := Members(family, sizes)).codes)


def _sizes(family: Family) -> Iterator[Translation]:
    """An empty set needs no turn of its own: it behaves as one node that has no edges."""
    spare = MAX_FAMILY_VARIABLES - len(family.variables)
    for extras in sorted(product(range(spare + 1), repeat=len(family.sets)), key=sum):
        if sum(extras) <= spare:
            sizes = zip(family.sets, extras, strict=True)
            yield Translation({name: _numbered(family, name, 1 + extra) for name, extra in sizes if extra})


def _numbered(family: Family, name: str, size: int) -> Nodes:
    numbered = (f"{name}{number}" for number in count(1))
    return tuple(islice((each for each in numbered if not _clashes(each, name, family)), size))


def _clashes(member: str, name: str, family: Family) -> bool:
    """Z1 may itself be a variable, and its members would then be Z11 and Z12."""
    return any(member.startswith(other) for other in family.variables if len(other) > len(name))
