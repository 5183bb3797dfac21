"""The Builder's inputs, outputs and built-ins."""

from spvtables._analysis.interface.entry_points import entry_points
from spvtables._analysis.lookups import Lookups
from spvtables._analysis.snapshot import Snapshot
from spvtables._analysis.types.table import TypeInfo
from spvtables._binary.module import Module
from spvtables._binary.operands.typed_operands import table_of
from spvtables._binary.tables.known import DECORATION, STAGE, STORAGE
from spvtables._build.calls import whole_call
from spvtables._build.functions import Functions
from spvtables._build.remembered import Remembered
from spvtables._build.resources import Resources
from spvtables._core.errors import EditError, EditOperandError, brief
from spvtables._core.ids import Id
from spvtables._core.interface_facts import BuiltInFacts
from spvtables._edit.directory import Directory
from spvtables._generated import roles
from spvtables._generated.built_ins import BUILT_INS
from spvtables.enums import BuiltIn, Decoration, ExecutionMode, StorageClass

_NO_FACTS = BuiltInFacts()


class _BuiltInVariables(Directory[tuple[int, int | None]]):
    opcodes = roles.VARIABLES

    def key_of(self, lookups: Lookups, id: int) -> tuple[int, int | None] | None:
        built_in = lookups.annotations.value(id, DECORATION.BuiltIn)
        return None if built_in is None else (built_in, lookups.types.of_value(id).storage_class)


class StageVariables(Resources, Functions):
    def __init__(self, module: Module, *, check: bool) -> None:
        super().__init__(module, check=check)
        # The variables made here, which `finish` fits to the stages that use them.
        self._stage_variables: Remembered[BuiltInFacts] = Remembered(module)

    @whole_call
    def input(
        self,
        type: Id,
        *,
        location: int,
        component: int | None = None,
        flat: bool = False,
        name: str | None = None,
    ) -> Id:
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
        variable = self._located(type, StorageClass.Input, location, component, name)
        if flat:
            self.OpDecorate(variable, Decoration.Flat)
        return variable

    @whole_call
    def output(
        self, type: Id, *, location: int, component: int | None = None, name: str | None = None
    ) -> Id:
        """A pointer to a new output of the stage.

        Args:
            type: What it holds.
            location: The number by which it is matched with the next or the previous stage.
            component: The component of that location at which it starts.
            name: A name for debuggers and reflection.

        Raises:
            EditError: The type holds a bool.
        """
        return self._located(type, StorageClass.Output, location, component, name)

    @whole_call
    def built_in(
        self,
        which: BuiltIn,
        type: Id | None = None,
        *,
        output: bool | None = None,
        name: str | None = None,
    ) -> Id:
        """A pointer to a built-in's variable: the module's own, or else a new one.

        Args:
            which: The built-in.
            type: Its type, if that is not the one that Vulkan gives it.
            output: Whether it is an output, if the entry point that was opened last does not tell.
            name: A name for debuggers and reflection.

        Raises:
            EditError: It needs a `type`, as an array of any length does.
        """
        if table_of(which) != "BuiltIn":
            raise EditOperandError(f"give built_in a member of BuiltIn, not {brief(which)}")
        facts = BUILT_INS.get(which, _NO_FACTS)
        is_output = self._is_output(facts) if output is None else output
        storage = StorageClass.Output if is_output else StorageClass.Input
        for known in _BuiltInVariables.read(self._module).get((which, storage), ()):
            if type in (None, self._types.of_value(known).element_id):
                return known
        type = self._type_of_built_in(which, facts) if type is None else type
        variable = self._global(Id(self._type(type, "built_in").id), storage, name)
        self.OpDecorate(variable, Decoration.BuiltIn, which)
        if facts.decoration is not None:
            self.OpDecorate(variable, Decoration(facts.decoration))
        self._stage_variables.add(variable, facts)
        return variable

    def _located(
        self,
        type: Id,
        storage: StorageClass,
        location: int,
        component: int | None,
        name: str | None,
    ) -> Id:
        if self._types.contains(self._type(type, storage.name.lower()), _is_bool):
            raise EditError("a bool cannot pass between stages; use a 32-bit integer")
        variable = self._global(type, storage, name)
        self.OpDecorate(variable, Decoration.Location, location)
        if component is not None:
            self.OpDecorate(variable, Decoration.Component, component)
        self._stage_variables.add(variable, _NO_FACTS)
        return variable

    def _is_output(self, facts: BuiltInFacts) -> bool:
        if self._stage in facts.output or self._stage in facts.input:
            return self._stage in facts.output
        return bool(facts.output) and STAGE.Fragment not in facts.input

    def _type_of_built_in(self, which: BuiltIn, facts: BuiltInFacts) -> Id:
        shape = facts.shape
        if facts.constant and not facts.input:
            raise EditError(f"{which.name} is a constant; decorate a constant() with it")
        if shape is None or shape.length == 0:
            raise EditError(f"{which.name} has no one type; give built_in the type that you need")
        if shape.scalar == "bool":
            type = self.OpTypeBool()
        else:
            width = shape.width or 32
            type = self.OpTypeFloat(width) if shape.scalar == "float" else self.OpTypeInt(width, 0)
        type = self.OpTypeVector(type, shape.components) if shape.components > 1 else type
        type = self.OpTypeMatrix(type, shape.columns) if shape.columns > 1 else type
        return self.array(type, shape.length) if shape.length else type

    def _fit_to_stages(self) -> None:
        """What a variable needs only once it is known which entry points list it."""
        entries = Snapshot.of(self._module).derived(entry_points) if self._stage_variables else []
        annotations = Lookups.of(self._module).annotations
        modes: dict[tuple[int, int], None] = {}
        for entry in entries:
            for variable in filter(self._stage_variables.__contains__, entry.interface):
                pointer = self._types.of_value(variable)
                mode = self._stage_variables.get(variable, _NO_FACTS).mode
                if mode is not None and mode not in entry.modes:
                    modes[entry.function, mode] = None
                if (
                    (entry.stage, pointer.storage_class) == (STAGE.Fragment, STORAGE.Input)
                    and self._types.contains(pointer.element, _cannot_be_interpolated)
                    and not annotations.has(variable, DECORATION.Flat)
                ):
                    self.OpDecorate(Id(variable), Decoration.Flat)
        for function, mode in modes:
            self.OpExecutionMode(Id(function), ExecutionMode(mode))


def _is_bool(type: TypeInfo) -> bool:
    return type.is_bool


def _cannot_be_interpolated(type: TypeInfo) -> bool:
    return type.is_int or type.width == 64
