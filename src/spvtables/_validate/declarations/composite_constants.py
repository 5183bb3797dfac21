"""Constants that are made of other constants."""

from itertools import repeat

from spvtables._analysis.types.table import TypeInfo
from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import CAPABILITY, OP
from spvtables._validate.context import Context
from spvtables._validate.declarations.tensor_types import tensor_shape
from spvtables._validate.faults import (
    RESULT,
    different,
    mismatch,
    tolerate,
    unfit,
    wrong_source,
)
from spvtables._validate.registry import checks
from spvtables._validate.rules import Rule
from spvtables._validate.type_kinds import is_shaped_tensor

COMPOSITE_CONSTANT = Rule(
    "composite-constant",
    "A composite constant lists one constituent for each component, column, element or member of "
    "its type, and each has just the type of that part.",
)
CONSTITUENT_SOURCE = Rule(
    "constant-constituent",
    "A composite constant is made of constants and undefined values. If one of them can be "
    "specialised, the composite must be an OpSpecConstantComposite.",
)

_FIRST = 3
_LONGEST = 0xFFFF
_FIXED = OP("ConstantComposite ConstantCompositeReplicateEXT")
_UNDEFINED = OP("Undef PoisonKHR")


@checks("ConstantComposite SpecConstantComposite", by="types")
def _composite(v: Context, words: Words) -> None:
    whole = _composite_type(v, words)
    given = len(words) - _FIRST
    if whole.opcode == OP.TypeTensorARM:
        _check_tensor(v, words, whole)
    else:
        # What does not fit in one instruction may follow in others.
        if len(words) < _LONGEST or not v.has(CAPABILITY.LongCompositesINTEL):
            _check_count(v, words, 1 if whole.is_cooperative_matrix else whole.count)
        if whole.opcode != OP.TypeRuntimeArray:
            parts = whole.members if whole.is_struct else repeat(whole.element, given)
            for at, part in zip(range(_FIRST, len(words)), parts, strict=False):
                _check_part(v, words, at, part)


@checks("ConstantCompositeReplicateEXT SpecConstantCompositeReplicateEXT", by="types")
def _replicated(v: Context, words: Words) -> None:
    whole = _composite_type(v, words)
    if whole.is_struct:
        for member in whole.members:
            _check_part(v, words, _FIRST, member)
    elif whole.opcode == OP.TypeTensorARM:
        _check_slice(v, words, _FIRST, whole)
    elif whole.opcode != OP.TypeRuntimeArray:
        _check_part(v, words, _FIRST, whole.element)


def _composite_type(v: Context, words: Words) -> TypeInfo:
    type = v.types[words[RESULT]]
    if type.is_vector or type.is_array or type.is_struct or type.is_matrix:
        return type
    if not is_shaped_tensor(type) and not type.is_cooperative_matrix:
        raise mismatch(v, COMPOSITE_CONSTANT, words, RESULT, "a composite of known shape")
    return type


def _check_count(v: Context, words: Words, expected: int | None) -> None:
    given = len(words) - _FIRST
    if expected not in (None, given):
        whole = v.types[words[RESULT]]
        noun = "constituent" if expected == 1 else "constituents"
        complaint = f"is {v.describe(whole)}, which takes {expected} {noun}, not {given}"
        fault = unfit(v, COMPOSITE_CONSTANT, words, RESULT, complaint)
        if not whole.is_array or v.type_of(whole.words[3]).width == 32:
            raise fault
        tolerate(v, fault)


def _check_part(v: Context, words: Words, at: int, expected: TypeInfo) -> None:
    if v.type_of(words[at]) is not expected:
        raise different(v, COMPOSITE_CONSTANT, words, at, expected)


@checks(_FIXED | OP("SpecConstantComposite SpecConstantCompositeReplicateEXT"))
def _sources(v: Context, words: Words) -> None:
    is_fixed = words[0] & 0xFFFF in _FIXED
    for at in range(_FIRST, len(words)):
        opcode = v.opcode_of(words[at])
        if opcode == OP.Constant or opcode in _UNDEFINED:
            continue
        if not v.is_constant(words[at]):
            raise wrong_source(v, CONSTITUENT_SOURCE, words, at, "a constant or an OpUndef")
        if is_fixed and v.is_spec_constant(words[at]):
            expected = "a constant that cannot be specialised"
            raise wrong_source(v, CONSTITUENT_SOURCE, words, at, expected)


def _rank(v: Context, tensor: TypeInfo) -> int | None:
    return v.integer(tensor.words[3]) if len(tensor.words) > 3 else None


def _check_tensor(v: Context, words: Words, tensor: TypeInfo) -> None:
    _check_count(v, words, next(iter(tensor_shape(v, tensor)), None))
    for at in range(_FIRST, len(words)):
        _check_slice(v, words, at, tensor)


def _check_slice(v: Context, words: Words, at: int, tensor: TypeInfo) -> None:
    """A constituent is the tensor without its outermost dimension."""
    rank, part = _rank(v, tensor), v.type_of(words[at])
    if rank == 1:
        _check_part(v, words, at, tensor.element)
    elif rank is not None:
        sizes = zip(tensor_shape(v, tensor)[1:], tensor_shape(v, part), strict=False)
        if (
            part.opcode != OP.TypeTensorARM
            or part.element is not tensor.element
            or _rank(v, part) not in (None, rank - 1)
            or any(None not in pair and pair[0] != pair[1] for pair in sizes)
        ):
            expected = f"a tensor like {v.name(tensor.id)} without its outermost dimension"
            raise mismatch(v, COMPOSITE_CONSTANT, words, at, expected)
