"""A list of distinct instructions that finds, inserts and removes by identity, quickly."""

from __future__ import annotations

from bisect import bisect_right
from functools import cached_property
from itertools import accumulate, chain
from operator import indexOf

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator

    from spvtables._binary.instruction import Instruction

    Chunk = list[Instruction]
    # A chunk, and an index into it.
    Place = tuple[Chunk, int]

# Finding an anchor scans one chunk, which at this size takes about 4 us.
_CHUNK_SIZE = 128


class Chunks:
    """`_chunks` holds the items, once they are asked for. The rest are caches."""

    def __init__(self, length: int, make_items: Callable[[], list[Instruction]]) -> None:
        self._length = length
        self._make_items = make_items
        self._snapshot: list[Instruction] | None = None
        self._homes: dict[int, Chunk] | None = None
        self._starts: list[int] | None = None
        self._ranks: dict[int, int] | None = None
        self._last_index = 0

    @cached_property
    def _chunks(self) -> list[Chunk]:
        items = self._make_items()
        chunks = [items[at : at + _CHUNK_SIZE] for at in range(0, len(items), _CHUNK_SIZE)] or [[]]
        # Threads that come at once must all get the same objects.
        first: list[Chunk] = vars(self).setdefault("_chunks", chunks)
        self._make_items = list  # The old one would keep removed items alive.
        return first

    def __len__(self) -> int:
        return self._length

    def snapshot(self) -> list[Instruction]:
        """All items. The list is never changed afterwards."""
        if self._snapshot is None:
            self._snapshot = list(chain.from_iterable(self._chunks))
        return self._snapshot

    def holds(self, item: object) -> bool:
        return id(item) in (self._homes or self._home_of())

    def place_of(self, item: Instruction) -> Place:
        chunk, guess = self._home_of()[id(item)], self._last_index
        # Code is mostly added after what was added last. The scan took 14% of a Builder's time.
        if guess < len(chunk) and chunk[guess] is item:
            return chunk, guess
        return chunk, indexOf(map(id, chunk), id(item))

    def place_at(self, position: int) -> Place:
        """`position` may be the length, for the place after the last item."""
        last = self._chunks[-1]
        if position >= self._length - len(last):
            return last, position - (self._length - len(last))
        starts = self._start_of()
        rank = bisect_right(starts, position) - 1
        return self._chunks[rank], position - starts[rank]

    def position(self, place: Place) -> int:
        return self._start_of()[self._rank(place[0])] + place[1]

    def neighbour(self, place: Place, step: int) -> Instruction | None:
        chunk, index = place
        if 0 <= index + step < len(chunk):
            return chunk[index + step]
        rank = self._rank(chunk) + step
        return self._chunks[rank][min(step, 0)] if 0 <= rank < len(self._chunks) else None

    def following(self, item: Instruction | None) -> Iterator[Instruction]:
        """The items after `item`, or all of them. No edit may come between two steps."""
        chunk, index = (self._chunks[0], -1) if item is None else self.place_of(item)
        yield from chunk[index + 1 :]
        for rank in range(self._rank(chunk) + 1, len(self._chunks)):
            yield from self._chunks[rank]

    def preceding(self, item: Instruction) -> Iterator[Instruction]:
        """The items before `item`, nearest first. No edit may come between two steps."""
        chunk, index = self.place_of(item)
        yield from reversed(chunk[:index])
        for earlier in self.chunks_beyond(chunk, -1):
            yield from reversed(earlier)

    def chunks_beyond(self, chunk: Chunk, step: int) -> Iterator[Chunk]:
        """The chunks after this one, or with a `step` of -1 those before it; nearest first."""
        ranks = range(self._rank(chunk) + step, len(self._chunks) if step > 0 else -1, step)
        return map(self._chunks.__getitem__, ranks)

    def in_order(self, items: Iterable[Instruction]) -> list[Instruction]:
        homes, wanted = self._home_of(), set(map(id, items))
        ranks = sorted({self._rank(homes[key]) for key in wanted})
        return [item for rank in ranks for item in self._chunks[rank] if id(item) in wanted]

    def insert(self, place: Place, item: Instruction) -> None:
        chunk, index = place
        homes = self._home_of()
        chunk.insert(index, item)
        self._last_index = index
        homes[id(item)] = chunk
        if len(chunk) >= 2 * _CHUNK_SIZE:
            upper = chunk[_CHUNK_SIZE:]
            del chunk[_CHUNK_SIZE:]
            self._chunks.insert(self._rank(chunk) + 1, upper)
            homes.update(dict.fromkeys(map(id, upper), upper))
            self._ranks = None
        self._length += 1
        self._snapshot = self._starts = None

    def put(self, place: Place, item: Instruction) -> None:
        chunk, index = place
        homes = self._home_of()
        del homes[id(chunk[index])]
        chunk[index] = item
        homes[id(item)] = chunk
        self._snapshot = None

    def delete(self, place: Place) -> None:
        chunk, index = place
        del self._home_of()[id(chunk[index])]
        del chunk[index]
        if not chunk and len(self._chunks) > 1:
            del self._chunks[self._rank(chunk)]
            self._ranks = None
        self._length -= 1
        self._snapshot = self._starts = None

    def _home_of(self) -> dict[int, Chunk]:
        if self._homes is None:
            self._homes = {id(item): chunk for chunk in self._chunks for item in chunk}
        return self._homes

    def _start_of(self) -> list[int]:
        if self._starts is None:
            self._starts = list(accumulate(map(len, self._chunks), initial=0))
        return self._starts

    def _rank(self, chunk: Chunk) -> int:
        if self._ranks is None:
            self._ranks = dict(zip(map(id, self._chunks), range(len(self._chunks)), strict=True))
        return self._ranks[id(chunk)]
