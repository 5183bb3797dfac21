"""Types, constants and variables, with names for what their operands mean."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from spvtables._binary.tables.known import OP
from spvtables._binary.words.numbers import NumberType, read_number, split_words, word_count
from spvtables._ir.nodes import Node

_SCALARS = OP("TypeInt TypeFloat TypeBool")
_VECTORS = OP("TypeVector TypeVectorIdEXT")
_ARRAYS = OP("TypeArray TypeRuntimeArray")
_POINTERS = OP("TypePointer TypeUntypedPointerKHR")
_COOPERATIVE_MATRICES = OP("TypeCooperativeMatrixKHR TypeCooperativeMatrixNV")
_WITH_SCALAR = _VECTORS | _COOPERATIVE_MATRICES | OP("TypeMatrix")
_COUNTED = _VECTORS | OP("TypeMatrix TypeArray")
_FIXED_SCALARS = OP("Constant ConstantTrue ConstantFalse ConstantNull")
_TRUE = OP("ConstantTrue SpecConstantTrue")
_FALSE = OP("ConstantFalse SpecConstantFalse")
_LISTED = OP("ConstantComposite SpecConstantComposite")
_REPLICATED = OP("ConstantCompositeReplicateEXT SpecConstantCompositeReplicateEXT")
NUMBERS = OP("Constant SpecConstant")


def _image_field(position: int, absent: int | None = 0) -> Any:
    def read(type: Type) -> Any:
        return type.operands[position] if type.is_image and type.operands[position:] else absent

    return property(read)


class Type(Node):
    """It has the attributes of `TypeInfo`, with `NO_TYPE` in the place of `UNKNOWN`."""

    __slots__ = (
        *("is_int", "is_float", "is_bool", "is_scalar", "is_vector", "is_matrix", "is_array"),
        *("is_struct", "is_pointer", "is_void", "is_image", "is_cooperative_matrix"),
    )

    def __init__(self, opcode: int, type: Type, operands: Iterable[Any] = ()) -> None:
        super().__init__(opcode, type, operands)
        self.is_int = opcode == OP.TypeInt
        self.is_float = opcode == OP.TypeFloat
        self.is_bool = opcode == OP.TypeBool
        self.is_scalar = opcode in _SCALARS
        self.is_vector = opcode in _VECTORS
        self.is_matrix = opcode == OP.TypeMatrix
        self.is_array = opcode in _ARRAYS
        self.is_struct = opcode == OP.TypeStruct
        self.is_pointer = opcode in _POINTERS
        self.is_void = opcode == OP.TypeVoid
        self.is_image = opcode == OP.TypeImage
        self.is_cooperative_matrix = opcode in _COOPERATIVE_MATRICES

    dim, depth, arrayed, multisampled, sampled, format = map(_image_field, range(1, 7))
    access = _image_field(7, None)

    @property
    def element(self) -> Type:
        """The component, column, element, pointee, sampled type, image or return type."""
        found = self.operands[self.is_pointer :][:1] if not self.is_struct else None
        return found[0] if found and isinstance(found[0], Type) else NO_TYPE

    @property
    def members(self) -> tuple[Type, ...]:
        """A struct's members, or a function type's parameters."""
        if self.opcode == OP.TypeFunction:
            return tuple(self.operands[1:])
        return tuple(self.operands) if self.is_struct else ()

    def part(self, index: int) -> Type:
        """The type of a composite's part."""
        found: Type = self.operands[index if self.is_struct else 0]
        return found

    @property
    def scalar(self) -> Type:
        found = self
        while found.opcode in _WITH_SCALAR:
            found = found.operands[0]
        return found if found.is_scalar else NO_TYPE

    @property
    def width(self) -> int:
        operands = self.scalar.operands
        return int(operands[0]) if operands else 0

    @property
    def signed(self) -> bool:
        scalar = self.scalar
        return scalar.is_int and bool(scalar.operands[1])

    @property
    def encoding(self) -> int | None:
        return self.operands[1] if self.is_float and len(self.operands) > 1 else None

    @property
    def count(self) -> int | None:
        """None where it is specialised or unknown. `operands[1]` is then the constant."""
        if self.opcode in _COUNTED:
            length = self.operands[1]
            return length if isinstance(length, int) else fixed_integer(length)
        return 1 if self.is_scalar else len(self.operands) if self.is_struct else None

    @property
    def storage_class(self) -> int | None:
        return self.operands[0] if self.is_pointer else None

    @property
    def without_arrays(self) -> Type:
        found = self
        while found.is_array:
            found = found.operands[0]
        return found

    @property
    def number_type(self) -> NumberType:
        kind = "float" if self.is_float else "int" if self.signed else "uint"
        return kind, self.width, self.encoding


NO_TYPE = Type(OP.Nop, Type.__new__(Type))
NO_TYPE.type = NO_TYPE


class Constant(Node):
    """Any OpConstant... or OpSpecConstant... For one that can be specialised, it is the default.

    The operands of an OpSpecConstantOp are its operation's opcode, and then that one's operands.
    """

    __slots__ = ()

    @property
    def is_specialisable(self) -> bool:
        return self.name.startswith("Spec")

    @property
    def bits(self) -> int | None:
        """A scalar's bits, as an unsigned number; None for all else."""
        if self.opcode in NUMBERS:
            return int(self.operands[0]) & (1 << self.type.width) - 1
        if self.opcode in _TRUE or self.opcode in _FALSE:
            return int(self.opcode in _TRUE)
        return 0 if self.opcode == OP.ConstantNull and self.type.is_scalar else None

    @property
    def value(self) -> bool | int | float | None:
        """A scalar's value, signed as its type is; None for all else."""
        bits = self.bits
        if bits is None or self.type.is_bool:
            return None if bits is None else bool(bits)
        number_type = self.type.number_type
        return read_number(split_words(bits, word_count(number_type)), number_type)

    @property
    def parts(self) -> list[Node] | None:
        """A composite's constituents; None for all else, OpConstantNull included."""
        if self.opcode in _REPLICATED:
            return self.operands * (self.type.count or 1)
        return self.operands if self.opcode in _LISTED else None


class Variable(Node):
    """An OpVariable or an OpUntypedVariableKHR, global or local."""

    __slots__ = ()

    @property
    def storage_class(self) -> int:
        return int(self.operands[0])

    @property
    def data_type(self) -> Type:
        if self.opcode == OP.Variable:
            return self.type.element
        return self.operands[1] if len(self.operands) > 1 else NO_TYPE

    @property
    def initializer(self) -> Node | None:
        found = self.operands[1 if self.opcode == OP.Variable else 2 :]
        return found[0] if found else None


def fixed_integer(node: object) -> int | None:
    """The value of an integer constant that cannot be specialised, signed as its type is."""
    if isinstance(node, Constant) and node.opcode in _FIXED_SCALARS and node.type.is_int:
        bits, (width, signed) = node.bits or 0, node.type.operands
        return int(bits - (bits >> width - 1 << width)) if signed else bits
    return None
