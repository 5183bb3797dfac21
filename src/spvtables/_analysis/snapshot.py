"""A whole module as tuples of words, sorted for questions that concern all of it."""

from __future__ import annotations

from collections import defaultdict
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from spvtables._analysis.ids.annotations import GROUP_OPCODES, Annotations
from spvtables._analysis.ids.definitions import Definitions
from spvtables._analysis.ids.uses import Uses
from spvtables._analysis.types.table import Types
from spvtables._binary.container.analysis import Analysis
from spvtables._binary.container.index import ANNOTATIONS, targets_of
from spvtables._binary.operands.anatomy import (
    LONGEST_REMEMBERED,
    Anatomy,
    Words,
    anatomy_of,
    sort_by_anatomy,
)
from spvtables._binary.operands.context import ANCHORS, Context, anchor_of, find_context, lead_of
from spvtables._binary.operands.layouts import is_worth_remembering
from spvtables._binary.words import framing
from spvtables._binary.words.cutting import cut

if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Iterable, Iterator

    from spvtables._binary.module import Module

Derived = TypeVar("Derived")

# `lead_of` without a call, for the first words that have been seen.
_LEADS: dict[int, int] = {}


class Snapshot(Analysis):
    """A module as it is now. Any edit drops it, so a loop of edits should ask `Lookups`.

    An instruction is known by its index into `words`. `position` gives the index that defines an
    id. `definitions`, `types` and `annotations` are as in `Lookups`.
    """

    def __init__(self, module: Module) -> None:
        self.header = module.header
        self.padding = module._padding
        self.words: list[Words] = []
        self._by_head: dict[int, list[int]] = defaultdict(list)
        self._heads_of: dict[int, list[int]] = {}
        self.position: dict[int, int] = {}
        self.redefinitions: list[int] = []
        binary = framing.as_words(module._bytes())[0]
        self._sort(cut(binary[framing.HEADER_WORDS : len(binary) - self.padding]))
        self.definitions = Definitions(self.words, self.position)
        self.types = Types(self.definitions)
        self.annotations: Annotations[int] = Annotations(self._about)
        self._contexts: dict[tuple[int, int], Context] = {}
        self._long_anatomies: dict[int, tuple[Words, Anatomy]] = {}
        self._derived: dict[object, object] = {}

    def derived(self, make: Callable[[Snapshot], Derived]) -> Derived:
        """`make(self)`, worked out once. Analyses that rest on a snapshot are kept this way."""
        if make not in self._derived:
            self._derived[make] = make(self)
        return self._derived[make]  # type: ignore[return-value]

    @property
    def opcodes(self) -> Iterable[int]:
        """The opcodes that occur."""
        return self._heads_of.keys()

    def indices(self, *opcodes: int) -> list[int]:
        """Where the instructions with these opcodes stand, in order."""
        found: list[int] = []
        if self._heads_of.keys().isdisjoint(opcodes):
            return found
        for opcode in opcodes if len(opcodes) == 1 else self._heads_of.keys() & opcodes:
            for head in self._heads_of[opcode]:
                found += self._by_head[head]
        found.sort()
        return found

    def find(self, *opcodes: int) -> list[Words]:
        """The instructions with these opcodes, in order."""
        if self._heads_of.keys().isdisjoint(opcodes):
            return []
        return list(map(self.words.__getitem__, self.indices(*opcodes)))

    def anatomy(self, words: Words) -> Anatomy:
        """Which of an instruction's words are ids and enumerants."""
        if len(words) > LONGEST_REMEMBERED and id(words) in self._long_anatomies:
            return self._long_anatomies[id(words)][1]
        found = anatomy_of(words, self.context(words) if words[0] & 0xFFFF in ANCHORS else None)
        if len(words) > LONGEST_REMEMBERED:
            self._long_anatomies[id(words)] = words, found
        return found

    def context(self, words: Words) -> Context:
        """A constant's number type, a selector's, or the name of an extended instruction's set."""
        anchor = anchor_of(words)
        if anchor is None:
            return None
        key = (words[0] & 0xFFFF, anchor)
        if key not in self._contexts:
            self._contexts[key] = find_context(*key, self.definitions.__getitem__)
        return self._contexts[key]

    @cached_property
    def alike(self) -> dict[Anatomy, list[int]]:
        """The indices of all instructions, by anatomy. Each list is in order."""
        found, rest = sort_by_anatomy(self._by_head, self.words, self.context)
        for index in rest:
            found.setdefault(self.anatomy(self.words[index]), []).append(index)
        return found

    @cached_property
    def uses(self) -> Uses:
        return Uses(self.words, self.alike, self.position)

    @property
    def references(self) -> tuple[list[int], list[int]]:
        """Every use of an id, in no order: the ids, and beside them the indices of their users."""
        return self.uses.every

    def uses_of(self, ids: Collection[int]) -> Iterator[tuple[int, int]]:
        """(id, index of a user) for each use of one of the defined `ids`. It reads all uses."""
        return self.uses.of_any(ids)

    def users(self, id: int) -> list[int]:
        """The indices of the instructions that use `id`, in order and once each."""
        return sorted(set(self.uses.by_id.get(id, ())))

    def index_of(self, words: Words) -> int:
        """The index of one of the very tuples in `words`."""
        return self._indices[id(words)]

    @cached_property
    def _indices(self) -> dict[int, int]:
        return dict(zip(map(id, self.words), range(len(self.words)), strict=True))

    @cached_property
    def _statements(self) -> dict[int, list[tuple[Words, int]]]:
        found: dict[int, list[tuple[Words, int]]] = defaultdict(list)
        for index in self.indices(*ANNOTATIONS):
            words = self.words[index]
            if words[0] & 0xFFFF in GROUP_OPCODES:
                for target in set(targets_of(words)):
                    found[target].append((words, index))
            elif len(words) > 1:
                found[words[1]].append((words, index))
        return found

    def _about(self, id: int) -> Iterable[tuple[Words, int]]:
        return self._statements.get(id, ())

    def _sort(self, rows: Iterable[Words]) -> None:
        """Notes each instruction's first word and result while it is still in the cache."""
        words, position, by_head = self.words, self.position, self._by_head
        for index, row in enumerate(rows):
            words.append(row)
            by_head[head := row[0]].append(index)
            try:
                lead = _LEADS[head]
            except KeyError:
                lead = _remember_lead(head)
            if lead and position.setdefault(row[lead], index) != index:
                self.redefinitions.append(index)
        for head in by_head:
            self._heads_of.setdefault(head & 0xFFFF, []).append(head)


def _remember_lead(head: int) -> int:
    lead = lead_of(head)
    if is_worth_remembering(head):
        _LEADS[head] = lead
    return lead
