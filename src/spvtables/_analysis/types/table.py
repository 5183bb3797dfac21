"""What type an id is, or has. Types are read as they are asked for, and never by recursion."""

from __future__ import annotations

from functools import cached_property

from spvtables._analysis.ids.definitions import NOTHING, Definitions
from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import OP
from spvtables._core.slot import TYPE_AND_RESULT
from spvtables._generated.opcodes import OPNAMES, OpTypeInt
from spvtables._generated.roles import TYPES

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from collections.abc import Callable

_SCALARS = OP("TypeInt TypeFloat TypeBool")
_FIXED_SCALARS = OP("Constant ConstantNull")
_POINTERS = OP("TypePointer TypeUntypedPointerKHR")
_ARRAYS = OP("TypeArray TypeRuntimeArray")
_COUNTED_BY_LITERAL = OP("TypeVector TypeMatrix")
_VECTORS_BY_ID = OP("TypeVectorIdEXT")
_COUNTED_BY_ID = OP("TypeArray") | _VECTORS_BY_ID
_COOPERATIVE_MATRICES = OP("TypeCooperativeMatrixKHR TypeCooperativeMatrixNV")
_OF_SCALARS = OP("TypeVector") | _VECTORS_BY_ID | _COOPERATIVE_MATRICES
_WITH_SCALAR = _OF_SCALARS | OP("TypeMatrix")
# The types whose first operand is what they are made of. A function type's is its return type.
_WITH_ELEMENT = (
    _OF_SCALARS
    | _ARRAYS
    | OP(
        "TypeMatrix TypeImage TypeSampledImage TypeTensorARM TypeNodePayloadArrayAMDX TypeFunction"
    )
)
_TYPED = frozenset(opcode for opcode, row in OPNAMES.items() if row[1] == TYPE_AND_RESULT)
_IMAGE_FIELDS = ("dim", "depth", "arrayed", "multisampled", "sampled", "format", "access")


class TypeInfo:
    """One type. What does not apply to it is 0, False, empty, None or `UNKNOWN`.

    `element` is the component, column, element, pointee, sampled type, image or return type, and
    `members` holds a struct's members or a function type's parameters. `scalar` is the type itself
    for a number or a bool, and the component for a vector, matrix or cooperative matrix. `width`
    and `signed` are those of `scalar`. `count` is 1 for a scalar, and otherwise the number of
    components, columns, elements or members; it is None where that is specialised or unknown.
    Two types are the same only if they are one object.
    """

    # A slot is read in 6 ns, a default on the class in 24. The dict serves what is rare or lazy.
    __slots__ = (
        *("__dict__", "_types", "id", "words", "opcode", "scalar", "width", "signed", "count"),
        *("encoding", "storage_class", "element_id", "member_ids", "part_ids"),
        *("is_int", "is_float", "is_bool", "is_scalar", "is_vector", "is_matrix", "is_array"),
        *("is_struct", "is_pointer", "is_void", "is_image", "is_cooperative_matrix"),
    )
    dim = depth = arrayed = multisampled = sampled = format = 0
    access: int | None = None
    scalar: TypeInfo

    def __init__(self, types: Types, id: int, words: Words) -> None:
        self._types = types
        self.id = id
        self.words = words
        self.opcode = opcode = words[0] & 0xFFFF
        self.is_int = self.is_float = self.is_bool = self.is_scalar = self.signed = False
        self.is_vector = self.is_matrix = self.is_array = self.is_struct = self.is_pointer = False
        self.is_void = self.is_image = self.is_cooperative_matrix = False
        self.width = self.element_id = 0
        self.count: int | None = None
        self.encoding: int | None = None
        self.storage_class: int | None = None
        self.member_ids: Words = ()
        self.part_ids: Words = ()
        if opcode in _SCALARS:
            self._read_scalar()
            return
        first, second = words[2:4] if len(words) > 3 else (*words[2:], 0, 0)[:2]
        if opcode in _WITH_ELEMENT:
            self.element_id = first
        if opcode in _POINTERS:
            self.is_pointer, self.storage_class, self.element_id = True, first, second
        elif opcode in _COUNTED_BY_LITERAL:
            self.is_matrix = opcode == OP.TypeMatrix
            self.is_vector, self.count = not self.is_matrix, second
        elif opcode == OP.TypeStruct:
            self.is_struct, self.member_ids, self.count = True, words[2:], len(words) - 2
        elif opcode == OP.TypeFunction:
            self.member_ids = words[3:]
        elif opcode == OP.TypeImage:
            self.is_image = True
            vars(self).update(zip(_IMAGE_FIELDS, words[3:], strict=False))
        else:
            self.is_void = opcode == OP.TypeVoid
            self.is_array = opcode in _ARRAYS
            self.is_vector = opcode in _VECTORS_BY_ID
            self.is_cooperative_matrix = opcode in _COOPERATIVE_MATRICES
            if opcode in _COUNTED_BY_ID:
                self.count = types.fixed_integer(second)
        if self.element_id in types:
            self.element = types[self.element_id]
        self.part_ids = (self.element_id, *self.member_ids) if self.element_id else self.member_ids
        self.scalar = UNKNOWN if id else self
        if opcode in _WITH_SCALAR:
            self._find_scalar()

    def _read_scalar(self) -> None:
        width, detail = (*self.words[2:], None, None)[:2]
        self.is_scalar, self.scalar, self.count, self.width = True, self, 1, width or 0
        self.is_bool = self.opcode == OP.TypeBool
        if self.opcode == OP.TypeInt:
            self.is_int, self.signed = True, bool(detail)
        elif self.opcode == OP.TypeFloat:
            self.is_float, self.encoding = True, detail

    def _find_scalar(self) -> None:
        # Only towards scalars, so that a vector of itself ends here.
        part = self._types.definitions[self.element_id][0] & 0xFFFF
        if part in _SCALARS or (self.is_matrix and part == OP.TypeVector):
            self.scalar = scalar = self.element.scalar
            self.width, self.signed = scalar.width, scalar.signed

    # Parts are looked up on first use, since they may be nested without limit.

    @cached_property
    def element(self) -> TypeInfo:
        return self._types[self.element_id]

    @cached_property
    def members(self) -> tuple[TypeInfo, ...]:
        return tuple(map(self._types.__getitem__, self.member_ids))

    @property
    def without_arrays(self) -> TypeInfo:
        """What is left when every outer array is taken off."""
        return self._types.without_arrays(self) if self.is_array else self

    def __repr__(self) -> str:
        return f"<TypeInfo %{self.id}>"


