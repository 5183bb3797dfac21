"""The list behaviour of a module: positions, anchors, and telling its analyses of each change."""

from __future__ import annotations

from collections.abc import MutableSequence
from operator import index as as_index

from spvtables._binary.container.chunks import Chunks
from spvtables._binary.container.index import Index
from spvtables._binary.container.transaction import Transaction
from spvtables._binary.instruction import Instruction, detached
from spvtables._core.errors import EditError

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator, Sequence
    from typing import Any, overload

    from spvtables._binary.container.analysis import Analysis
    from spvtables._binary.container.chunks import Place
    from spvtables._binary.container.index import Keys

# Single edits are quicker than rebuilding until a slice holds this share of the module.
_REBUILD_SHARE = 16


class InstructionSequence(MutableSequence[Instruction]):
    """Each place holds an object of its own, so that any instruction can be an anchor."""

    def __init__(self, distinct: list[Instruction]) -> None:
        self._items = Chunks(len(distinct), distinct.copy)
        self._analyses: dict[object, Analysis] = {}
        # During a transaction: for each change, the call that undoes it and its arguments.
        # The commonest calls are plain functions, since a bound method is one more object to keep.
        self._journal: list[tuple[Any, ...]] | None = None

    def _changed(self, added: Sequence[Instruction], removed: Sequence[Instruction]) -> None:
        """Every edit ends here. Analyses hear of it in the order in which they were made."""
        for key, analysis in list(self._analyses.items()):
            if not analysis.follow(added, removed):
                del self._analyses[key]

    def _transaction(self) -> Transaction:
        return Transaction(self)

    def _on_undo(self, undo: Callable[..., object], *arguments: object) -> None:
        """If the open transaction fails, call `undo` in its turn among the changes."""
        if self._journal is not None:
            self._journal.append((undo, *arguments))

    def _saved_state(self) -> Any:
        """What a failed transaction must restore, beside the instructions."""

    def _restore_state(self, state: Any) -> None:
        pass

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
            chosen = range(len(self))[position]
            if self._is_small(len(chosen)):
                return [self[each] for each in chosen]
            return self._items.snapshot()[position]
        chunk, index = self._place_at(position)
        return chunk[index]

    def __setitem__(self, position: int | slice, value: Any) -> None:
        if isinstance(position, slice):
            self._set_slice(position, list(map(checked_instruction, value)))
            return
        place = self._place_at(position)
        self._release(value)
        self._put(place, checked_instruction(value))

    def __delitem__(self, position: int | slice) -> None:
        chosen = range(len(self))[position] if isinstance(position, slice) else [position]
        for each in sorted(chosen, reverse=True):
            self._delete(self._place_at(each))

    def insert(self, index: int, value: Instruction) -> None:
        """Insert the instruction `value` before the position `index`, as a list does."""
        position = as_index(index)
        position = max(position + len(self), 0) if position < 0 else min(position, len(self))
        self._insert(self._items.place_at(position), value)

    def append(self, value: Instruction) -> None:
        """Add the instruction `value` at the end."""
        self._insert(self._items.place_at(len(self._items)), value)

    def clear(self) -> None:
        """Remove every instruction."""
        self._reset([])

    def index(self, value: Instruction, start: int = 0, stop: int | None = None) -> int:
        """The position of the very object `value`, not of an equal one.

        Raises:
            EditError: It is not in the module, or not between the positions `start` and `stop`.
        """
        position = self._items.position(self._place_of(value))
        if position not in range(len(self))[start:stop]:
            raise EditError(f"{value!r} is not in that part of the module")
        return position

    def remove(self, value: Instruction) -> None:
        """Remove the very object `value`, not an equal one.

        Raises:
            EditError: It is not in the module.
        """
        self._delete(self._place_of(value))

    def insert_before(self, anchor: Instruction, new: Instruction) -> Instruction:
        """Insert `new` before `anchor` and return it, or a copy if the module already holds it.

        Raises:
            EditError: `anchor` is not in the module.
        """
        return self._insert(self._place_of(anchor), new)

    def insert_after(self, anchor: Instruction, new: Instruction) -> Instruction:
        """Insert `new` after `anchor` and return it, or a copy if the module already holds it.

        Raises:
            EditError: `anchor` is not in the module.
        """
        chunk, index = self._place_of(anchor)
        return self._insert((chunk, index + 1), new)

    def replace(self, old: Instruction, new: Instruction) -> Instruction:
        """Put `new` where `old` is and return it; or a copy, if it stands elsewhere as well.

        Raises:
            EditError: `old` is not in the module.
        """
        place = self._place_of(old)
        if new is not old:
            new = self._fresh(new)
            self._put(place, new)
        return new

    def previous(self, instruction: Instruction) -> Instruction | None:
        """What stands before `instruction`, or None.

        Raises:
            EditError: `instruction` is not in the module.
        """
        return self._items.neighbour(self._place_of(instruction), -1)

    def next(self, instruction: Instruction) -> Instruction | None:
        """What stands after `instruction`, or None.

        Raises:
            EditError: `instruction` is not in the module.
        """
        return self._items.neighbour(self._place_of(instruction), 1)

    def _set_slice(self, part: slice, new: list[Instruction]) -> None:
        chosen, new = range(len(self))[part], distinct(new)
        if chosen.step == 1 and self._is_small(len(chosen) + len(new)):
            del self[part]
            for position, each in enumerate(new, chosen.start):
                self._release(each)
                self.insert(position, each)
        else:
            assigned = set(map(id, new))
            items = list(self)
            for position in {*range(len(self))}.difference(chosen):
                if id(items[position]) in assigned:
                    items[position] = _copy(items[position])
            items[part] = new
            self._reset(items)

    def _is_small(self, count: int) -> bool:
        return count < len(self) // _REBUILD_SHARE

    def _release(self, assigned: Instruction) -> None:
        """An assigned object moves, and leaves a copy behind, so that a swap keeps both."""
        if self._items.holds(assigned):
            self._put(self._items.place_of(assigned), _copy(assigned))

    def _index(self, keys_of: Keys) -> Index:
        if keys_of not in self._analyses:
            self._analyses[keys_of] = Index(keys_of, self._items)
        return self._analyses[keys_of]  # type: ignore[return-value]

    def _place_at(self, position: int) -> Place:
        position = as_index(position)
        length = len(self._items)
        if not -length <= position < length:
            raise IndexError("module index out of range")
        return self._items.place_at(position % length)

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
        if self._journal is not None:
            self._journal.append((InstructionSequence.remove, self, new))
        self._changed((new,), ())
        return new

    def _put(self, place: Place, new: Instruction) -> None:
        old = place[0][place[1]]
        self._items.put(place, new)
        if self._journal is not None:
            self._journal.append((self.replace, new, old))
        self._changed((new,), (old,))

    def _delete(self, place: Place) -> None:
        old = place[0][place[1]]
        if self._journal is not None:
            before = self._items.neighbour(place, -1)
            undo = (self.insert, 0) if before is None else (self.insert_after, before)
            self._journal.append((*undo, old))
        self._items.delete(place)
        self._changed((), (old,))

    def _reset(self, instructions: Iterable[Instruction]) -> None:
        old, items = self._items.snapshot(), distinct(instructions)
        self._items = Chunks(len(items), items.copy)
        self._analyses = {}
        if self._journal is not None:
            self._journal.append((self._reset, old))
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
