"""The Builder's functions and entry points."""

from collections.abc import Iterator, Sequence
from typing import Any

from spvtables._analysis.control.enclosing_block import LINES
from spvtables._binary.module import Module
from spvtables._binary.operands.typed_operands import table_of
from spvtables._binary.tables.known import OP, STAGE
from spvtables._build.calls import assign, whole_block, whole_call
from spvtables._build.cursor import Cursor
from spvtables._build.flow import Flow
from spvtables._core.errors import EditError, EditOperandError, brief
from spvtables._core.ids import Id
from spvtables._edit.safety import make
from spvtables.enums import ExecutionMode, ExecutionModel, FunctionControl

_NEED_A_SIZE = STAGE("GLCompute TaskNV TaskEXT MeshNV MeshEXT")


class Functions(Flow):
    def __init__(self, module: Module, *, check: bool) -> None:
        super().__init__(module, check=check)
        # The stage of the entry point that was opened last.
        self._stage: int | None = None

    @whole_block
    def function(
        self,
        return_type: Id,
        /,
        *parameter_types: Id,
        name: str | None = None,
        control: FunctionControl = FunctionControl.None_,
    ) -> Iterator[tuple[Id, ...]]:
        """The `with` block is the body of a new function. Another function may be open meanwhile.

        `as` takes a tuple of the function's id and those of its parameters.

        Args:
            return_type: The type of its result. If that is void, it returns at the end of the
                block.
            parameter_types: The type of each parameter.
            name: A name for debuggers and reflection.
            control: A hint for the driver.

        Raises:
            EditError: It has a result, but can reach its end without returning one.
        """
        for type in (return_type, *parameter_types):
            self._type(type, "function", "each argument")
        outer, ids = self._cursor, self._start_function(return_type, parameter_types, name, control)
        yield ids
        self._end_function(ids[0], outer)

    @whole_block
    def entry_point(
        self,
        model: ExecutionModel,
        name: str = "main",
        *,
        local_size: int | Sequence[int] | None = None,
    ) -> Iterator[Id]:
        """The `with` block is the body of a new entry point. `as` takes its function's id.

        A fragment shader gets `OriginUpperLeft`. Add other modes with `OpExecutionMode`. `finish`
        lists the interface.

        Args:
            model: Its stage.
            name: What the application calls it.
            local_size: The size of a workgroup: up to three plain ints or ids of constants. A stage
                that has workgroups gets 1 for each that is left out.

        Raises:
            EditError: `model` is no `ExecutionModel`, or a size is below 1.
        """
        if table_of(model) != "ExecutionModel":
            raise EditOperandError(
                f"entry_point takes a member such as ExecutionModel.GLCompute, not {brief(model)}"
            )
        assign(self._module, self, "_stage", model)
        outer, (id,) = self._cursor, self._start_function(self.OpTypeVoid(), (), name)
        self.OpEntryPoint(model, id, name)
        if model == STAGE.Fragment:
            self.OpExecutionMode(id, ExecutionMode.OriginUpperLeft)
        if local_size is not None or model in _NEED_A_SIZE:
            self._set_local_size(id, 1 if local_size is None else local_size)
        yield id
        self._end_function(id, outer)

    @whole_call
    def call(self, function: Id, /, *arguments: Any) -> Id:
        """Call `function`, and give its result. `arguments` are ids, or what `constant` takes.

        Raises:
            EditError: The arguments do not fit its parameters.
        """
        definition = self._module.definition(self._id(function, "call", "the function"))
        if definition is None or definition._number != OP.Function:
            raise EditError(f"call: {self._describe(function)} is no function; define it first")
        parameters = self._types[definition.ids[-1]].members
        if len(arguments) != len(parameters):
            wanted = ", ".join(map(self._type_name, parameters))
            raise EditError(
                f"{self._describe(function)} takes ({wanted}); "
                f"give it {len(parameters)} arguments, not {len(arguments)}"
            )
        pairs = zip(parameters, arguments, strict=True)
        values = [self._value(type, argument, "call") for type, argument in pairs]
        return self.OpFunctionCall(definition.type, function, *values)

    def _cursor_between_functions(self) -> Cursor:
        """The end of the module, or the place before a function that is still open there."""
        module, cursor = self._module, Cursor(self._module, strict=True)
        if not cursor.is_in_function():
            return cursor
        first = cursor.function("function")
        while (previous := module.previous(first)) and previous._number in LINES:
            first = previous
        return cursor.move(first, after=False)

    def _start_function(
        self,
        return_type: Id,
        parameter_types: tuple[Id, ...],
        name: str | None,
        control: FunctionControl = FunctionControl.None_,
    ) -> tuple[Id, ...]:
        module, type = self._module, self.OpTypeFunction(return_type, *parameter_types)
        assign(module, self, "_cursor", self._cursor_between_functions())
        id = self._name(self.OpFunction(return_type, control, type), name)
        parameters = [self.OpFunctionParameter(each) for each in parameter_types]
        label = module.definition(self.OpLabel())
        assert label is not None
        self._note(module.insert_after(label, make(module, OP.FunctionEnd)))
        self._cursor.move(label, after=True)
        return id, *parameters

    def _end_function(self, id: Id, outer: Cursor) -> None:
        if self._cursor.is_block_open():
            if self.current_block in self._unreached:
                self.OpUnreachable()
            elif self._types.of_value(id).is_void:
                self.OpReturn()
            else:
                raise EditError(
                    f"the function {self._describe(id)} can reach its end without a result; "
                    "end it with b.return_(value)"
                )
        assign(self._module, self, "_cursor", outer)

    def _set_local_size(self, function: Id, size: int | Sequence[int]) -> None:
        sizes = list(size) if isinstance(size, Sequence) else [size]
        if not 0 < len(sizes) <= 3 or any(not isinstance(e, Id) and e < 1 for e in sizes):
            raise EditOperandError(
                f"give local_size one to three positive sizes, not {brief(size)}"
            )
        sizes += [1] * (3 - len(sizes))
        if ids := [each for each in sizes if isinstance(each, Id)]:
            type = self._type_of(ids[0], "entry_point", "a size")
            constants = [self._value(type, each, "local_size") for each in sizes]
            self.OpExecutionModeId(function, ExecutionMode.LocalSizeId, *constants)
        else:
            self.OpExecutionMode(function, ExecutionMode.LocalSize, *sizes)
