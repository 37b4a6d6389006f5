"""Checking a whole project: each block after those it rests on, and only if something changed."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from typing import TYPE_CHECKING

from msgspec import Struct, field
from msgspec.structs import replace

from sphinx_docalc.errors import InvalidInput
from sphinx_docalc.notation.text.macros import Macros
from sphinx_docalc.project.declarations import NEED_A_SETTING, Block, Declaration, Key, Kind
from sphinx_docalc.project.digests import digest_of
from sphinx_docalc.project.names import RESULTS, SETTINGS, Names
from sphinx_docalc.project.outcomes import Outcome
from sphinx_docalc.project.references import Found, Reference

if TYPE_CHECKING:
    from sphinx_docalc.project.blocks import Reading

Progress = Callable[[int, int], None]


class _Skimmed(Struct, frozen=True):
    """What a block refers to, remembered so that an unchanged block needn't be read again."""

    references: tuple[Reference, ...]
    # A reason of one word cites a lemma just if the project has one of that name.
    lemma_names: Mapping[str, bool]


class Checker:
    """It remembers blocks by their content, so moving one costs nothing."""

    def __init__(self) -> None:
        self._skimmed: dict[str, _Skimmed] = {}
        self._outcomes: dict[str, Outcome] = {}

    def check(
        self, declarations: Sequence[Declaration], macros: Macros, progress: Progress | None = None
    ) -> dict[Key, Outcome]:
        declarations = sorted(declarations, key=lambda each: each.key)
        project = _Project(Names(declarations), macros, digest_of(macros), {})
        jobs = list(_jobs(project, declarations))
        skimmed, outcomes = {}, dict[str, Outcome]()
        # Reading a formula takes its graph, so all settings come first.
        for settings in (True, False):
            batch = {job.key: job for job in jobs if (job.block.kind in SETTINGS) == settings}
            for job in batch.values():
                skimmed[job.text_digest] = job.skim(self._skimmed.get(job.text_digest))
            for job in _in_order(batch):
                digest = job.digest()
                outcomes[digest] = outcomes.get(digest) or self._outcomes.get(digest) or job.check()
                project.done[job.key] = job.finished(outcomes[digest], digest)
                if progress:
                    progress(len(project.done), len(jobs))
        self._skimmed, self._outcomes = skimmed, outcomes
        return {job.key: project.done[job.key].outcome for job in jobs}


class _Project(Struct, frozen=True):
    names: Names
    macros: Macros
    macros_digest: str
    done: dict[Key, Found]

    def find(self, page: str, reference: Reference) -> Key | str:
        """The block that is meant, or why there is none."""
        try:
            return self.names.find(page, *reference)
        except InvalidInput as error:
            return error.message


class _Job(Struct, dict=True):
    """Where a block's setting or a reference can't be found, the reason stands in for its key."""

    project: _Project
    key: Key
    block: Block
    setting: Key | str | None
    # The block that a use or a ref names.
    pointer: Key | None
    targets: dict[Reference, Key | str] = field(default_factory=dict)
    _lemma_names: dict[str, bool] = field(default_factory=dict)

    def _found(self, target: Key | str) -> Found | str:
        return target if isinstance(target, str) else self.project.done[target]

    def _target_digest(self, target: Key | str | None) -> str | None:
        return self.project.done[target].digest if isinstance(target, Key) else target

    def _is_lemma(self, name: str) -> bool:
        return self._lemma_names.setdefault(name, self.project.names.has(name, RESULTS))

    @cached_property
    def text_digest(self) -> str:
        return digest_of(self.block, self._target_digest(self.setting), self.project.macros_digest)

    @cached_property
    def _reading(self) -> Reading:
        # A build in which no block has changed needs neither the readers nor the prover.
        from sphinx_docalc.project.blocks import read_block

        setting = None if self.setting is None else self._found(self.setting)
        return read_block(self.block, setting, self.project.macros, self._is_lemma)

    def skim(self, known: _Skimmed | None) -> _Skimmed:
        if not known or any(self._is_lemma(name) != was for name, was in known.lemma_names.items()):
            known = _Skimmed(self._reading.references, self._lemma_names)
        self.targets = {each: self.project.find(self.key.page, each) for each in known.references}
        return known

    def digest(self) -> str:
        """It covers all that the verdicts rest on."""
        targets = [(each.name, self._target_digest(target)) for each, target in self.targets.items()]
        return digest_of(self.text_digest, targets)

    def check(self) -> Outcome:
        return self._reading.check({each: self._found(target) for each, target in self.targets.items()})

    def finished(self, outcome: Outcome, digest: str) -> Found:
        """Add where the other blocks are, which a page links to but no verdict depends on."""
        setting = self.setting if isinstance(self.setting, Key) else None
        cites = {each.name: target for each, target in self.targets.items() if isinstance(target, Key)}
        fingerprint = digest_of(digest, setting, cites, self.pointer)
        content = self.pointer or outcome.content
        placed = replace(outcome, content=content, setting_key=setting, cites=cites, fingerprint=fingerprint)
        return Found(self.block, placed, digest)


def _jobs(project: _Project, declarations: Sequence[Declaration]) -> Iterator[_Job]:
    """Each block, with the setting that it uses."""
    current: dict[str, Key | str] = {}
    for declaration in declarations:
        key, block = declaration.key, declaration.block
        if key in project.names.repeated:
            block = replace(
                block, problem=block.problem or f"this page already has something named {block.name}"
            )
        setting: Key | str | None = None
        pointer: Key | None = None
        if block.kind in (Kind.GRAPH, Kind.FAMILY):
            current[key.page] = key
        elif block.kind in (Kind.USE, Kind.REF):
            kinds = SETTINGS if block.kind is Kind.USE else SETTINGS + RESULTS
            target = project.find(key.page, Reference(block.name or "", kinds))
            if block.kind is Kind.USE:
                current[key.page] = block.problem or target
            if isinstance(target, str):
                block = replace(block, problem=block.problem or target)
            elif not block.problem:
                pointer = target
        elif block.kind in NEED_A_SETTING:
            setting = _chosen(project, key.page, block) or current.get(key.page)
        yield _Job(project, key, block, setting, pointer)


def _chosen(project: _Project, page: str, block: Block) -> Key | str | None:
    if block.graph and block.model:
        return "give :graph: or :model:, not both"
    if block.model:
        return project.find(page, Reference(block.model, (Kind.MODEL,)))
    return project.find(page, Reference(block.graph, (Kind.GRAPH, Kind.FAMILY))) if block.graph else None


def _in_order(jobs: Mapping[Key, _Job]) -> list[_Job]:
    """Each job after those it refers to. A reference that closes a circle becomes an error."""
    needs = {
        key: [t for t in job.targets.values() if isinstance(t, Key) and t in jobs]
        for key, job in jobs.items()
    }
    try:
        return [jobs[key] for key in TopologicalSorter(needs).static_order()]
    except CycleError:
        import networkx as nx

    links: nx.DiGraph[Key] = nx.DiGraph()
    links.add_edges_from((key, target) for key, targets in needs.items() for target in targets)
    for circle in nx.strongly_connected_components(links):
        listed = ", ".join(sorted(str(jobs[key].block.name) for key in circle)[:8])
        message = (
            f"{listed} rest on each other in a circle" if len(circle) > 1 else f"{listed} rests on itself"
        )
        for targets in (jobs[key].targets for key in circle):
            targets.update({each: message for each, target in targets.items() if target in circle})
    return _in_order(jobs)
