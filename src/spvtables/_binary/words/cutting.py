"""A binary whose framing is sound, as one tuple of words for each instruction."""

from __future__ import annotations

from itertools import repeat

from spvtables._binary.operands.context import lead_of
from spvtables._core.slot import TYPE_AND_RESULT

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

    from spvtables._binary.operands.anatomy import Words

# Below this, setting up a cutter for each first word takes longer than it saves.
_FEW_WORDS = 1 << 12


def cut(words: Sequence[int]) -> Iterable[Words]:
    """`words` has no header and no padding."""
    if len(words) < _FEW_WORDS:
        return _slices(tuple(words))
    stream = iter(words)
    return map(next, map(_Cutters(stream).__getitem__, stream))


def _slices(words: Words) -> list[Words]:
    rows, at, end = [], 0, len(words)
    while at < end:
        rows.append(words[at : (at := at + (words[at] >> 16))])
    return rows


class _Cutters(dict[int, "Iterator[Words]"]):
    """For each first word, a `zip` that takes the rest of its instruction from the stream.

    That runs in C, and equal first words and result types come out as one object, which keeps
    later passes in the cache. Validating libclc takes a tenth less time than with slices.
    """

    def __init__(self, stream: Iterator[int]) -> None:
        self._stream = stream
        self._types = map(_Shared().__getitem__, stream)

    def __missing__(self, head: int) -> Iterator[Words]:
        sources: list[Iterable[int]] = [repeat(head), *[self._stream] * ((head >> 16) - 1)]
        if lead_of(head) == TYPE_AND_RESULT:
            sources[1] = self._types
        cutter = self[head] = zip(*sources, strict=False)
        return cutter


class _Shared(dict[int, int]):
    def __missing__(self, word: int) -> int:
        self[word] = word
        return word
