"""The Builder's functions, entry points and linkage."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from typing import Any, TypedDict, Unpack, overload

from spvtables._analysis.control.enclosing_block import LINES
from spvtables._binary.operands.typed_operands import table_of
from spvtables._binary.tables.known import OP, STAGE
from spvtables._build.emitting import flow
from spvtables._build.emitting.checking import check_return
from spvtables._build.emitting.cursor import Cursor
from spvtables._build.emitting.emitter import Emitter
from spvtables._build.emitting.undoing import assign, whole_block, whole_call
from spvtables._build.expressions.coercion import fit
from spvtables._build.expressions.constants import is_value, plain
from spvtables._build.expressions.memory import global_variable
from spvtables._build.values import Argument, Integer, Reference, Value
from spvtables._core.errors import EditError, EditOperandError, brief
from spvtables._core.ids import Id
from spvtables._edit.safety import make
from spvtables.enums import (
    Decoration,
    ExecutionMode,
    ExecutionModel,
    FunctionControl,
    LinkageType,
    StorageClass,
)

_NEED_A_SIZE = STAGE("GLCompute TaskNV TaskEXT MeshNV MeshEXT")


class _Options(TypedDict, total=False):
    name: str | None
    control: FunctionControl
    export: str | None


class Functions:
    _emitter: Emitter

    @overload
    def function(
        self, return_type: Id, /, **options: Unpack[_Options]
    ) -> AbstractContextManager[tuple[Id]]: ...
    @overload
    def function(
        self, return_type: Id, a: Id, /, **options: Unpack[_Options]
    ) -> AbstractContextManager[tuple[Id, Value]]: ...
    @overload
    def function(
        self, return_type: Id, a: Id, b: Id, /, **options: Unpack[_Options]
    ) -> AbstractContextManager[tuple[Id, Value, Value]]: ...
    @overload
    def function(
        self, return_type: Id, a: Id, b: Id, c: Id, /, **options: Unpack[_Options]
    ) -> AbstractContextManager[tuple[Id, Value, Value, Value]]: ...
    @overload
    def function(
        self, return_type: Id, /, *more: Id, **options: Unpack[_Options]
    ) -> AbstractContextManager[tuple[Any, ...]]: ...

    @whole_block
    def function(
        self,
        return_type: Id,
        /,
        *parameter_types: Id,
        name: str | None = None,
        control: FunctionControl = FunctionControl.None_,
        export: str | None = None,
    ) -> Iterator[tuple[Any, ...]]:
        """The `with` block is the body of a new function. Another function may be open meanwhile.

        `as` takes a tuple of the function's id and its parameters.

        Args:
            return_type: The type of its result. If that is void, it returns at the end of the
                block.
            parameter_types: The type of each parameter.
            name: A name for debuggers and reflection.
            control: A hint for the driver.
            export: The name under which other modules can import it.

        Raises:
            EditError: It has a result, but can reach its end without returning one.
        """
        e, outer = self._emitter, self._emitter.cursor
        id, parameters = _start_function(e, return_type, parameter_types, name, control)
        if export is not None:
            self.export(id, export)
        _start_body(e)
        yield id, *parameters
        _end_function(e, id, outer)

    @whole_block
    def entry_point(
        self,
        model: ExecutionModel,
        name: str = "main",
        *,
        local_size: Integer | Sequence[Integer] | None = None,
    ) -> Iterator[Id]:
        """The `with` block is the body of a new entry point. `as` takes its function's id.

        A fragment shader gets `OriginUpperLeft`. Add other modes with `OpExecutionMode`. `finish`
        lists the interface.

        Args:
            model: Its stage.
            name: What the application calls it.
            local_size: The size of a workgroup: up to three ints or constants. A stage that has
                workgroups gets 1 for each that is left out.

        Raises:
            EditError: `model` is no `ExecutionModel`, or a size is below 1.
        """
        e, outer = self._emitter, self._emitter.cursor
        if table_of(model) != "ExecutionModel":
            raise EditOperandError(
                f"entry_point takes a member such as ExecutionModel.GLCompute, not {brief(model)}"
            )
        assign(e.module, e.notes, "stage", model)
        id, _ = _start_function(e, e.OpTypeVoid(), (), name)
        _start_body(e)
        e.OpEntryPoint(model, id, name)
        if model == STAGE.Fragment:
            e.OpExecutionMode(id, ExecutionMode.OriginUpperLeft)
        if local_size is not None or model in _NEED_A_SIZE:
            _set_local_size(e, id, 1 if local_size is None else plain(local_size))
        yield id
        _end_function(e, id, outer)

    def compute(
        self, x: Integer = 1, y: Integer = 1, z: Integer = 1, /, *, name: str = "main"
    ) -> AbstractContextManager[Id]:
        """The `entry_point` called `name` of a compute shader with workgroups of `x`, `y`, `z`."""
        return self.entry_point(ExecutionModel.GLCompute, name, local_size=(x, y, z))

    def vertex(self, name: str = "main") -> AbstractContextManager[Id]:
        """The `entry_point` called `name` of a vertex shader."""
        return self.entry_point(ExecutionModel.Vertex, name)

    def fragment(self, name: str = "main") -> AbstractContextManager[Id]:
        """The `entry_point` called `name` of a fragment shader."""
        return self.entry_point(ExecutionModel.Fragment, name)

    @whole_call
    def call(self, function: Id, /, *arguments: Argument) -> Value:
        """Call `function`, and give its result. `arguments` are values, or what `constant` takes.

        Raises:
            EditError: The arguments do not fit its parameters.
        """
        e = self._emitter
        function = e.id(function, "call", "the function")
        definition = e.module.definition(function)
        if definition is None or definition._number != OP.Function:
            raise EditError(f"call: {e.describe(function)} is no function; define it first")
        parameters = e.types[definition.ids[-1]].members
        if len(arguments) != len(parameters):
            wanted = ", ".join(map(e.type_name, parameters))
            raise EditError(
                f"{e.describe(function)} takes ({wanted}); "
                f"give it {len(parameters)} arguments, not {len(arguments)}"
            )
        pairs = zip(parameters, arguments, strict=True)
        values = [fit(e, type, argument, "call") for type, argument in pairs]
        return e.OpFunctionCall(definition.type, function, *values)

    @whole_call
    def return_(self, value: Argument | None = None) -> None:
        """Leave the function. `value` is its result: a value, or anything that `constant` takes.

        Raises:
            EditError: `value` does not fit the function's type.
        """
        e = self._emitter
        e.cursor.enter_block("return_")
        function = e.cursor.function("return_")
        check_return(e.module, function, has_value=value is not None)
        if value is None:
            e.OpReturn()
        else:
            e.OpReturnValue(fit(e, e.types[function.type], value, "return_"))

    def discard(self) -> None:
        """End a fragment shader's invocation, so that it writes nothing."""
        self._emitter.OpKill()

    def export(self, what: Reference, name: str) -> None:
        """Let other modules import `what`, a function or a global variable, as `name`."""
        self._emitter.OpDecorate(what, Decoration.LinkageAttributes, name, LinkageType.Export)

    @whole_call
    def import_function(self, name: str, return_type: Id, /, *parameter_types: Id) -> Id:
        """A function to `call`, whose body comes from another module when the two are linked.

        Args:
            name: What that module exports it as.
            return_type: The type of its result.
            parameter_types: The type of each parameter.
        """
        e, outer = self._emitter, self._emitter.cursor
        id, _ = _start_function(e, return_type, parameter_types, name)
        e.OpFunctionEnd()
        e.OpDecorate(id, Decoration.LinkageAttributes, name, LinkageType.Import)
        e.go_to(outer)
        return id

    @whole_call
    def import_variable(
        self, name: str, type: Id, storage: StorageClass = StorageClass.Private
    ) -> Value:
        """A pointer to a global variable that another module defines.

        Args:
            name: What that module exports it as.
            type: What it holds.
            storage: Its storage class.
        """
        e = self._emitter
        variable = global_variable(e, e.type(type, "import_variable"), storage, name)
        e.OpDecorate(variable, Decoration.LinkageAttributes, name, LinkageType.Import)
        return variable


