"""Which entry points use which variables. A set of entry points is a mask, as in `Calls`."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property, partial
from typing import Any, NamedTuple

from spvtables._analysis.interface.entry_points import Entry
from spvtables._core.ids import Id
from spvtables._reflect.on_demand import Pending
from spvtables._reflect.vulkan import NO_STAGE, STAGE_OF_MODEL, ShaderStage


class Users(NamedTuple):
    """The entry points that use a variable. `names` is for a field that is listed on demand."""

    names: Any
    stages: ShaderStage


class Usage:
    """Vulkan counts a variable as used if the code mentions it, or the entry point lists it.

    `masks` holds the users of every global variable, among the chosen entry points.
    """

    def __init__(self, entries: list[Entry], mentioned_by: Mapping[int, int]) -> None:
        self._names = {entry.number: entry.name for entry in entries}
        self._of_stage: dict[ShaderStage, int] = {}
        for entry in entries:
            stage = STAGE_OF_MODEL.get(entry.stage, NO_STAGE)
            self._of_stage[stage] = self._of_stage.get(stage, 0) | entry.bit
        self.chosen = sum(self._of_stage.values())
        self.masks = {id: mask & self.chosen for id, mask in mentioned_by.items()}
        for entry in entries:
            bit = entry.bit
            for id in entry.interface:
                if id in self.masks:
                    self.masks[id] |= bit
        self._reflected: list[int] = []

    def users(self, id: int) -> Users:
        """Asking makes the variable one of those that `uses` lists."""
        self._reflected.append(id)
        mask = self.masks[id]
        stages = sum(stage for stage, entries in self._of_stage.items() if entries & mask)
        return Users(Pending(partial(self._names_in, mask)), ShaderStage(stages))

    def uses(self, entry: Entry) -> Any:
        """For a field that is listed on demand."""
        number = entry.number
        return Pending(lambda: map(Id, self._uses.get(number, ())))

    def by_entry(self, ids: Iterable[int]) -> dict[int, tuple[int, ...]]:
        """For each entry point by number, those of `ids` that it uses. Equal ones share a tuple."""
        alike: dict[int, list[int]] = {}
        for id in ids:
            alike.setdefault(self.masks[id], []).append(id)
        groups, of_entry = list(alike.values()), dict[int, list[int]]()
        for index, mask in enumerate(alike):
            for number in _bits(mask):
                of_entry.setdefault(number, []).append(index)
        joined = {
            indices: tuple(sorted(id for index in indices for id in groups[index]))
            for indices in set(map(tuple, of_entry.values()))
        }
        return {number: joined[tuple(indices)] for number, indices in of_entry.items()}

    @cached_property
    def _uses(self) -> dict[int, tuple[int, ...]]:
        return self.by_entry(self._reflected)

    def _names_in(self, mask: int) -> Iterator[str]:
        return map(self._names.__getitem__, _bits(mask))


def _bits(mask: int) -> Iterator[int]:
    # Without its lowest zeros, the mask of a single entry point is one digit long.
    lowest = max((mask & -mask).bit_length() - 1, 0)
    digits = f"{mask >> lowest:b}"
    at = len(digits)
    while (at := digits.rfind("1", 0, at)) >= 0:
        yield lowest + len(digits) - 1 - at
