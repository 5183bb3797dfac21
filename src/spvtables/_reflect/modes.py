"""An entry point's execution modes and workgroup size."""

from functools import cached_property
from typing import Any

from spvtables._analysis.interface.entry_points import WITH_WORKGROUP_SIZE, Entry
from spvtables._analysis.snapshot import Snapshot
from spvtables._analysis.values.composites import Composite, extract
from spvtables._analysis.values.constants import Constants
from spvtables._binary.operands.anatomy import Words
from spvtables._binary.operands.typed_operands import read_values
from spvtables._binary.tables.known import BUILT_IN, DECORATION, MODE, OP
from spvtables._core.ids import Id
from spvtables._reflect.decorations import enumerant
from spvtables._reflect.interface import EntryMode

_MAY_BE_A_VECTOR = OP("""ConstantComposite SpecConstantComposite ConstantCompositeReplicateEXT
    SpecConstantCompositeReplicateEXT SpecConstantOp ConstantNull""")
_NO_IDS = (None, None, None)

# A workgroup's size, and the specialisation id of each of its three numbers.
Workgroup = tuple[Any, tuple[int | None, ...]]


class Modes:
    def __init__(self, snapshot: Snapshot, constants: Constants) -> None:
        self._snapshot = snapshot
        self._constants = constants
        self._by_function: dict[int, tuple[EntryMode, ...]] = {}

    def of(self, entry: Entry) -> tuple[EntryMode, ...]:
        if entry.function not in self._by_function:
            stated = (words for alike in entry.modes.values() for words in alike)
            self._by_function[entry.function] = tuple(map(self._mode, stated))
        return self._by_function[entry.function]

    def workgroup(self, entry: Entry) -> Workgroup:
        """The `WorkgroupSize` built-in overrides both modes, even where its value is unknown."""
        literal, by_id = entry.modes.get(MODE.LocalSize), entry.modes.get(MODE.LocalSizeId)
        if (literal or by_id or entry.stage in WITH_WORKGROUP_SIZE) and self._built_in:
            return self._built_in
        if by_id:
            ids = by_id[-1][3:]
            return _three_integers([*map(self._constants.value, ids)]), self._spec_ids(ids)
        return _three_integers(literal[-1][3:] if literal else ()), _NO_IDS

    @cached_property
    def _built_in(self) -> Workgroup | None:
        value_of = self._snapshot.annotations.value
        for words in self._snapshot.find(*_MAY_BE_A_VECTOR):
            if len(words) > 2 and value_of(words[2], DECORATION.BuiltIn) == BUILT_IN.WorkgroupSize:
                vector = self._constants.value(words[2])
                size = _three_integers([extract(vector, [axis]) for axis in range(3)])
                return size, self._spec_ids(self._constants.constituents(words[2], 3))
        return None

    def _spec_ids(self, ids: Words) -> tuple[int | None, ...]:
        return tuple(map(self._constants.spec_id, ids)) if len(ids) == 3 else _NO_IDS

    def _mode(self, words: Words) -> EntryMode:
        anatomy = self._snapshot.anatomy(words)
        operands = words[3:] if anatomy.problem else read_values(words, anatomy.spans[2:], None)
        return EntryMode(enumerant("ExecutionMode", words[2]), tuple(map(self._operand, operands)))

    def _operand(self, operand: object) -> object:
        if not isinstance(operand, Id):
            return operand
        if type := self._snapshot.types[operand].id:  # FPFastMathDefault names a type.
            return Id(type)
        value = self._constants.value(operand)
        return None if isinstance(value, Composite) else value


def _three_integers(values: Any) -> tuple[int, ...] | None:
    return tuple(values) if [*map(type, values)] == [int, int, int] else None
