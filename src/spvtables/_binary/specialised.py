"""Picks the generated reader for a first word."""

from __future__ import annotations

from spvtables._binary.values import enum_of
from spvtables._generated.layouts import CHOICES, LAYOUTS
from spvtables._generated.readers import READERS

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from spvtables._generated.readers import Reader

_MEMBERS: dict[str, dict[int, int]] = {"": {}}


def reader_for(head: int) -> tuple[dict[int, int], Reader]:
    if head not in LAYOUTS:
        return _MEMBERS[""], _no_layout
    _, shape, choice = LAYOUTS[head]
    if choice not in _MEMBERS:
        enum = enum_of(choice.partition(":")[0])
        _MEMBERS[choice] = {value: enum(value) for value in CHOICES[choice]}
    return _MEMBERS[choice], READERS[shape]


def _no_layout(words: Sequence[int], at: int, members: dict[int, int]) -> tuple[int, ...]:
    raise KeyError
