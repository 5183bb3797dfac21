"""The list behaviour of a module: positions, anchors, and keeping its indexes up to date."""

from __future__ import annotations

from collections.abc import MutableSequence
from operator import index as as_index

from spvtables._binary.chunks import Chunks
from spvtables._binary.index import Index
from spvtables._binary.instruction import Instruction, detached
from spvtables._core.errors import EditError

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence
    from typing import Any, overload

    from spvtables._binary.chunks import Place
    from spvtables._binary.index import Keys

# Single edits are quicker than rebuilding until a slice holds this share of the module.
_REBUILD_SHARE = 16


class InstructionSequence(MutableSequence[Instruction]):
    """Each place holds an object of its own, so that any instruction can be an anchor."""

    def __init__(self, distinct: list[Instruction]) -> None:
        self._items = Chunks(len(distinct), distinct.copy)
        self._indexes: dict[Keys, Index] = {}

    def _changed(self, added: Sequence[Instruction], removed: Sequence[Instruction]) -> None:
        """Called after every edit."""

    def __len__(self) -> int:
        return len(self._items)

    def __iter__(self) -> Iterator[Instruction]:
        return iter(self._items.snapshot())

    def __reversed__(self) -> Iterator[Instruction]:
        return reversed(self._items.snapshot())

    if TYPE_CHECKING:

        @overload
        def __getitem__(self, position: int) -> Instruction: ...
        @overload
        def __getitem__(self, position: slice) -> list[Instruction]: ...

    def __getitem__(self, position: int | slice) -> Instruction | list[Instruction]:
        if isinstance(position, slice):
            return self._items.snapshot()[position]
        chunk, index = self._place_at(position)
        return chunk[index]

    def __setitem__(self, position: int | slice, value: Any) -> None:
        if isinstance(position, slice):
            self._set_slice(position, list(map(checked_instruction, value)))
            return
        place = self._place_at(position)
        if self._items.holds(value):
            # The assigned object moves here, so that swapping two instructions keeps both.
            self._put(self._items.place_of(value), _copy(value))
        self._put(place, checked_instruction(value))

    def __delitem__(self, position: int | slice) -> None:
        chosen = range(len(self))[position] if isinstance(position, slice) else [position]
        for each in sorted(chosen, reverse=True):
            self._delete(self._place_at(each))

    def insert(self, index: int, value: Instruction) -> None:
        """Insert before a position, as a list does."""
        position = as_index(index)
        position = max(position + len(self), 0) if position < 0 else min(position, len(self))
        self._insert(self._items.place_at(position), value)

    def clear(self) -> None:
        """Remove every instruction."""
        self._reset([])

    def index(self, value: Instruction, start: int = 0, stop: int | None = None) -> int:
        """The position of this very object, not of an equal one."""
        position = self._items.position(self._place_of(value))
        if position not in range(len(self))[start:stop]:
            raise EditError(f"{value!r} is not in that part of the module")
        return position

    def remove(self, value: Instruction) -> None:
        """Remove this very object, not an equal one."""
        self._delete(self._place_of(value))

    def insert_before(self, anchor: Instruction, new: Instruction) -> Instruction:
        """Insert `new` and return it; or a copy, if the module already holds that object."""
        return self._insert(self._place_of(anchor), new)

    def insert_after(self, anchor: Instruction, new: Instruction) -> Instruction:
        """Insert `new` and return it; or a copy, if the module already holds that object."""
        chunk, index = self._place_of(anchor)
        return self._insert((chunk, index + 1), new)

    def replace(self, old: Instruction, new: Instruction) -> Instruction:
        """Put `new` where `old` is and return it; or a copy, if it stands elsewhere as well."""
        place = self._place_of(old)
        if new is not old:
            new = self._fresh(new)
            self._put(place, new)
        return new

    def previous(self, instruction: Instruction) -> Instruction | None:
        """The instruction before this one, or None."""
        return self._items.neighbour(self._place_of(instruction), -1)

    def next(self, instruction: Instruction) -> Instruction | None:
        """The instruction after this one, or None."""
        return self._items.neighbour(self._place_of(instruction), 1)

    def _set_slice(self, part: slice, new: list[Instruction]) -> None:
        chosen = range(len(self))[part]
        if chosen.step == 1 and len(chosen) + len(new) < len(self) // _REBUILD_SHARE:
            del self[part]
            for position, each in enumerate(new, chosen.start):
                self.insert(position, each)
        else:
            items = list(self)
            items[part] = new
            self._reset(items)

    def _index(self, keys_of: Keys) -> Index:
        if keys_of not in self._indexes:
            self._indexes[keys_of] = Index(keys_of, self._items)
        return self._indexes[keys_of]

    def _place_at(self, position: int) -> Place:
        position = as_index(position)
        if not -len(self) <= position < len(self):
            raise IndexError("module index out of range")
        return self._items.place_at(position % len(self))

    def _place_of(self, instruction: Instruction) -> Place:
        if not self._items.holds(checked_instruction(instruction)):
            raise EditError(
                f"{instruction!r} is not in the module. Instructions are found by identity: "
                "pass the very object that the module holds"
            )
        return self._items.place_of(instruction)

    def _fresh(self, instruction: Instruction) -> Instruction:
        return (
            _copy(instruction)
            if self._items.holds(instruction)
            else checked_instruction(instruction)
        )

    def _insert(self, place: Place, new: Instruction) -> Instruction:
        new = self._fresh(new)
        self._items.insert(place, new)
        for index in self._indexes.values():
            index.add(new)
        self._changed((new,), ())
        return new

    def _put(self, place: Place, new: Instruction) -> None:
        old = place[0][place[1]]
        self._items.put(place, new)
        for index in self._indexes.values():
            index.discard(old)
            index.add(new)
        self._changed((new,), (old,))

    def _delete(self, place: Place) -> None:
        old = place[0][place[1]]
        self._items.delete(place)
        for index in self._indexes.values():
            index.discard(old)
        self._changed((), (old,))

    def _reset(self, instructions: Iterable[Instruction]) -> None:
        old, items = self._items.snapshot(), distinct(instructions)
        self._items = Chunks(len(items), items.copy)
        self._indexes = {}
        self._changed(items, old)


def distinct(instructions: Iterable[Instruction]) -> list[Instruction]:
    seen: dict[int, Instruction] = {}
    for instruction in instructions:
        fresh = _copy(instruction) if id(instruction) in seen else checked_instruction(instruction)
        seen[id(fresh)] = fresh
    return list(seen.values())


def checked_instruction(instruction: Instruction) -> Instruction:
    if not isinstance(instruction, Instruction):
        raise TypeError(f"expected an Instruction, not {type(instruction).__name__}")
    return instruction


def _copy(instruction: Instruction) -> Instruction:
    return detached(instruction.words, instruction._context, instruction.offset)
