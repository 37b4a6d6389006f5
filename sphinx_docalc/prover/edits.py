"""One move of the search for a proof."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from sphinx_docalc.kernel.formula import Addition, Formula, Sum, free_symbols
from sphinx_docalc.kernel.moves import Rewrite
from sphinx_docalc.prover.monomials import Monomial, added, flatten


class Edit(Struct, frozen=True):
    """Algebra gives `prepared`, the rewrites give `rewritten`, and algebra again gives `result`."""

    prepared: Formula
    rewrites: tuple[Rewrite, ...]
    rewritten: Formula
    result: Formula

    def within(self, context: Callable[[Formula], Formula]) -> Edit:
        return Edit(context(self.prepared), self.rewrites, context(self.rewritten), context(self.result))


Editor = Callable[[Monomial], Iterable[Edit]]


def edits_anywhere(monomials: Sequence[Monomial], editor: Editor) -> Iterator[Edit]:
    """The editor's moves on each monomial, also on those inside divisors."""

    def as_term(index: int, new: Formula) -> Formula:
        return added([new if at == index else each.formula for at, each in enumerate(monomials)])

    def as_divisor(index: int, position: int, new: Formula) -> Formula:
        lower = monomials[index].lower
        changed = replace(monomials[index], lower=(*lower[:position], new, *lower[position + 1 :]))
        return as_term(index, changed.formula)

    for index, monomial in enumerate(monomials):
        for edit in editor(monomial):
            yield edit.within(partial(as_term, index))
        for position, divisor in enumerate(monomial.lower):
            if isinstance(divisor, Sum | Addition):
                for edit in edits_anywhere(flatten(divisor, free_symbols(divisor)), editor):
                    yield edit.within(partial(as_divisor, index, position))
