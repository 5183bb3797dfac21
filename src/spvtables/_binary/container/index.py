"""Look-ups over a module's instructions that stay right as it is edited."""

from __future__ import annotations

from spvtables._binary.container.analysis import Analysis
from spvtables._generated import opcodes
from spvtables._generated.roles import DECORATIONS

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from collections.abc import Callable, Hashable, Sequence

    from spvtables._binary.container.chunks import Chunks
    from spvtables._binary.instruction import Instruction

    Keys = Callable[[Instruction], Sequence[Hashable]]

ANNOTATIONS = DECORATIONS | {opcodes.OpName, opcodes.OpMemberName}
# Above this many words, an instruction that replaces another is indexed only at the next question.
_LONG = 64
_NOBODY: dict[int, Instruction] = {}


def by_opcode(instruction: Instruction) -> Sequence[int]:
    return (instruction._form.number,)


def by_result(instruction: Instruction) -> Sequence[int]:
    form = instruction._form
    return (form.words[instruction._at + form.lead],) if form.lead else ()


def by_used_id(instruction: Instruction) -> Sequence[int]:
    return instruction.ids


def by_target(instruction: Instruction) -> Sequence[int]:
    """The ids that a name or a decoration is about."""
    return targets_of(instruction.words) if instruction._form.number in ANNOTATIONS else ()


def targets_of(annotation: Sequence[int]) -> Sequence[int]:
    opcode = annotation[0] & 0xFFFF
    if opcode == opcodes.OpGroupDecorate:
        return annotation[2:]
    return annotation[2::2] if opcode == opcodes.OpGroupMemberDecorate else annotation[1:2]


def by_opaque_word(instruction: Instruction) -> Sequence[int]:
    return instruction._opaque_words


class Index(Analysis):
    """From a key to the instructions that have it.

    It is built at the first question, and order is restored only when it is asked for.
    """

    def __init__(self, keys_of: Keys, items: Chunks) -> None:
        self._keys_of = keys_of
        self._items = items
        self._groups: dict[Hashable, dict[int, Instruction]] | None = None
        self._unordered: set[Hashable] = set()
        # By `id()` of a long instruction: it, and the one that is still indexed in its place.
        self._late: dict[int, tuple[Instruction, Instruction]] = {}

    def follow(self, added: Sequence[Instruction], removed: Sequence[Instruction]) -> bool:
        if self._groups is None:
            return True
        if len(added) == 1 == len(removed) and added[0]._form.count > _LONG:
            # A phi is rewritten for each of its blocks that is split, and only the last one counts.
            _, indexed = self._late.pop(id(removed[0]), (None, removed[0]))
            self._late[id(added[0])] = added[0], indexed
            return True
        if self._late:
            removed = [self._late.pop(id(each), (None, each))[1] for each in removed]
        self._update(self._groups, added, removed)
        return True

    def _update(
        self,
        groups: dict[Hashable, dict[int, Instruction]],
        added: Sequence[Instruction],
        removed: Sequence[Instruction],
    ) -> None:
        for instruction in removed:
            for key in self._keys_of(instruction):
                groups[key].pop(id(instruction), None)
        for instruction in added:
            for key in self._keys_of(instruction):
                group = groups.setdefault(key, {})
                group[id(instruction)] = instruction
                if len(group) > 1:
                    self._unordered.add(key)

    def get(self, key: Hashable) -> list[Instruction]:
        return list(self._group(key).values())

    def first(self, key: Hashable) -> Instruction | None:
        return next(iter(self._group(key).values()), None)

    def count(self, key: Hashable) -> int:
        """How many have the key. It takes constant time, since it needs no order."""
        return len(self._built().get(key, ()))

    def _group(self, key: Hashable) -> dict[int, Instruction]:
        groups = self._groups if self._groups and not self._late else self._built()
        if key in self._unordered:
            ordered = self._items.in_order(groups[key].values())
            groups[key] = dict(zip(map(id, ordered), ordered, strict=True))
            self._unordered.discard(key)
        return groups.get(key, _NOBODY)

    def _built(self) -> dict[Hashable, dict[int, Instruction]]:
        if self._groups is None:
            groups: dict[Hashable, dict[int, Instruction]] = {}
            keys_of = self._keys_of
            for instruction in self._items.snapshot():
                for key in keys_of(instruction):
                    if key in groups:
                        groups[key][id(instruction)] = instruction
                    else:
                        groups[key] = {id(instruction): instruction}
            self._groups = groups
        elif self._late:
            late, self._late = self._late.values(), {}
            self._update(self._groups, [new for new, _ in late], [old for _, old in late])
        return self._groups
