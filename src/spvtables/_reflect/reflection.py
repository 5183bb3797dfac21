"""Reads a module's interface."""

from typing import Any, NamedTuple

from spvtables._analysis.calls import Calls
from spvtables._analysis.constants import Constants
from spvtables._analysis.snapshot import Snapshot
from spvtables._binary.instruction import Instruction
from spvtables._binary.module import Module, checked_module
from spvtables._binary.strings import read_string, string_end
from spvtables._core.errors import DecodeError
from spvtables._core.ids import Id
from spvtables._core.limits import MAX_DESCRIPTOR_COUNT
from spvtables._edit.decorate import first_parameters
from spvtables._generated.roles import VARIABLES
from spvtables._reflect.interface import (
    DescriptorType,
    EntryPoint,
    Interface,
    PushConstant,
    Resource,
    SpecConstant,
    StageVariable,
)
from spvtables._reflect.type_table import read_types
from spvtables._reflect.types import Type
from spvtables.enums import BuiltIn, Decoration, Dim, ExecutionMode, Op, StorageClass

_PLAIN_KINDS = {
    "sampler": DescriptorType.SAMPLER,
    "acceleration_structure": DescriptorType.ACCELERATION_STRUCTURE_KHR,
    "tensor": DescriptorType.TENSOR_ARM,
}
_WRITABLE = {
    DescriptorType.STORAGE_BUFFER,
    DescriptorType.STORAGE_IMAGE,
    DescriptorType.STORAGE_TEXEL_BUFFER,
    DescriptorType.TENSOR_ARM,
}
_READ_AND_WRITTEN = 2  # OpTypeImage's Sampled operand


class _Variable(NamedTuple):
    storage_class: int
    type: Type


class _Descriptors(NamedTuple):
    """A type without the arrays around it."""

    type: Type
    total: int | None = 1
    count_id: Id | None = None


def reflect(module: Module) -> Interface:
    """The entry points, resources, push constants and specialisation constants of a module.

    The result is a snapshot: later edits do not change it.
    """
    return _Reflection(checked_module(module)).interface()


