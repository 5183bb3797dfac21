"""What signatures cannot say of tensors and their layouts: ranks, and the operands of an access."""

from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import OP, KnownBits
from spvtables._binary.tables.spellings import name_of
from spvtables._validate.computations.operation import Operation, are_unequal
from spvtables._validate.context import Context
from spvtables._validate.registry import checks
from spvtables._validate.rules import Broken, Rule

TENSOR_RANK = Rule(
    "tensor-rank",
    "An operation on a tensor, a tensor layout or a tensor view needs to know its number of "
    "dimensions, and gives one coordinate or size for each.",
)
TENSOR_OPERANDS = Rule(
    "tensor-operands",
    "Only a read of a tensor has a value for what is out of bounds, or makes an element visible. "
    "Only a write makes one available. Both of these need NonPrivateElementARM.",
)

_ACCESS = KnownBits("TensorOperands")
_ORDERING = _ACCESS.MakeElementAvailableARM | _ACCESS.MakeElementVisibleARM
_ONLY_FOR_READS = _ACCESS.OutOfBoundsValueARM | _ACCESS.MakeElementVisibleARM
_SETTERS = OP("TensorLayoutSetDimensionNV TensorLayoutSetStrideNV TensorLayoutSetBlockSizeNV")
_SETTERS |= OP("TensorLayoutSliceNV TensorViewSetDimensionNV TensorViewSetStrideNV")


def _rank(op: Operation, at: int) -> int | None:
    declaration = op.type(at).words
    if len(declaration) < 4:
        raise op.broken(TENSOR_RANK, at, "must have a type that states its rank")
    return op.v.integer(declaration[3])


@checks("TensorReadARM TensorWriteARM", by="types")
def _access(v: Context, words: Words) -> None:
    op, is_read = Operation(v, words), words[0] & 0xFFFF == OP.TensorReadARM
    tensor_at, mask_at = (3, 5) if is_read else (1, 4)
    rank, given = _rank(op, tensor_at), op.type(tensor_at + 1).count
    if are_unequal(rank, given):
        complaint = f"are {given} numbers, but the tensor's rank is {rank}"
        raise op.broken(TENSOR_RANK, tensor_at + 1, complaint)
    mask = words[mask_at] if op.has(mask_at) else 0
    if barred := mask & (_ACCESS.MakeElementAvailableARM if is_read else _ONLY_FOR_READS):
        message = f"{v.subject(words)} cannot have {name_of('TensorOperands', barred & -barred)}"
        raise Broken(TENSOR_OPERANDS, message, at=mask_at)
    if mask & _ORDERING and not mask & _ACCESS.NonPrivateElementARM:
        message = f"{name_of('TensorOperands', mask & _ORDERING)} needs NonPrivateElementARM too"
        raise Broken(TENSOR_OPERANDS, message, at=mask_at)
    if mask & _ACCESS.OutOfBoundsValueARM:
        element = op.bind(tensor_at, op.type(tensor_at).element, "element type")
        value = op.type(mask_at + 1)
        op.match(element, mask_at + 1, value.element if value.is_array else op.component(value))


@checks("TensorQuerySizeARM", by="operands")
def _query(v: Context, words: Words) -> None:
    op = Operation(v, words)
    rank, dimension = _rank(op, 3), op.integer(4)
    if rank is not None and dimension is not None and not 0 <= dimension < rank:
        raise op.broken(TENSOR_RANK, 4, f"is {dimension}, but the tensor's rank is {rank}")


@checks(_SETTERS, by="types")
def _setter(v: Context, words: Words) -> None:
    op = Operation(v, words)
    rank, given = v.integer(op.result_type().words[2]), len(op.positions_from(4))
    # A slice has an offset and a span for each dimension.
    needed = rank and rank * (2 if words[0] & 0xFFFF == OP.TensorLayoutSliceNV else 1)
    if are_unequal(given, needed):
        message = f"{v.subject(words)} has {given} values, but {rank} dimensions need {needed}"
        raise Broken(TENSOR_RANK, message)