def _cursor_between_functions(e: Emitter) -> Cursor:
    """The end of the module, or the place before a function that is still open there."""
    cursor = Cursor(e.module, strict=True)
    if not cursor.is_in_function():
        return cursor
    first = cursor.function("function")
    while (previous := e.module.previous(first)) and previous._number in LINES:
        first = previous
    return cursor.move(first, after=False)


def _start_function(
    e: Emitter,
    return_type: Id,
    parameter_types: tuple[Id, ...],
    name: str | None,
    control: FunctionControl = FunctionControl.None_,
) -> tuple[Id, list[Value]]:
    for each in (return_type, *parameter_types):
        e.type(each, "function", "each argument")
    type = e.OpTypeFunction(return_type, *parameter_types)
    e.go_to(_cursor_between_functions(e))
    id = e.OpFunction(return_type, control, type)
    e.name(id, name)
    return id, [e.OpFunctionParameter(each) for each in parameter_types]


def _start_body(e: Emitter) -> None:
    label = e.module.definition(e.OpLabel())
    assert label is not None
    e.note(e.module.insert_after(label, make(e.module, OP.FunctionEnd)))
    e.cursor.move(label, after=True)


def _end_function(e: Emitter, id: Id, outer: Cursor) -> None:
    if e.cursor.is_block_open():
        if flow.current_block(e) in e.notes.unreached:
            e.OpUnreachable()
        elif e.types.of_value(id).is_void:
            e.OpReturn()
        else:
            raise EditError(
                f"the function {e.describe(id)} can reach its end without a result; "
                "end it with b.return_(value)"
            )
    e.go_to(outer)


def _set_local_size(e: Emitter, function: Id, size: Any) -> None:
    sizes = list(map(plain, size)) if isinstance(size, Sequence) else [size]
    if not 0 < len(sizes) <= 3 or any(not is_value(each) and each < 1 for each in sizes):
        raise EditOperandError(f"give local_size one to three positive sizes, not {brief(size)}")
    sizes += [1] * (3 - len(sizes))
    if values := [each for each in sizes if is_value(each)]:
        type = e.value(values[0], "entry_point", "a size")._info
        constants = [fit(e, type, each, "local_size") for each in sizes]
        e.OpExecutionModeId(function, ExecutionMode.LocalSizeId, *constants)
    else:
        e.OpExecutionMode(function, ExecutionMode.LocalSize, *sizes)
