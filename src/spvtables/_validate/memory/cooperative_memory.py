"""Loads and stores of cooperative matrices and vectors."""

from spvtables._analysis.types.table import TypeInfo
from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import CAPABILITY, OP, STORAGE, Known, KnownBits
from spvtables._binary.tables.spellings import name_of
from spvtables._generated.storage_classes import WITH_COOPERATIVE_ACCESS
from spvtables._validate.context import Context
from spvtables._validate.faults import (
    RESULT,
    different,
    mismatch,
    unfit,
    wrong_class,
    wrong_source,
)
from spvtables._validate.memory._memory_operands import (
    READ,
    WRITE,
    after_memory_operands,
    check_memory_operands,
)
from spvtables._validate.memory.loads_and_stores import accessed_pointer
from spvtables._validate.registry import checks
from spvtables._validate.rules import Broken, Rule
from spvtables._validate.type_kinds import component, is_number, is_typed_pointer

COOPERATIVE_ACCESS = Rule(
    "cooperative-access",
    "A cooperative matrix or vector is loaded from and stored to numbers in Workgroup, "
    "StorageBuffer or PhysicalStorageBuffer. The layout is a constant, and the stride or offset "
    "is an integer.",
)
DECODE_FUNCTION = Rule(
    "decode-function",
    "A function that decodes a tensor while it is loaded takes a PhysicalStorageBuffer pointer and "
    "two arrays of coordinates. It returns one component of the matrix, or a vector of them.",
)

_LAYOUT = Known("CooperativeMatrixLayout")
_ARM_LAYOUTS = _LAYOUT("RowBlockedInterleavedARM ColumnBlockedInterleavedARM")
_STRIDED_LAYOUTS = _ARM_LAYOUTS | _LAYOUT("RowMajorKHR ColumnMajorKHR")
# The size of a block in those layouts.
_BLOCK_ROWS, _BLOCK_ROW_BITS = 4, 128
_ADDRESSING = KnownBits("TensorAddressingOperands")
_LOADS = OP(
    "CooperativeMatrixLoadKHR CooperativeMatrixLoadNV CooperativeMatrixLoadTensorNV "
    "CooperativeVectorLoadNV"
)


class _Access:
    """What every form has: the data, of the type `opcode`, and a pointer."""

    def __init__(self, v: Context, words: Words, opcode: int, object_at: int = 2) -> None:
        self._v, self._words = v, words
        self.is_load = words[0] & 0xFFFF in _LOADS
        self.data = v.types[words[RESULT]] if self.is_load else v.type_of(words[object_at])
        if self.data.opcode != opcode:
            at = RESULT if self.is_load else object_at
            raise mismatch(v, COOPERATIVE_ACCESS, words, at, f"an {name_of('Op', opcode)}")
        self.pointer_at = 3 if self.is_load else 1
        self.pointer = accessed_pointer(v, words, self.pointer_at)

    def check_class(self, vuid: str = "") -> None:
        if self.pointer.storage_class not in WITH_COOPERATIVE_ACCESS:
            v, allowed = self._v, WITH_COOPERATIVE_ACCESS
            raise wrong_class(v, COOPERATIVE_ACCESS, self._words, self.pointer_at, allowed, vuid)

    def check_pointee(self, is_right: bool, expected: str) -> None:
        if not is_right:
            raise mismatch(self._v, COOPERATIVE_ACCESS, self._words, self.pointer_at, expected)

    def check_points_to_numbers(self) -> None:
        pointee = self.pointer.element
        self.check_pointee(is_number(component(pointee)), "a pointer to a number or a vector")

    def check_integer(self, at: int) -> None:
        if not self._v.type_of(self._words[at]).is_int:
            raise mismatch(self._v, COOPERATIVE_ACCESS, self._words, at, "an integer")

    def check_memory_operands(self, at: int) -> None:
        if at < len(self._words):
            direction = READ if self.is_load else WRITE
            unit = self.pointer.element
            check_memory_operands(self._v, self._words, at, unit, (self.pointer,), direction)


@checks("CooperativeMatrixLoadKHR CooperativeMatrixStoreKHR", by="operands")
def _matrix(v: Context, words: Words) -> None:
    access = _Access(v, words, OP.TypeCooperativeMatrixKHR)
    if v.is_vulkan:
        access.check_class("Pointer-08973")
    if is_typed_pointer(access.pointer):
        access.check_points_to_numbers()
    layout_at = 4 if access.is_load else 3
    access.check_integer(layout_at)
    if not v.is_constant(words[layout_at]):
        raise wrong_source(v, COOPERATIVE_ACCESS, words, layout_at, "a constant")
    layout = v.integer(words[layout_at])
    name = name_of("CooperativeMatrixLayout", layout or 0)
    if layout_at + 1 < len(words):
        access.check_integer(layout_at + 1)
    elif layout in _STRIDED_LAYOUTS:
        raise unfit(v, COOPERATIVE_ACCESS, words, layout_at, f"is {name}, so a stride must follow")
    if layout in _ARM_LAYOUTS:
        needed = (CAPABILITY.CooperativeMatrixLayoutsARM,)
        v.require(f"the layout {name}", capabilities=needed, at=layout_at)
        by_rows = layout == _LAYOUT.RowBlockedInterleavedARM
        _check_interleaving(v, words, layout_at + 1, access.data, by_rows)
    access.check_memory_operands(layout_at + 2)