class Types(dict[int, TypeInfo]):
    """`types[id]` is the type that `id` declares, or `UNKNOWN`."""

    def __init__(self, definitions: Definitions) -> None:
        self.definitions = definitions
        self._containing: dict[object, dict[int, bool]] = {}
        self._innermost: dict[int, TypeInfo] = {}

    def __missing__(self, id: int) -> TypeInfo:
        words = self.definitions[id]
        if words[0] & 0xFFFF not in TYPES or not id:
            return UNKNOWN
        return self.setdefault(id, TypeInfo(self, id, words))

    def of_value(self, id: int) -> TypeInfo:
        """The result type of the instruction that defines `id`, or `UNKNOWN`."""
        words = self.definitions[id]
        return self[words[1]] if words[0] & 0xFFFF in _TYPED and len(words) > 2 else UNKNOWN

    def fixed_integer(self, id: int) -> int | None:
        """The value of an integer constant that cannot be specialised, signed as its type is."""
        words = self.definitions[id]
        opcode = words[0] & 0xFFFF
        if opcode not in _FIXED_SCALARS:
            return None
        declared = self.definitions[words[1]]
        if declared[0] & 0xFFFF != OpTypeInt or len(declared) != 4 or not 0 < declared[2] <= 64:
            return None
        low, high = (*words[3:5], 0, 0)[:2]
        width = declared[2]
        bits = (high << 32 | low) & (1 << width) - 1
        return bits - (bits >> width - 1 << width) if declared[3] else bits

    def without_arrays(self, type: TypeInfo) -> TypeInfo:
        passed: dict[int, None] = {}
        while type.is_array and type.id not in self._innermost and type.id not in passed:
            passed[type.id] = None
            type = type.element
        innermost = self._innermost.get(type.id, UNKNOWN) if type.is_array else type
        self._innermost.update(dict.fromkeys(passed, innermost))
        return innermost

    def contains(
        self,
        type: TypeInfo,
        test: Callable[[TypeInfo], object],
        *,
        through_pointers: bool = False,
        stop_at: frozenset[int] = frozenset(),
    ) -> bool:
        """Whether `test` holds for the type or any part of it, at any depth.

        The parts of the types in `stop_at` are left out.
        Answers are remembered for each `test`, so pass the same function each time.
        """
        if type.is_scalar:
            return bool(test(type))
        if type.is_vector and type.scalar is not UNKNOWN:
            return bool(test(type) or test(type.scalar))
        known = self._containing.setdefault((test, through_pointers, stop_at), {})
        if type.id in known:
            return known[type.id]
        # First find the new parts; then pass every match up to what holds it.
        found = {type.id: False}
        waiting, opened, matches = [type], [], []
        for whole in waiting:
            if (id := whole.id) in known:
                if known[id]:
                    matches.append(id)
            elif test(whole):
                matches.append(id)
            elif (
                whole.part_ids and id not in stop_at and (through_pointers or not whole.is_pointer)
            ):
                opened.append(whole)
                for id in whole.part_ids:
                    if id not in found and (part := self[id]) is not UNKNOWN:
                        found[id] = False
                        waiting.append(part)
        known |= found
        if matches:
            known |= dict.fromkeys(_with_holders(matches, opened), True)
        return known[type.id]


def _with_holders(ids: list[int], wholes: list[TypeInfo]) -> list[int]:
    holders: dict[int, list[int]] = {}
    for whole in wholes:
        for part in whole.part_ids:
            holders.setdefault(part, []).append(whole.id)
    for id in ids:
        ids += holders.pop(id, ())
    return ids


UNKNOWN = TypeInfo(Types(Definitions()), 0, NOTHING)
