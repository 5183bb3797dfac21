"""The Builder's inputs, outputs and built-ins."""

from typing import Any, Self, SupportsIndex, overload

from spvtables._analysis.types.table import TypeInfo
from spvtables._build.emitting.emitter import Emitter
from spvtables._build.emitting.undoing import whole_call
from spvtables._build.expressions import memory
from spvtables._build.expressions.built_ins import built_in
from spvtables._build.values import Value
from spvtables._core.errors import EditError
from spvtables._core.ids import Id
from spvtables._core.interface_facts import BuiltInFacts
from spvtables.enums import BuiltIn, Decoration, StorageClass


class _Loaded:
    """A built-in input, which is loaded each time that it is asked for."""

    def __init__(self, name: str) -> None:
        self._name = name

    @overload
    def __get__(self, builder: None, owner: type) -> Self: ...
    @overload
    def __get__(self, builder: "StageVariables", owner: type) -> Value: ...

    def __get__(self, builder: "StageVariables | None", owner: type) -> Any:
        if builder is None:
            return self
        e = builder._emitter
        with e.module._transaction():
            return memory.load(e, built_in(e, BuiltIn[self._name], None, False, None))


class StageVariables:
    _emitter: Emitter

    global_id = _Loaded("GlobalInvocationId")
    local_id = _Loaded("LocalInvocationId")
    local_index = _Loaded("LocalInvocationIndex")
    workgroup_id = _Loaded("WorkgroupId")
    num_workgroups = _Loaded("NumWorkgroups")
    subgroup_id = _Loaded("SubgroupId")
    subgroup_index = _Loaded("SubgroupLocalInvocationId")
    subgroup_size = _Loaded("SubgroupSize")
    num_subgroups = _Loaded("NumSubgroups")
    vertex_index = _Loaded("VertexIndex")
    instance_index = _Loaded("InstanceIndex")
    frag_coord = _Loaded("FragCoord")

    @whole_call
    def input(
        self,
        type: Id,
        *,
        location: SupportsIndex,
        component: SupportsIndex | None = None,
        flat: bool = False,
        name: str | None = None,
    ) -> Value:
        """A pointer to a new input of the stage.

        Args:
            type: What it holds.
            location: The number by which it is matched with the next or the previous stage.
            component: The component of that location at which it starts.
            flat: Turn interpolation off. `finish` does that for a fragment shader's integers.
            name: A name for debuggers and reflection.

        Raises:
            EditError: The type holds a bool.
        """
        variable = _located(self._emitter, type, StorageClass.Input, location, component, name)
        if flat:
            self._emitter.OpDecorate(variable, Decoration.Flat)
        return variable

    @whole_call
    def output(
        self,
        type: Id,
        *,
        location: SupportsIndex,
        component: SupportsIndex | None = None,
        name: str | None = None,
    ) -> Value:
        """A pointer to a new output of the stage.

        Args:
            type: What it holds.
            location: The number by which it is matched with the next or the previous stage.
            component: The component of that location at which it starts.
            name: A name for debuggers and reflection.

        Raises:
            EditError: The type holds a bool.
        """
        return _located(self._emitter, type, StorageClass.Output, location, component, name)

    @whole_call
    def built_in(
        self,
        which: BuiltIn,
        type: Id | None = None,
        *,
        output: bool | None = None,
        name: str | None = None,
    ) -> Value:
        """A pointer to a built-in: the module's own, also in a block, or else a new variable.

        Where a stage has one for each vertex or primitive, it points to an array of them.

        Args:
            which: The built-in.
            type: Its type, if that is not the one that Vulkan gives it.
            output: Whether it is an output, if the entry point that was opened last does not tell.
            name: A name for debuggers and reflection.

        Raises:
            EditError: It needs a `type`, as an array of any length does.
        """
        e = self._emitter
        return built_in(e, which, None if type is None else e.type(type, "built_in"), output, name)


def _located(
    e: Emitter,
    type: Id,
    storage: StorageClass,
    location: SupportsIndex,
    component: SupportsIndex | None,
    name: str | None,
) -> Value:
    held = e.type(type, storage.name.lower())
    if e.types.contains(held, _is_bool):
        raise EditError("a bool cannot pass between stages; use a 32-bit integer")
    variable = memory.global_variable(e, held, storage, name)
    e.OpDecorate(variable, Decoration.Location, location)
    if component is not None:
        e.OpDecorate(variable, Decoration.Component, component)
    e.notes.stage_variables.add(variable.id, BuiltInFacts())
    return variable


def _is_bool(type: TypeInfo) -> bool:
    return type.is_bool
