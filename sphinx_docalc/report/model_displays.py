"""Showing a model: its equations, its graph and its observed distribution."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from msgspec.structs import replace

from sphinx_docalc.errors import WorkLimit
from sphinx_docalc.figures.scene import Scene
from sphinx_docalc.graphs.graph import Nodes
from sphinx_docalc.kernel.formula import Probability, Symbol
from sphinx_docalc.models.distributions import cell_count, observed_distribution
from sphinx_docalc.models.model import Model
from sphinx_docalc.notation.printing.models import definition_latex, definition_source, model_source
from sphinx_docalc.report.document import Explanation, Figure, Math, Phrase, Source, Table
from sphinx_docalc.report.model_numbers import exact, state
from sphinx_docalc.report.phrases import counted, math, names, phrase, say

MAX_TABLE_ROWS = 16
_MAX_DRAWN = 30
_EQUATIONS_SHOWN = 10


def describe_model(model: Model) -> Explanation:
    hidden = [name for name in model.by_name if name in model.latent]
    return (
        _equations(model, model.by_name),
        *([say("Unobserved: ", names(hidden), ".")] if hidden else []),
        *figure(model),
        *distribution_table([model]),
    )


def _equations(model: Model, chosen: Iterable[str], caption: Phrase = ()) -> Table:
    lines = (Math(definition_source(model.by_name[name]), definition_latex(model, name)) for name in chosen)
    return Table((), tuple(((line,),) for line in lines), caption)


def chosen_equations(model: Model, chosen: Nodes, caption: Phrase = ()) -> Table:
    """With the middle left out, if there are too many to read."""
    if len(chosen) <= _EQUATIONS_SHOWN + 2:
        return _equations(model, chosen, caption)
    half = _EQUATIONS_SHOWN // 2
    start, end = _equations(model, chosen[:half], caption), _equations(model, chosen[-half:])
    gap = phrase(f"... {counted(len(chosen) - 2 * half, 'more equation')} ...")
    return replace(start, rows=(*start.rows, (gap,), *end.rows))


def figure(model: Model) -> Explanation:
    if len(model.definitions) > _MAX_DRAWN:
        return ()
    return (Figure(Scene(model.graph), caption=("The graph that the equations imply.",)),)


def pasteable(model: Model, name: str) -> Source:
    return Source(f"```{{do:model}} {name}\n{model_source(model)}\n```", "As a block to paste into notes:")


def distribution_table(models: Sequence[Model], titles: Sequence[Phrase] = ()) -> Explanation:
    """A column of probabilities for each model, if that is short. The models observe the same variables."""
    observed = models[0].observed
    if not observed or any(cell_count(model) > MAX_TABLE_ROWS for model in models):
        return ()
    with suppress(WorkLimit):
        columns = [observed_distribution(model, observed) for model in models]
        joint = phrase(math(Probability(tuple(map(Symbol, observed)))))
        header = (*(phrase(math(name)) for name in observed), *(titles or [joint]))
        rows = (
            (*((state(value),) for value in row), *((exact(column[row]),) for column in columns))
            for row in dict.fromkeys(row for column in columns for row in column)
        )
        return (Table(header, tuple(rows), ("The observed distribution.",)),)
    return ()
