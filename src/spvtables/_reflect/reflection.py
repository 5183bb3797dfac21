"""Reads a module's interface."""

from collections.abc import Mapping
from functools import cached_property

from spvtables._analysis.control.bodies import Bodies
from spvtables._analysis.control.calls import Calls
from spvtables._analysis.interface.entry_points import Entry
from spvtables._analysis.interface.variable_access import READ, WRITE, Access
from spvtables._analysis.snapshot import Snapshot
from spvtables._analysis.values.constants import Constants
from spvtables._binary.module import Module, checked_module
from spvtables._binary.tables.known import BUILT_IN, DECORATION, OP, STORAGE
from spvtables._core.ids import Id
from spvtables._reflect.choosing import EntryChoice, chosen_entries
from spvtables._reflect.decorations import enumerant
from spvtables._reflect.host.shapes import Shapes
from spvtables._reflect.interface import EntryPoint, Interface, SpecConstant, Variable
from spvtables._reflect.modes import Modes
from spvtables._reflect.specialising import SpecValue, SpecValues, by_spec_id, settables
from spvtables._reflect.types import Type
from spvtables._reflect.usage import Usage
from spvtables._reflect.variables import Variables, is_private

_STAGE_SIDES = (STORAGE.Input, STORAGE.Output)
_HEAPS = (BUILT_IN.ResourceHeapEXT, BUILT_IN.SamplerHeapEXT)


def reflect(
    module: Module, *, entry_point: EntryChoice = None, spec_constants: SpecValues | None = None
) -> Interface:
    """What a module takes from the application. Later edits do not change the result.

    Args:
        module: The module to read.
        entry_point: A name, a `ShaderStage` or its name, an `ExecutionModel` or an `EntryPoint`.
            The result then holds only the entry points that match, and what they use and do.
        spec_constants: Values by specialisation id or by name. Counts, sizes and workgroup sizes
            follow them, and the other constants keep their defaults.

    Raises:
        UnknownNameError: The module has no such entry point or constant.
        EncodeError: A constant cannot hold its value, or is given two.
        DecodeError: An entry point is cut short.
    """
    given = by_spec_id(spec_constants, [Snapshot.of(checked_module(module))])
    return Reflection(module, entry_point, given).interface


