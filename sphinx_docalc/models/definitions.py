"""One line of a model: how a variable gets its value."""

from dataclasses import dataclass, field

from msgspec import Struct

from sphinx_docalc.errors import Place
from sphinx_docalc.graphs.graph import Nodes
from sphinx_docalc.models.expressions import Expression, Name, State, pieces


class Assignment(Struct, frozen=True):
    value: Expression


class Bernoulli(Struct, frozen=True):
    chance: Expression


class Categorical(Struct, frozen=True):
    chances: tuple[tuple[State, Expression], ...]


class Uniform(Struct, frozen=True):
    """Continuous. Other equations may only compare it with a threshold."""

    low: Expression
    high: Expression


Mechanism = Assignment | Bernoulli | Categorical | Uniform


@dataclass(frozen=True)
class Definition:
    variable: str
    mechanism: Mechanism
    place: Place | None = field(default=None, compare=False, repr=False)

    @property
    def expressions(self) -> tuple[Expression, ...]:
        match self.mechanism:
            case Assignment(only) | Bernoulli(only):
                return (only,)
            case Categorical(chances):
                return tuple(chance for _, chance in chances)
            case Uniform(low, high):
                return (low, high)

    @property
    def parents(self) -> Nodes:
        named = (each.variable for each in pieces(*self.expressions) if isinstance(each, Name))
        return tuple(dict.fromkeys(named))
