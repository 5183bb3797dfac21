"""One of the two modules, at one of its entry points."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from spvtables._binary.module import Module
from spvtables._binary.tables.known import ADDRESSING, OP, STORAGE
from spvtables._core.errors import SpirvError
from spvtables._diff.behaviour.ports import ports_of
from spvtables._ir.program import Program
from spvtables._reflect.interface import EntryPoint
from spvtables._reflect.reflection import Reflection
from spvtables._reflect.specialising import SpecValue
from spvtables._reflect.types import ARRAY_KINDS, Type
from spvtables._run.execution import execute
from spvtables._run.findings import Finding, RunError
from spvtables._run.host.slots import Slot, Slots
from spvtables._run.request import Request
from spvtables._run.results import RunResult


class Subject(NamedTuple):
    """`age` is "old" or "new". The module is valid."""

    age: str
    module: Module
    program: Program
    entry: EntryPoint


class Side:
    """What a subject takes and gives when its specialisation constants have some values."""

    def __init__(self, subject: Subject, spec_constants: Mapping[int, SpecValue]) -> None:
        self.age, self.module, self._program, entry = subject
        self._reflection = Reflection(self.module, entry, spec_constants)
        interface = self.interface = self._reflection.interface
        own = {each.spec_id for each in interface.spec_constants}
        self.spec_constants = {id: value for id, value in spec_constants.items() if id in own}
        self.entry = interface.entry_points[0]
        self.inputs, self.outputs = ports_of(self.entry.inputs), ports_of(self.entry.outputs)
        self.has_addresses = self._program.addressing_model == ADDRESSING.PhysicalStorageBuffer64
        slots = Slots(interface.resources, {each.id for each in interface.resources})
        # By a key that `run` takes. What is written comes first, and decides how it is compared.
        self.slots = {
            _key(slots, slot): sorted(declared, key=lambda each: not each.writes)
            for slot, declared in slots.items()
        }

    def is_array(self, key: Any) -> bool:
        """Reflection counts 1 for an array of one descriptor, and for no array."""
        type_of = self._reflection.variables.type_of
        return any(type_of(each.id).kind in ARRAY_KINDS for each in self.slots[key])

    def cast_pointer(self) -> Type | None:
        """A type of pointer that the code makes from integers, if it makes any."""
        for function in self._program.functions if self.has_addresses else ():
            for node in function.instructions:
                is_cast = node.opcode in (OP.ConvertUToPtr, OP.Bitcast)
                if is_cast and node.type.storage_class == STORAGE.PhysicalStorageBuffer:
                    return self._reflection.variables.table.type(node.type.id)
        return None

    def run(self, arguments: Mapping[str, Any], **options: Any) -> tuple[RunResult, list[Finding]]:
        """As `run` does, but without validating again."""
        try:
            return execute(self.module, Request(**arguments, **options)), []
        except RunError as error:
            return error.result, error.findings


def _key(slots: Slots, slot: Slot) -> Any:
    try:
        return slots.find(slot)
    except SpirvError:  # Unrelated resources share the binding.
        return slots[slot][0].name
