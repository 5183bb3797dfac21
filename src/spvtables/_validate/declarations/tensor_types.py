"""The declarations of cooperative matrices, tensors, and tensor layouts and views."""

from spvtables._analysis.types.table import TypeInfo
from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import CAPABILITY, MODE, OP, SCOPE, Known
from spvtables._binary.tables.spellings import current_numbers, name_of
from spvtables._validate.context import Context
from spvtables._validate.faults import (
    declared_type,
    mismatch,
    unfit,
    wrong_source,
)
from spvtables._validate.registry import checks, checks_module
from spvtables._validate.rules import Rule
from spvtables._validate.type_kinds import is_int32, is_number, is_shaped_tensor
from spvtables._validate.validation import Validation

COOPERATIVE_MATRIX_TYPE = Rule(
    "cooperative-matrix-type",
    "A cooperative matrix holds numbers and is spread over a Workgroup or a Subgroup. Its scope, "
    "size and use are integer constants. One that spans a workgroup needs the workgroup's size "
    "to be stated before it.",
)
TENSOR_TYPE = Rule(
    "tensor-type",
    "A tensor holds scalars. Its rank is a positive integer constant, and its shape is a constant "
    "array of that many positive integers.",
)
TENSOR_ADDRESSING_TYPE = Rule(
    "tensor-addressing-type",
    "A tensor layout or view has 1 to 5 dimensions. A layout names a clamp mode, and a view lists "
    "each of its dimensions once.",
)

_ENCODING = Known("FPEncoding")
_MATRIX_ENCODINGS: dict[int | None, int] = {
    _ENCODING.BFloat16KHR: CAPABILITY.BFloat16CooperativeMatrixKHR,
    _ENCODING.Float8E4M3EXT: CAPABILITY.Float8CooperativeMatrixEXT,
    _ENCODING.Float8E5M2EXT: CAPABILITY.Float8CooperativeMatrixEXT,
}
_MATRIX_SCOPES = SCOPE("Workgroup Subgroup")
_MOST_DIMENSIONS = 5
# Each constituent of a constant reads the shape again, so a hostile rank must not cost more.
_MOST_SIZES_READ = 32


def _integer_constant(v: Context, rule: Rule, words: Words, at: int) -> int | None:
    """The operand's value, or None if it can be specialised."""
    if not v.is_constant(words[at]):
        raise wrong_source(v, rule, words, at, "a constant")
    if not v.type_of(words[at]).is_int:
        raise mismatch(v, rule, words, at, "an integer")
    return v.integer(words[at])


@checks("TypeCooperativeMatrixKHR TypeCooperativeMatrixNV")
def _cooperative_matrix(v: Context, words: Words) -> None:
    part = declared_type(v, COOPERATIVE_MATRIX_TYPE, words, 2)
    if not is_number(part):
        raise mismatch(v, COOPERATIVE_MATRIX_TYPE, words, 2, "an integer or a float")
    if part.encoding in _MATRIX_ENCODINGS:
        subject = f"a cooperative matrix of {v.type_name(part)}"
        v.require(subject, capabilities=(_MATRIX_ENCODINGS[part.encoding],), at=2)
    scope, *_ = (
        _integer_constant(v, COOPERATIVE_MATRIX_TYPE, words, at) for at in range(3, len(words))
    )
    if scope is not None and scope not in _MATRIX_SCOPES:
        complaint = f"is {name_of('Scope', scope)}, but must be Workgroup or Subgroup"
        raise unfit(v, COOPERATIVE_MATRIX_TYPE, words, 3, complaint, "Scope-12243")


@checks_module
def _matrices_need_the_vulkan_memory_model(v: Validation) -> None:
    if v.has(CAPABILITY.CooperativeMatrixKHR) and v.has(CAPABILITY.Shader):
        needed = (CAPABILITY.VulkanMemoryModel,)
        # spirv-val lets it pass where another capability only implies this one.
        is_stated = any(
            words[1] == CAPABILITY.CooperativeMatrixKHR for words in v.find(OP.Capability)
        )
        v.require("CooperativeMatrixKHR in a shader", capabilities=needed, as_warning=not is_stated)