def _check_interleaving(
    v: Context, words: Words, stride_at: int, matrix: TypeInfo, by_rows: bool
) -> None:
    """The matrix is cut into blocks, and the stride says how many of them are interleaved."""
    if not v.is_constant(words[stride_at]):
        raise wrong_source(v, COOPERATIVE_ACCESS, words, stride_at, "a constant for this layout")
    stride = v.integer(words[stride_at])
    if stride is None:
        return
    if stride not in (1, 2, 4):
        complaint = f"is {stride}, but must be 1, 2 or 4 for this layout"
        raise unfit(v, COOPERATIVE_ACCESS, words, stride_at, complaint)
    rows, columns = map(v.integer, matrix.words[4:6])
    block_columns = max(_BLOCK_ROW_BITS // (matrix.width or 1), 1)
    for noun, count, unit in (
        ("rows", rows, _BLOCK_ROWS * (1 if by_rows else stride)),
        ("columns", columns, block_columns * (stride if by_rows else 1)),
    ):
        if count is not None and count % unit:
            complaint = f"is {stride}, so the matrix needs a multiple of {unit} {noun}, not {count}"
            raise unfit(v, COOPERATIVE_ACCESS, words, stride_at, complaint)


@checks("CooperativeMatrixLoadNV CooperativeMatrixStoreNV", by="operands")
def _early_matrix(v: Context, words: Words) -> None:
    access = _Access(v, words, OP.TypeCooperativeMatrixNV)
    access.check_class()
    access.check_points_to_numbers()
    stride_at = 4 if access.is_load else 3
    access.check_integer(stride_at)
    order_at = stride_at + 1
    if not v.type_of(words[order_at]).is_bool:
        raise mismatch(v, COOPERATIVE_ACCESS, words, order_at, "a bool")
    if not v.is_constant(words[order_at]):
        raise wrong_source(v, COOPERATIVE_ACCESS, words, order_at, "a constant")
    access.check_memory_operands(order_at + 1)


@checks("CooperativeVectorLoadNV CooperativeVectorStoreNV", by="operands")
def _vector(v: Context, words: Words) -> None:
    access = _Access(v, words, OP.TypeVectorIdEXT, object_at=3)
    access.check_class()
    array = access.pointer.element
    is_right = array.is_array and is_number(component(array.element))
    access.check_pointee(is_right, "a pointer to an array of numbers or vectors")
    offset_at = access.pointer_at + 1
    offset = v.type_of(words[offset_at])
    if not offset.is_int or offset.width not in (32, 64):
        raise mismatch(v, COOPERATIVE_ACCESS, words, offset_at, "an integer of 32 or 64 bits")
    access.check_memory_operands(5 if access.is_load else 4)


@checks("CooperativeMatrixLoadTensorNV CooperativeMatrixStoreTensorNV")
def _tensor(v: Context, words: Words) -> None:
    access = _Access(v, words, OP.TypeCooperativeMatrixKHR)
    access.check_pointee(is_typed_pointer(access.pointer), "a typed pointer")
    access.check_class("Pointer-08973")
    if access.is_load and v.type_of(words[4]) is not access.data:
        raise different(v, COOPERATIVE_ACCESS, words, 4, access.data, "like the result")
    layout_at = access.pointer_at + 2
    layout = v.type_of(words[layout_at])
    if layout.opcode != OP.TypeTensorLayoutNV:
        raise mismatch(v, COOPERATIVE_ACCESS, words, layout_at, "a tensor layout")
    access.check_memory_operands(layout_at + 1)
    mask_at = after_memory_operands(words, layout_at + 1)
    mask, at = words[mask_at], mask_at + 1
    if mask & _ADDRESSING.TensorView:
        if v.type_of(words[at]).opcode != OP.TypeTensorViewNV:
            raise mismatch(v, COOPERATIVE_ACCESS, words, at, "a tensor view")
        at += 1
    if at < len(words) and not access.is_load:
        raise Broken(DECODE_FUNCTION, "only a load can have a decode function", at=mask_at)
    if at < len(words) and not mask & _ADDRESSING.DecodeFunc:
        raise Broken(DECODE_FUNCTION, "DecodeVectorFunc needs DecodeFunc beside it", at=mask_at)
    for decoder_at in range(at, len(words)):
        _check_decoder(v, words, decoder_at, access.data.element, layout, decoder_at > at)


def _check_decoder(
    v: Context, words: Words, at: int, part: TypeInfo, layout: TypeInfo, is_vector: bool
) -> None:
    def refuse(demand: str) -> Broken:
        return Broken(DECODE_FUNCTION, f"the decoder {v.name(words[at])} must {demand}", at=at)

    if v.opcode_of(words[at]) != OP.Function:
        raise refuse("be a function")
    type = v.types[v.definitions[words[at]][4]]
    returned = type.element
    if not is_vector and returned is not part:
        raise refuse(f"return {v.describe(part)}, not {v.describe(returned)}")
    is_batch = returned.is_vector and returned.element is part and returned.count in (2, 4, 8, None)
    if is_vector and not is_batch:
        raise refuse(f"return 2, 4 or 8 of {v.type_name(part)}, not {v.describe(returned)}")
    if len(type.members) < 3 or type.members[0].storage_class != STORAGE.PhysicalStorageBuffer:
        raise refuse("take a PhysicalStorageBuffer pointer and two arrays")
    dimensions = v.integer(layout.words[2])
    for array in type.members[1:3]:
        is_counted = None not in (dimensions, array.count)
        if array.opcode != OP.TypeArray or (is_counted and array.count != dimensions):
            raise refuse(f"take arrays with an index for each dimension, not {v.describe(array)}")
