"""A whole module as tuples of words, sorted for questions that concern all of it."""

from __future__ import annotations

from functools import cached_property
from itertools import chain, compress
from operator import itemgetter
from typing import TYPE_CHECKING, TypeVar

from spvtables._analysis.annotations import Annotations
from spvtables._analysis.definitions import Definitions
from spvtables._analysis.types import Types
from spvtables._binary import framing
from spvtables._binary.analysis import Analysis
from spvtables._binary.anatomy import Anatomy, Words, anatomy_of, sole_anatomy
from spvtables._binary.context import ANCHORS, Context, anchor_of, find_context, lead_of
from spvtables._binary.index import ANNOTATIONS, targets_of

if TYPE_CHECKING:
    from collections.abc import Callable, Container, Iterable, Iterator

    from spvtables._binary.module import Module

Derived = TypeVar("Derived")


class Snapshot(Analysis):
    """A module as it is now. Any edit drops it, so a loop of edits should ask `Lookups`.

    An instruction is known by its index into `words`. `position` gives the index that defines an
    id. `definitions`, `types` and `annotations` are as in `Lookups`.
    """

    def __init__(self, module: Module) -> None:
        self.header = module.header
        self.words: list[Words] = []
        self._by_head: dict[int, list[int]] = {}
        self._split(framing.as_words(module._bytes())[0].tolist(), len(module))
        self._heads_of: dict[int, list[int]] = {}
        for head in self._by_head:
            self._heads_of.setdefault(head & 0xFFFF, []).append(head)
        self.position, self.redefinitions = self._find_results()
        self.definitions = Definitions(
            zip(self.position, map(self.words.__getitem__, self.position.values()), strict=True)
        )
        self.types = Types(self.definitions)
        self.annotations: Annotations[int] = Annotations(self._about)
        self._contexts: dict[tuple[int, int], Context] = {}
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
        heads = [head for opcode in opcodes for head in self._heads_of.get(opcode, ())]
        return sorted(chain.from_iterable(map(self._by_head.__getitem__, heads)))

    def find(self, *opcodes: int) -> list[Words]:
        """The instructions with these opcodes, in order."""
        return list(map(self.words.__getitem__, self.indices(*opcodes)))

    def anatomy(self, words: Words) -> Anatomy:
        """Which of an instruction's words are ids and enumerants."""
        return anatomy_of(words, self.context(words) if words[0] & 0xFFFF in ANCHORS else None)

    def context(self, words: Words) -> Context:
        """A constant's number type, a selector's, or the name of an extended instruction's set."""
        anchor = anchor_of(words)
        if anchor is None:
            return None
        key = (words[0] & 0xFFFF, anchor)
        if key not in self._contexts:
            self._contexts[key] = find_context(*key, self.definitions.get)
        return self._contexts[key]

    @cached_property
    def alike(self) -> dict[Anatomy, list[int]]:
        """The indices of all instructions, by anatomy. Each list is in order."""
        found: dict[Anatomy, list[int]] = {}
        for head, indices in self._by_head.items():
            if anatomy := sole_anatomy(head):
                found[anatomy] = indices
                continue
            read = self.anatomy if head & 0xFFFF in ANCHORS else anatomy_of
            for index in indices:
                anatomy = read(self.words[index])
                if anatomy in found:
                    found[anatomy].append(index)
                else:
                    found[anatomy] = [index]
        return found

    @cached_property
    def references(self) -> tuple[list[int], list[int]]:
        """Every use of an id, in no order: the ids, and beside them the indices of their users.

        Two flat lists let a question about all uses run inside `map` and `compress`.
        """
        used: list[int] = []
        users: list[int] = []
        for anatomy, indices in self.alike.items():
            if len(indices) == 1:
                used += map(self.words[indices[0]].__getitem__, anatomy.ids)
                users += indices * len(anatomy.ids)
            elif anatomy.ids:
                rows = list(map(self.words.__getitem__, indices))
                for place in anatomy.ids:
                    used += map(itemgetter(place), rows)
                    users += indices
        return used, users

    def uses_of(self, ids: Container[int]) -> Iterator[tuple[int, int]]:
        """(id, index of a user) for each use of any of `ids`, in no order. It reads all uses."""
        used, users = self.references
        chosen = list(map(ids.__contains__, used))
        return zip(compress(used, chosen), compress(users, chosen), strict=True)

    def users(self, id: int) -> list[int]:
        """The indices of the instructions that use `id`, in order and once each."""
        return sorted(set(self._users.get(id, ())))

    @cached_property
    def _users(self) -> dict[int, list[int]]:
        found: dict[int, list[int]] = {}
        for id, user in zip(*self.references, strict=True):
            if id in found:
                found[id].append(user)
            else:
                found[id] = [user]
        return found

    def index_of(self, words: Words) -> int:
        """The index of one of the very tuples in `words`."""
        return self._indices[id(words)]

    @cached_property
    def _indices(self) -> dict[int, int]:
        return dict(zip(map(id, self.words), range(len(self.words)), strict=True))

    @cached_property
    def _statements(self) -> dict[int, list[tuple[Words, int]]]:
        found: dict[int, list[tuple[Words, int]]] = {}
        for index in self.indices(*ANNOTATIONS):
            words = self.words[index]
            for target in targets_of(words):
                about = found.setdefault(target, [])
                if not about or about[-1][1] != index:
                    about.append((words, index))
        return found

    def _about(self, id: int) -> Iterable[tuple[Words, int]]:
        return self._statements.get(id, ())

    def _split(self, binary: list[int], count: int) -> None:
        words, by_head = tuple(binary), self._by_head
        add, at = self.words.append, framing.HEADER_WORDS
        for index in range(count):
            head = words[at]
            add(words[at : (at := at + (head >> 16))])
            try:
                by_head[head].append(index)
            except KeyError:
                by_head[head] = [index]

    def _find_results(self) -> tuple[dict[int, int], list[int]]:
        """The first definition of each id, and the indices of any later ones."""
        results: list[int] = []
        places: list[int] = []
        for head, indices in self._by_head.items():
            if lead := lead_of(head):
                results += map(itemgetter(lead), map(self.words.__getitem__, indices))
                places += indices
        position = dict(zip(results, places, strict=True))
        if len(position) == len(results):
            return position, []
        position = {id: index for index, id in sorted(zip(places, results, strict=True))[::-1]}
        return position, sorted(set(places).difference(position.values()))