@checks_module
def _workgroup_size_comes_first(v: Validation) -> None:
    matrices = v.find(OP.TypeCooperativeMatrixKHR, OP.TypeCooperativeMatrixNV)
    first = next((words for words in matrices if v.integer(words[3]) == SCOPE.Workgroup), None)
    if first is None:
        return
    position = v.snapshot.position
    for entry in v.entries:
        sizes = [id for mode in entry.modes.get(MODE.LocalSizeId, ()) for id in mode[3:]]
        late = [id for id in sizes if position.get(id, 0) > position[first[1]]]
        if late:
            lack = f"the size {v.name(late[0])} is declared only after it"
        elif not sizes and MODE.LocalSize not in entry.modes:
            lack = f"the entry point {v.name(entry.function)} has no LocalSize or LocalSizeId"
        else:
            continue
        message = f"{v.name(first[1])} is spread over a workgroup, but {lack}"
        v.report(COOPERATIVE_MATRIX_TYPE, message, first, at=3, related=tuple(late[:1]))


@checks("TypeTensorARM")
def _tensor(v: Context, words: Words) -> None:
    if not declared_type(v, TENSOR_TYPE, words, 2).is_scalar:
        raise mismatch(v, TENSOR_TYPE, words, 2, "an integer, a float or a bool")
    rank = _integer_constant(v, TENSOR_TYPE, words, 3) if len(words) > 3 else None
    if rank == 0:
        raise unfit(v, TENSOR_TYPE, words, 3, "is 0, but must be at least 1")
    if len(words) < 5:
        return
    if not v.is_constant(words[4]):
        raise wrong_source(v, TENSOR_TYPE, words, 4, "a constant")
    shape = v.type_of(words[4])
    if shape.opcode != OP.TypeArray or not shape.element.is_int:
        raise mismatch(v, TENSOR_TYPE, words, 4, "an array of integers")
    if rank is not None and shape.count not in (None, rank):
        raise unfit(v, TENSOR_TYPE, words, 4, f"has {shape.count} sizes, but the rank is {rank}")
    if 0 in tensor_shape(v, v.types[words[1]]):
        raise unfit(v, TENSOR_TYPE, words, 4, "holds a 0, but each size must be at least 1")


def tensor_shape(v: Context, tensor: TypeInfo) -> list[int | None]:
    """A tensor's sizes, with None for one that can be specialised. Empty where none is known."""
    if not is_shaped_tensor(tensor):
        return []
    shape = v.definitions[tensor.words[4]]
    is_listed = shape[0] & 0xFFFF in (OP.ConstantComposite, OP.SpecConstantComposite)
    return list(map(v.integer, shape[3 : 3 + _MOST_SIZES_READ])) if is_listed else []


def _int32(v: Context, words: Words, at: int) -> int | None:
    if not is_int32(v.type_of(words[at])):
        raise mismatch(v, TENSOR_ADDRESSING_TYPE, words, at, "a 32-bit integer")
    return v.integer(words[at])


def _dimensions(v: Context, words: Words) -> int | None:
    count = _int32(v, words, 2)
    if count is not None and not 1 <= count <= _MOST_DIMENSIONS:
        complaint = f"is {count}, but must be from 1 to {_MOST_DIMENSIONS}"
        raise unfit(v, TENSOR_ADDRESSING_TYPE, words, 2, complaint)
    return count


@checks("TypeTensorLayoutNV")
def _tensor_layout(v: Context, words: Words) -> None:
    _dimensions(v, words)
    mode = _int32(v, words, 3)
    if mode is not None and mode not in current_numbers("TensorClampMode").values():
        raise unfit(v, TENSOR_ADDRESSING_TYPE, words, 3, f"is {mode}, which is no TensorClampMode")


@checks("TypeTensorViewNV")
def _tensor_view(v: Context, words: Words) -> None:
    count = _dimensions(v, words)
    if not v.type_of(words[3]).is_bool:
        raise mismatch(v, TENSOR_ADDRESSING_TYPE, words, 3, "a bool")
    order = [_int32(v, words, at) for at in range(4, len(words))]
    if count is not None and len(order) != count:
        complaint = f"is {count}, but the permutation lists {len(order)}"
        raise unfit(v, TENSOR_ADDRESSING_TYPE, words, 2, complaint)
    unused = set(range(len(order)))
    for at, dimension in enumerate(order, 4):
        if dimension is None:
            continue
        if dimension not in unused:
            complaint = f"is {dimension}, but each of 0 to {len(order) - 1} must stand once"
            raise unfit(v, TENSOR_ADDRESSING_TYPE, words, at, complaint)
        unused.remove(dimension)
