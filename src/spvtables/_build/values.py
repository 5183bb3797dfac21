"""The Builder's calls that work out types: pointers into memory, loads and stores."""

from collections.abc import Iterator
from typing import Any

from spvtables._analysis.lookups import Lookups
from spvtables._analysis.types.table import TypeInfo
from spvtables._analysis.types.walk import parts_of
from spvtables._binary.module import Module
from spvtables._binary.tables.known import OP, STORAGE
from spvtables._build.calls import whole_call
from spvtables._build.core import BuilderCore
from spvtables._build.remembered import Remembered
from spvtables._core.errors import EditError, EditOperandError, brief, suggestion
from spvtables._core.ids import Id
from spvtables._edit.spec_constants import is_truth_value, plain_value
from spvtables._generated.builder_methods import Operand
from spvtables.enums import Decoration, MemoryAccess, MemorySemantics, Scope, StorageClass

Index = Id | int | str

_COMPONENTS = {name: index for names in ("xyzw", "rgba") for index, name in enumerate(names)}
_COPY_LOGICAL_FROM = (1, 4)
_ADDRESS_BYTES = 8


class Values(BuilderCore):
    def __init__(self, module: Module, *, check: bool) -> None:
        super().__init__(module, check=check)
        # A type that was laid out for a buffer -> the user's type that it is a copy of.
        self._plain_types: Remembered[int] = Remembered(module)

    def type_of(self, value: Id, /) -> Id:
        """The type of `value`.

        Raises:
            EditError: The id is not that of a value.
        """
        return Id(self._type_of(value, "type_of", "the argument").id)

    @whole_call
    def access(self, base: Id, /, *indices: Index) -> Id:
        """A pointer to a part of what another points to. Its type is worked out.

        Args:
            base: The pointer to the whole.
            indices: Each is an id, a plain int, a member's name, or "x" to "w" for a vector.

        Raises:
            EditError: `base` is no pointer, or its type does not have such an index.
        """
        pointer = self._pointer(base, "access")
        type, chain = pointer.element, []
        for index in indices:
            number, part = self._part(type, index, "access")
            # A struct insists on a 32-bit constant, whatever the type of the one that was given.
            is_fixed = type.is_struct or not isinstance(index, Id)
            chain.append(self.constant(self.OpTypeInt(32, 0), number) if is_fixed else Id(index))
            type = part
        if not chain:
            return base
        storage = StorageClass(pointer.storage_class or 0)
        return self.OpAccessChain(self.OpTypePointer(storage, Id(type.id)), base, *chain)

    @whole_call
    def load(self, pointer: Id, /, *indices: Index) -> Id:
        """The value behind `pointer`, or behind `access(pointer, *indices)`.

        Raises:
            EditError: `pointer` is none, or an index does not fit.
        """
        self._pointer(pointer, "load")
        pointer = self.access(pointer, *indices)
        type = self._types.of_value(pointer)
        value = self.OpLoad(Id(type.element_id), pointer, *_alignment(type))  # type: ignore[arg-type]
        plain = self._plain_types.get(type.element_id, type.element_id)
        return value if plain == type.element_id else self._copied(value, self._types[plain])

    @whole_call
    def store(self, pointer: Id, value: Any, /) -> None:
        """Write `value`, an id or anything that `constant` takes, through `pointer`.

        Raises:
            EditError: The value's type is not the one that is pointed to.
        """
        type = self._pointer(pointer, "store")
        stored = self._value(type.element, value, "store")
        self.OpStore(pointer, stored, *_alignment(type))  # type: ignore[arg-type]

    @whole_call
    def extract(self, composite: Id, /, *indices: int | str) -> Id:
        """A part of a value.

        Args:
            composite: A vector, a matrix, an array or a struct.
            indices: Plain ints or names, as for `access`.

        Raises:
            EditError: The type does not have such an index, or one is not constant.
        """
        type, numbers = self._type_of(composite, "extract", "the composite"), []
        if type.is_pointer:
            raise EditError("extract takes a value; for a pointer, write load(pointer, index)")
        for index in indices:
            number, type = self._part(type, index, "extract")
            if number is None:
                raise EditError("extract takes constant indices; for others, use access()")
            numbers.append(number)
        return self.OpCompositeExtract(Id(type.id), composite, *numbers) if numbers else composite

    @whole_call
    def variable(self, type: Id, initial: Any = None, *, name: str | None = None) -> Id:
        """A pointer to a new variable of the open function.

        Args:
            type: What it holds.
            initial: An id, or anything that `constant` takes, to store in it here.
            name: A name for debuggers and reflection.

        Raises:
            EditError: No function is open, or `initial` does not fit the type.
        """
        self._type(type, "variable")
        pointer_type = self.OpTypePointer(StorageClass.Function, type)
        variable = self._name(self.OpVariable(pointer_type, StorageClass.Function), name)
        if initial is not None:
            self.store(variable, initial)
        return variable

    @whole_call
    def spec_constant(
        self, type: Id, default: float, *, spec_id: int, name: str | None = None
    ) -> Id:
        """A constant that the application can set when it makes a pipeline.

        Args:
            type: A bool, integer or float type.
            default: Its value otherwise.
            spec_id: The number by which the application sets it.
            name: A name for debuggers and reflection.

        Raises:
            EditError: `default` does not fit the type.
        """
        default = plain_value(default)
        if not self._type(type, "spec_constant").is_bool:
            id = self.OpSpecConstant(type, default)
        elif is_truth_value(default):
            id = self.OpSpecConstantTrue(type) if default else self.OpSpecConstantFalse(type)
        else:
            raise EditOperandError(f"a boolean constant cannot be {brief(default)}")
        self.OpDecorate(id, Decoration.SpecId, spec_id)
        return self._name(id, name)

    def barrier(self) -> None:
        """Wait for the whole workgroup, and see what it has written to workgroup memory."""
        semantics = MemorySemantics.AcquireRelease | MemorySemantics.WorkgroupMemory
        self.OpControlBarrier(Scope.Workgroup, Scope.Workgroup, semantics)

    def _value(self, type: TypeInfo, value: Any, name: str) -> Id:
        """`value` as an id of this very type."""
        if not isinstance(value, Id):
            is_literal = isinstance(plain_value(value), (int, float, tuple, list, range))
            return self.constant(Id(type.id), value) if is_literal else self._id(value, name, "it")
        given = self._type_of(value, name, "the operand")
        if given.id == type.id:
            return value
        if self._plain_types.get(given.id, given.id) == self._plain_types.get(type.id, type.id):
            return self._copied(value, type)
        advice = "load() it first" if given.is_pointer else "convert it first"
        raise EditError(
            f"{name} needs a value of type {self._type_name(type)}, but {self._describe(value)} "
            f"has the type {self._type_name(given)}; {advice}"
        )

    def _copied(self, value: Id, type: TypeInfo) -> Id:
        """The same value in a type that differs only in its layout."""
        if self._module._header.version >= _COPY_LOGICAL_FROM:
            return self.OpCopyLogical(Id(type.id), value)
        # Each frame holds a composite's new type, its parts still to copy, and those that are done.
        frames: list[tuple[TypeInfo, Iterator[tuple[Id, TypeInfo]], list[Id]]]
        frames = [(type, self._parts(value, type), [])]
        while True:
            wanted, waiting, done = frames[-1]
            for part, part_type in waiting:
                if self._types.of_value(part).id != part_type.id:
                    frames.append((part_type, self._parts(part, part_type), []))
                    break
                done.append(part)
            else:
                whole = self.OpCompositeConstruct(Id(wanted.id), *frames.pop()[2])
                if not frames:
                    return whole
                frames[-1][2].append(whole)

    def _parts(self, value: Id, type: TypeInfo) -> Iterator[tuple[Id, TypeInfo]]:
        if type.count is None:
            raise EditError(f"cannot copy a whole {self._type_name(type)}; copy its elements")
        types = parts_of(type) * (type.count if type.is_array else 1)
        return ((self.extract(value, index), part) for index, part in enumerate(types))

    def _pointer(self, id: Id, name: str) -> TypeInfo:
        type = self._type_of(id, name, "the pointer")
        if type.opcode == OP.TypeUntypedPointerKHR:
            raise EditError(f"{name} cannot see through an untyped pointer; use the Op methods")
        if not type.is_pointer:
            raise EditError(
                f"{name} needs a pointer, but {self._describe(id)} has the type "
                f"{self._type_name(type)}; take the part of a value with extract(), "
                "or keep the value in a variable()"
            )
        return type

    def _part(self, type: TypeInfo, index: Index, name: str) -> tuple[int | None, TypeInfo]:
        """The index as a number, where that is known, and the type that it leads to."""
        is_indexed = type.is_array or type.is_vector or type.is_matrix or type.is_cooperative_matrix
        if not (is_indexed or type.is_struct):
            raise EditError(
                f"{name}: a {self._type_name(type)} has no parts; leave out the index {brief(index)}"
            )
        number = self._index_number(type, index, name)
        if number is None and type.is_struct:
            raise EditError(
                f"{name}: a member of {self._type_name(type)} is chosen by a plain int or a name, "
                f"not by the value {self._describe(Id(index))}; a buffer's array is its member 0"
            )
        count = type.count if type.is_struct or not isinstance(index, Id) else None
        if number is not None and not (0 <= number < (number + 1 if count is None else count)):
            valid = "from 0 up" if count is None else f"from 0 to {count - 1}"
            raise EditError(f"{name}: {self._type_name(type)} takes an index {valid}, not {number}")
        return number, type.members[number or 0] if type.is_struct else type.element

    def _index_number(self, type: TypeInfo, index: Index, name: str) -> int | None:
        if isinstance(index, Id):
            given = self._type_of(index, name, "an index")
            if not given.is_int:
                advice = "load() it first" if given.is_pointer else "convert it to one first"
                raise EditError(
                    f"{name}: an index must be an integer, not a {self._type_name(given)}; {advice}"
                )
            return self._types.fixed_integer(index)
        if not isinstance(index, str):
            return int(index if hasattr(index, "__index__") else self._id(index, name, "an index"))
        members = Lookups.of(self._module).annotations.names(type.id).items()
        names = {text: number for number, text in members if number is not None}
        names = _COMPONENTS if type.is_vector else names
        if index not in names:
            raise EditError(
                f"{name}: {self._type_name(type)} has no member called {brief(index)}"
                f"{suggestion(index, names) or '; give its number'}"
            )
        return names[index]


def _alignment(pointer: TypeInfo) -> tuple[Operand, ...]:
    """An access through a device address must state its alignment."""
    if pointer.storage_class != STORAGE.PhysicalStorageBuffer:
        return ()
    widths, waiting, seen = [8], [pointer.element], set()
    while waiting:
        type = waiting.pop()
        if type.id not in seen:
            seen.add(type.id)
            widths.append(8 * _ADDRESS_BYTES if type.is_pointer else type.width)
            waiting += parts_of(type)
    return MemoryAccess.Aligned, max(widths) // 8
