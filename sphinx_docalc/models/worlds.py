"""The probability of events in one world or across several, by the twin network (Balke and Pearl, 1994)."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import reduce
from math import prod

from sphinx_docalc.errors import Budget, InvalidInput
from sphinx_docalc.graphs.graph import Nodes
from sphinx_docalc.models.elimination import Factor, eliminate, multiply, restrict
from sphinx_docalc.models.expressions import State
from sphinx_docalc.models.tables import Row, Table, Tables

World = tuple[tuple[str, State], ...]
"""The actions that make a world. The actual one has none."""
Fact = tuple[str, World, State]
"""A variable has a value in a world."""

# A joint table pays for itself at once if it is tiny, and a larger one once it is asked for again.
_TINY_JOINT = 32
_LARGEST_JOINT = 16_384
_ASKED_OFTEN = 4


def ancestry(tables: Tables, names: Iterable[str], stops: Iterable[str] = ()) -> set[str]:
    """The variables and their ancestors, with none sought beyond `stops`."""
    found, stopped = set(names), set(stops)
    waiting = [*found]
    while waiting:
        if (name := waiting.pop()) not in stopped:
            new = set(tables[name].parents) - found
            found |= new
            waiting += new
    return found


class Worlds:
    """Answers questions about one model's tables, and remembers the answers."""

    def __init__(self, tables: Tables, budget: Budget) -> None:
        self.tables, self._budget = tables, budget
        self._ranks = {name: rank for rank, name in enumerate(tables)}
        self._joints: dict[tuple[Nodes, World], tuple[Mapping[Row, int], int]] = {}
        self._asked: Counter[tuple[Nodes, World]] = Counter()

    def joint(self, names: Nodes, world: World = ()) -> tuple[Mapping[Row, int], int]:
        """Whole-number weights for the values of `names`, and their total."""
        if (names, world) not in self._joints:
            actions = dict(world)
            drawn = [name for name in self._ancestry(names, world) if name not in actions]
            factors = [
                restrict(Factor((*table.parents, name), table.weights), actions, self._budget)
                for name, table in ((name, self.tables[name]) for name in drawn)
            ]
            total = prod(self.tables[name].total for name in drawn)
            self._joints[names, world] = eliminate(factors, names, self._budget), total
        return self._joints[names, world]

    def chance(self, facts: Sequence[Fact]) -> Fraction:
        if not facts:
            return Fraction(1)
        names, worlds, row = zip(*sorted(facts, key=lambda fact: fact[0]), strict=True)
        if len(set(worlds)) == 1 and self._deserves_joint(names, worlds[0]):
            weights, total = self.joint(names, worlds[0])
            return Fraction(weights.get(row, 0), total)
        return self._in_twin_network(facts)

    def _deserves_joint(self, names: Nodes, world: World) -> bool:
        if (names, world) in self._joints:
            return True
        if len({*names, *dict(world)}) < len(names) + len(world):
            return False
        self._asked[names, world] += 1
        cells = prod(len(self.tables[name].states) for name in names)
        return cells <= (_LARGEST_JOINT if self._asked[names, world] >= _ASKED_OFTEN else _TINY_JOINT)

    def _ancestry(self, names: Iterable[str], world: World) -> list[str]:
        found = sorted(ancestry(self.tables, names, dict(world)), key=self._ranks.__getitem__)
        self._budget.spend(5 * len(found))
        return found

    def _in_twin_network(self, facts: Sequence[Fact]) -> Fraction:
        """A variable gets one copy for each way in which actions reach it. Copies are numbered."""
        numbers: dict[Hashable, int] = {}
        fixed: dict[Hashable, State] = {}
        scopes: dict[str, dict[tuple[int, ...], None]] = {}
        for world in dict.fromkeys(world for _, world, _ in facts):
            actions, here = dict(world), [(name, state) for name, where, state in facts if where == world]
            copies: dict[str, int] = {}
            for name in self._ancestry((name for name, _ in here), world):
                if name in actions:
                    copies[name] = numbers.setdefault((name, actions[name]), len(numbers))
                    fixed[copies[name]] = actions[name]
                else:
                    parents = tuple(copies[parent] for parent in self.tables[name].parents)
                    copies[name] = numbers.setdefault((name, parents), len(numbers))
                    scopes.setdefault(name, {})[*parents, copies[name]] = None
            if any(fixed.setdefault(copies[name], state) != state for name, state in here):
                return Fraction(0)

        factors: list[Factor] = []
        # For a `~` line with several copies: its place in `factors`, and the rows that are beyond doubt.
        certain: dict[str, tuple[int, Factor]] = {}
        for name, own in scopes.items():
            table = self.tables[name]
            each = [restrict(Factor(scope, table.weights), fixed, self._budget) for scope in own]
            if len(each) > 1 and table.total > 1:
                joined = reduce(lambda one, other: multiply(one, other, self._budget), each)
                self._budget.spend(10 * len(each) * len(joined.weights))
                possible, sure = _sharing_noise(table, [*own], joined, fixed)
                certain[name], each = (len(factors), sure), [possible]
            factors += each
        weight = eliminate(factors, (), self._budget).get((), 0)
        for name, (at, sure) in certain.items():
            if eliminate([*factors[:at], sure, *factors[at + 1 :]], (), self._budget).get((), 0) != weight:
                raise InvalidInput(
                    f"this depends on how the noise of {name} is shared between worlds, which its ~ line "
                    f"doesn't say; give the noise a name and define {name} with :=, as in "
                    f"N ~ Uniform(0, 1); {name} := N < p"
                )
        return Fraction(weight, prod(self.tables[name].total ** len(own) for name, own in scopes.items()))


def _sharing_noise(
    table: Table, scopes: list[tuple[int, ...]], joined: Factor, fixed: Mapping[Hashable, State]
) -> tuple[Factor, Factor]:
    """Copies whose parents agree have one value. Where they don't, the table leaves the joint open.

    The first factor treats such copies as independent, which gives weight to every row that any
    sharing could. The second leaves those rows out. If both give one answer, so does every sharing.
    """
    possible, certain = {}, {}
    for row in joined.weights:
        known = {**fixed, **dict(zip(joined.scope, row, strict=True))}
        draws = {tuple(known[copy] for copy in scope) for scope in scopes}
        if len({draw[:-1] for draw in draws}) == len(draws):
            weights = [table.weights[draw] for draw in draws]
            possible[row] = prod(weights) * table.total ** (len(scopes) - len(draws))
            if sum(weight < table.total for weight in weights) < 2:
                certain[row] = possible[row]
    return Factor(joined.scope, possible), Factor(joined.scope, certain)