class Reflection:
    """`interface` is the result, and `entries` holds its entry points as the analyses know them."""

    def __init__(self, module: Module, choice: EntryChoice, given: Mapping[int, SpecValue]) -> None:
        snapshot = self.snapshot = Snapshot.of(module)
        numbers = {id: value for id, value in given.items() if not isinstance(value, tuple)}
        self.constants = Constants(snapshot, numbers) if numbers else snapshot.derived(Constants)
        self.calls = snapshot.derived(Calls)
        self.entries = chosen_entries(module, choice)
        self.variables = Variables(snapshot, self.constants)
        self._modes = Modes(snapshot, self.constants)
        self._storage = {
            id: words[3] for id in self.calls.used_by if len(words := snapshot.definitions[id]) > 3
        }
        self.usage = Usage(self.entries, self.calls.used_by)
        self.interface = self._interface(is_narrowed=choice is not None)

    @cached_property
    def shapes(self) -> Shapes:
        return Shapes()

    def functions(self, entries: int) -> set[int]:
        """The functions that a mask of entry points reaches."""
        return {id for id, mask in self.calls.reached_by.items() if mask & entries}

    def _interface(self, *, is_narrowed: bool) -> Interface:
        variables, users, kinds = self.variables, self.usage.users, {}
        heaps = dict.fromkeys(_HEAPS, 0)
        pushed: list[int] = []
        uniforms: list[Variable] = []
        others: list[Variable] = []
        for id, storage in self._storage.items():
            if storage in _STAGE_SIDES or (is_narrowed and not self.usage.masks[id]):
                continue
            stated = variables.decorations.own(id)
            if (kind := variables.kind_of(id, storage)) is not None:
                kinds[id] = kind
            elif storage == STORAGE.PushConstant:
                pushed.append(id)
            elif storage == STORAGE.UniformConstant and DECORATION.Location in stated:
                uniforms.append(variables.variable(id, storage, users(id)))
            elif (built_in := stated.value(DECORATION.BuiltIn)) is not None and built_in in heaps:
                heaps[built_in] |= self.usage.masks[id]
            elif not is_private(self.snapshot.definitions[id]):
                others.append(variables.variable(id, storage, users(id)))
        # In a library, which has no entry point, all code counts.
        functions = (
            self.functions(self.usage.chosen) if self.entries else set(self.calls.reached_by)
        )
        access = self._access([*kinds, *pushed], functions)
        resources = [variables.resource(id, kind, users(id), access) for id, kind in kinds.items()]
        push_constants = [variables.push_constant(id, users(id), access) for id in pushed]
        memory = self._workgroup_memory(others)
        return Interface(
            [
                self._entry_point(entry, heaps, memory.get(entry.number, 0))
                for entry in self.entries
            ],
            resources,
            push_constants,
            self._spec_constants(),
            tuple(uniforms),
            tuple(others),
            self._heap_blocks(functions),
        )

    def _workgroup_memory(self, variables: list[Variable]) -> dict[int, int | None]:
        """By the entry point's number."""
        shared = [each.id for each in variables if each.storage_class == STORAGE.Workgroup]
        used = self.usage.by_entry(shared) if shared else {}
        distinct = {id(ids): ids for ids in used.values()}
        sizes = {key: self.variables.workgroup_memory(ids) for key, ids in distinct.items()}
        return {number: sizes[id(ids)] for number, ids in used.items()}

    def _access(self, variables: list[int], functions: set[int]) -> Access:
        # A graph has no code that mentions its tensors: it lists its inputs, then its outputs.
        listed = []
        for entry in self.entries:
            if entry.stage is None:
                graph_type = self.snapshot.types.of_value(entry.function).words
                inputs = graph_type[2] if len(graph_type) > 2 else 0
                listed += [(id, READ) for id in entry.interface[:inputs]]
                listed += [(id, WRITE) for id in entry.interface[inputs:]]
        return Access(self.snapshot, variables, functions, listed)

    def _entry_point(self, entry: Entry, heaps: dict[int, int], memory: int | None) -> EntryPoint:
        variables, storage = self.variables, self._storage
        inputs, outputs = (
            [
                variables.stage_variable(id, entry.stage)
                for id in dict.fromkeys(entry.interface)
                if storage.get(id) == side
            ]
            for side in _STAGE_SIDES
        )
        local_size, spec_ids = self._modes.workgroup(entry)
        is_conditional = entry.words[0] & 0xFFFF == OP.ConditionalEntryPointINTEL
        return EntryPoint(
            Id(entry.function),
            entry.name,
            enumerant("ExecutionModel", entry.stage),
            local_size,
            inputs,
            outputs,
            modes=self._modes.of(entry),
            local_size_spec_ids=spec_ids,
            workgroup_memory=memory,
            uses=self.usage.uses(entry),
            uses_resource_heap=bool(heaps[BUILT_IN.ResourceHeapEXT] >> entry.number & 1),
            uses_sampler_heap=bool(heaps[BUILT_IN.SamplerHeapEXT] >> entry.number & 1),
            condition=Id(entry.words[1]) if is_conditional else None,
        )

    def _heap_blocks(self, functions: set[int]) -> tuple[Type, ...]:
        snapshot, found = self.snapshot, dict[int, int | None]()
        for index in snapshot.indices(OP.BufferPointerEXT):
            words = snapshot.words[index]
            if len(words) > 2 and snapshot.derived(Bodies).function_at[index] in functions:
                pointer = snapshot.types[words[1]]
                # Where the pointer is untyped, the instructions that use it name the block.
                users = (snapshot.words[user] for user in snapshot.users(words[2]))
                named = (each[3] for each in users if each[4:5] == words[2:3])
                found |= dict.fromkeys((pointer.element.id, *named), pointer.storage_class)
        return tuple(
            self.variables.as_block(self.variables.table.type(id), storage)
            for id, storage in found.items()
            if snapshot.types[id].is_struct
        )

    def _spec_constants(self) -> list[SpecConstant]:
        type = self.variables.table.type
        return [
            SpecConstant(Id(each.id), each.name, each.spec_id, type(each.type_id), each.default)
            for each in self.snapshot.derived(settables)
            if each.default is not None
        ]
