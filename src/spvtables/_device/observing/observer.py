"""What the searches of one module share."""

from collections.abc import Iterable, Mapping
from functools import cached_property

from spvtables._analysis.interface.entry_points import Entry
from spvtables._analysis.types.block_layout import STD430, BlockLayout
from spvtables._analysis.types.table import TypeInfo
from spvtables._analysis.values.constants import Constants
from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import OP
from spvtables._binary.tables.spellings import name_of
from spvtables._device.demands import Demands
from spvtables._reflect.modes import Modes
from spvtables._validate.validation import Validation


class Observer:
    """`entries` are the entry points that count, and `constants` gives the values in force."""

    def __init__(
        self, v: Validation, demands: Demands, entries: Iterable[Entry], constants: Constants
    ) -> None:
        self.v = v
        self.snapshot = v.snapshot
        self.entries = [each for each in entries if each.stage is not None]
        self.constants = constants
        self.note = demands.note

    @cached_property
    def layout(self) -> BlockLayout:
        count, integer = self.constants.count, self.constants.integer
        return BlockLayout(self.v.annotations, STD430, length_of=count, value_of=integer)

    @cached_property
    def modes(self) -> Modes:
        return Modes(self.snapshot, self.constants)

    def position_of_mode(self, words: Words) -> int:
        return self._mode_positions[id(words)]

    @cached_property
    def _mode_positions(self) -> dict[int, int]:
        """Far fewer than `Snapshot.index_of` would go through."""
        indices = self.snapshot.indices(OP.ExecutionMode, OP.ExecutionModeId)
        return {id(self.snapshot.words[index]): index for index in indices}

    def stages_reaching(self, index: int) -> list[str]:
        """The stages whose code holds an instruction."""
        return [stage for stage, mask in self._masks.items() if mask & self._reached_by(index)]

    def entries_reaching(self, index: int) -> list[Entry]:
        return [entry for entry in self.entries if entry.bit & self._reached_by(index)]

    def _reached_by(self, index: int) -> int:
        return self.v.calls.reached_by.get(self.v.bodies.function_at[index], 0)

    @cached_property
    def _masks(self) -> Mapping[str, int]:
        masks: dict[str, int] = {}
        for entry in self.entries:
            masks[stage_of(entry)] = masks.get(stage_of(entry), 0) | entry.bit
        return masks


def stage_of(entry: Entry) -> str:
    return name_of("ExecutionModel", entry.stage or 0)


def number_name(type: TypeInfo) -> str:
    """As the table writes a number's type, such as "float16". Empty for any other type."""
    if type.is_int:
        return f"int{type.width}"
    return f"float{type.width}" if type.is_float and type.encoding is None else ""