class _Reflection:
    def __init__(self, module: Module) -> None:
        self._module = module
        self._constants = Constants(module)
        self._table = read_types(module, self._constants)
        self._decorations: dict[int, dict[tuple[int | None, int], int]] = {}
        self._stage_variables: dict[int, StageVariable] = {}
        self._variables = {
            each.result: _Variable(each.operands[0], self._pointee(each))
            for each in module.find(*VARIABLES)
            if each.operands[:1] not in ((), (StorageClass.Function,))
            and each.result_id is not None
        }
        self._arrays: dict[int, _Descriptors] = {}
        self._constant_structs: set[int] = set()
        for id, row in self._table.items():
            if row.kind in ("array", "runtime_array") and row.element is not None:
                inner = self._without_arrays(Type(self._table, row.element))
                known = inner.total is not None and row.count is not None
                total = min((inner.total or 0) * (row.count or 0), MAX_DESCRIPTOR_COUNT)
                count_id = row.count_id or inner.count_id
                self._arrays[id] = _Descriptors(inner.type, total if known else None, count_id)
            elif row.members and all(member["read_only"] for member in row.members):
                self._constant_structs.add(id)

    def interface(self) -> Interface:
        sizes, override = self._local_sizes(), self._workgroup_size()
        entry_points = [
            self._entry_point(each, sizes, override) for each in self._module.find(Op.EntryPoint)
        ]
        kinds = {id: kind for id in self._variables if (kind := self._kind(id)) is not None}
        pushed = [
            id
            for id, each in self._variables.items()
            if each.storage_class == StorageClass.PushConstant
        ]
        calls = Snapshot.of(self._module).derived(Calls)
        users = {
            id: [entry.name for entry in calls.entries_in(calls.used_by.get(id, 0))]
            for id in (*kinds, *pushed)
        }
        return Interface(
            entry_points,
            [self._resource(id, kind, users[id]) for id, kind in kinds.items()],
            [self._push_constant(id, users[id]) for id in pushed],
            self._spec_constants(),
        )

    def _decoration(self, id: int, decoration: Decoration) -> Any:
        if id not in self._decorations:
            self._decorations[id] = first_parameters(self._module.decorations(id))
        return self._decorations[id].get((None, decoration))

    def _pointee(self, variable: Instruction) -> Type:
        pointer = Type(self._table, variable.type_id or 0)
        if variable.opcode != Op.Variable and len(variable.operands) > 1:
            return Type(self._table, variable.operands[1])  # An untyped variable names it itself.
        return pointer.element or pointer

    def _without_arrays(self, type: Type) -> _Descriptors:
        return self._arrays.get(type.id) or _Descriptors(type)

    def _name(self, id: int, type: Type) -> str | None:
        return self._module.name_of(id) or type.name

    def _entry_point(
        self, instruction: Instruction, sizes: dict[int, Any], override: Any
    ) -> EntryPoint:
        # By words, so that an execution model that is newer than our grammar does no harm.
        words = instruction.words
        end = string_end(words, 3) if len(words) > 3 else 0
        if not end:
            index = self._module.index(instruction)
            raise DecodeError(
                f"OpEntryPoint: {instruction.problem}", instruction.offset or 0, index
            )
        inputs, outputs = (
            [
                self._stage_variable(Id(id))
                for id in dict.fromkeys(words[end:])
                if id in self._variables and self._variables[Id(id)].storage_class == wanted
            ]
            for wanted in (StorageClass.Input, StorageClass.Output)
        )
        model, size = instruction.operands[0], sizes.get(words[2])
        if override and (size or _has_workgroups(model)):
            size = override
        return EntryPoint(Id(words[2]), read_string(words[3:end]), model, size, inputs, outputs)

    def _stage_variable(self, id: Id) -> StageVariable:
        if id not in self._stage_variables:
            type = self._variables[id].type
            self._stage_variables[id] = StageVariable(
                id,
                self._name(id, self._without_arrays(type).type),
                type,
                self._decoration(id, Decoration.Location),
                self._decoration(id, Decoration.Component),
                self._decoration(id, Decoration.BuiltIn),
            )
        return self._stage_variables[id]

    def _local_sizes(self) -> dict[int, Any]:
        sizes = {}
        for mode in self._module.find(Op.ExecutionMode, Op.ExecutionModeId):
            if not mode.problem:
                function, kind, *values = mode.operands
                if kind == ExecutionMode.LocalSize:
                    sizes[function] = tuple(values)
                elif kind == ExecutionMode.LocalSizeId:
                    sizes[function] = self._three_integers(values)
        return sizes

    def _workgroup_size(self) -> Any:
        for id, parts in self._constants.composites.items():
            if self._decoration(id, Decoration.BuiltIn) == BuiltIn.WorkgroupSize:
                return self._three_integers(list(parts))
        return None

    def _three_integers(self, ids: list[int]) -> Any:
        values = tuple(map(self._constants.integer, ids))
        return values if len(values) == 3 and None not in values else None

    def _kind(self, id: Id) -> DescriptorType | None:
        if self._decoration(id, Decoration.Binding) is None:
            return None
        storage_class, type = self._variables[id]
        type = self._without_arrays(type).type
        if storage_class == StorageClass.StorageBuffer:
            return DescriptorType.STORAGE_BUFFER
        if storage_class == StorageClass.Uniform:
            # Before SPIR-V 1.3, a storage buffer was a uniform one with this decoration.
            if self._decoration(type.id, Decoration.BufferBlock):
                return DescriptorType.STORAGE_BUFFER
            return DescriptorType.UNIFORM_BUFFER
        return _opaque_kind(type) if storage_class == StorageClass.UniformConstant else None

    def _resource(self, id: Id, kind: DescriptorType, users: list[str]) -> Resource:
        type, count, count_id = self._without_arrays(self._variables[id].type)
        read_only = (
            kind not in _WRITABLE
            or bool(self._decoration(id, Decoration.NonWritable))
            or type.id in self._constant_structs
        )
        slot = self._decoration(id, Decoration.DescriptorSet) or 0, self._decoration(
            id, Decoration.Binding
        )
        return Resource(
            id, self._name(id, type), *slot, kind, type, count, count_id, read_only, users
        )

    def _push_constant(self, id: Id, users: list[str]) -> PushConstant:
        type = self._variables[id].type
        offset = min((member.offset or 0 for member in type.members), default=0)
        size = None if type.size is None else type.size - offset
        return PushConstant(id, self._name(id, type), type, offset, size, users)

    def _spec_constants(self) -> list[SpecConstant]:
        return [
            SpecConstant(
                each.result,
                self._module.name_of(each.result),
                spec_id,
                Type(self._table, each.type),
                self._constants.scalars[each.result],
            )
            for each in self._module.find(
                Op.SpecConstant, Op.SpecConstantTrue, Op.SpecConstantFalse
            )
            if each.result_id in self._constants.scalars
            and (spec_id := self._decoration(each.result, Decoration.SpecId)) is not None
        ]


def _has_workgroups(model: Any) -> bool:
    return getattr(model, "name", "").startswith(("GLCompute", "Kernel", "Task", "Mesh"))


def _opaque_kind(type: Type) -> DescriptorType | None:
    if type.kind == "sampled_image":
        is_buffer = type.element is not None and type.element.dim == Dim.Buffer
        return (
            DescriptorType.UNIFORM_TEXEL_BUFFER
            if is_buffer
            else DescriptorType.COMBINED_IMAGE_SAMPLER
        )
    if type.kind != "image":
        return _PLAIN_KINDS.get(type.kind)
    if type.dim == Dim.SubpassData:
        return DescriptorType.INPUT_ATTACHMENT
    if type.sampled == _READ_AND_WRITTEN:
        is_buffer = type.dim == Dim.Buffer
        return DescriptorType.STORAGE_TEXEL_BUFFER if is_buffer else DescriptorType.STORAGE_IMAGE
    return (
        DescriptorType.UNIFORM_TEXEL_BUFFER
        if type.dim == Dim.Buffer
        else DescriptorType.SAMPLED_IMAGE
    )
