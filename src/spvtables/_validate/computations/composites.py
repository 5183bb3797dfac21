"""Making composites, taking them apart and copying them."""

from spvtables._analysis.types.matching import match_logically
from spvtables._analysis.types.table import TypeInfo
from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import CAPABILITY, OP
from spvtables._validate.computations.operation import RESULT, Operation, is_sized_by_id
from spvtables._validate.context import Context
from spvtables._validate.registry import checks
from spvtables._validate.rules import OPERAND_TYPE, RESULT_TYPE, Broken, Rule

CONSTITUENT_COUNT = Rule(
    "constituent-count",
    "A composite is made from one constituent for each of its members, elements or columns. "
    "A vector may also be made from smaller vectors, if their components add up.",
)
COMPOSITE_INDEX = Rule(
    "composite-index",
    "Each index picks a member, element, column or component that exists, starting from 0.",
)
LOGICAL_COPY = Rule(
    "logical-copy",
    "OpCopyLogical converts between two different types of the same build: structs with matching "
    "members, or arrays with matching elements whose length is one and the same constant.",
)

_FIRST_CONSTITUENT = 3
_MOST_INDEXES = 255
_UNDEFINED_COMPONENT = 0xFFFFFFFF
_FIXED_AGGREGATES = OP("TypeMatrix TypeArray TypeStruct")
_UNIFORM = OP("TypeVector TypeVectorIdEXT TypeMatrix TypeArray")
_UNIFORM |= OP("TypeCooperativeMatrixKHR TypeCooperativeMatrixNV")
_INDEXABLE = _UNIFORM | OP("TypeStruct TypeRuntimeArray TypeNodePayloadArrayAMDX")


def _part_noun(type: TypeInfo) -> str:
    if type.is_vector or type.is_cooperative_matrix:
        return "component"
    return "member" if type.is_struct else "column" if type.is_matrix else "element"


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def _expect_part(op: Operation, at: int, whole: TypeInfo, index: int) -> None:
    part = whole.members[index] if whole.is_struct else whole.element
    if op.type(at) is not part:
        name = f"member {index}" if whole.is_struct else f"each {_part_noun(whole)}"
        found, expected = op.v.describe(op.type(at)), op.v.describe(part)
        raise op.broken(OPERAND_TYPE, at, f"is {found}, but {name} of its result is {expected}")


def _wrong_count(op: Operation, given: int, needed: int, noun: str) -> Broken:
    result = op.v.describe(op.result_type())
    message = (
        f"{op.v.subject(op.words)} is given {_counted(given, noun)}, but {result} needs {needed}"
    )
    return Broken(CONSTITUENT_COUNT, message)


@checks("CompositeConstruct", by="types")
def _construct(v: Context, words: Words) -> None:
    op = Operation(v, words)
    result, places = op.result_type(), op.positions_from(_FIRST_CONSTITUENT)
    if result.is_vector:
        return _construct_vector(op, result, places)
    is_composite = result.opcode in _FIXED_AGGREGATES or result.is_cooperative_matrix
    op.expect(RESULT, is_composite, "a vector, a matrix, a struct or an array of fixed length")
    needed = 1 if result.is_cooperative_matrix else result.count
    if needed is not None and needed != len(places):
        raise _wrong_count(op, len(places), needed, "constituent")
    try:
        for index, at in enumerate(places):
            _expect_part(op, at, result, index)
    except Broken as finding:
        if needed is not None:
            raise
        op.warn(finding)


def _construct_vector(op: Operation, result: TypeInfo, places: range) -> None:
    if len(places) < 2 and not (is_sized_by_id(result) or op.v.has(CAPABILITY.LongVectorEXT)):
        message = f"{op.v.subject(op.words)} needs at least 2 constituents to make a vector"
        raise Broken(CONSTITUENT_COUNT, message)
    given = 0
    for at in places:
        part = op.type(at)
        is_shorter_vector = part.opcode == OP.TypeVector and part.element is result.element
        if part is not result.element and not is_shorter_vector:
            raise op.wrong_type(at, f"{op.v.describe(result.element)} or a vector of them")
        given += op.size(part)
    if result.count is not None and given != result.count:
        raise _wrong_count(op, given, result.count, "component")


@checks("CompositeConstructReplicateEXT", by="types")
def _replicate(v: Context, words: Words) -> None:
    op = Operation(v, words)
    result = op.result_type()
    has_shape = result.opcode == OP.TypeTensorARM and len(result.words) > 4
    op.expect(RESULT, result.opcode in _UNIFORM or result.is_struct or has_shape, "a composite")
    for index in range(len(result.members) if result.is_struct else 1):
        _expect_part(op, _FIRST_CONSTITUENT, result, index)


def _indexed_part(op: Operation, composite_at: int) -> TypeInfo:
    """The type that the literals after the composite lead to."""
    v, places = op.v, op.positions_from(composite_at + 1)
    if not 0 < len(places) <= _MOST_INDEXES:
        found = f"has {len(places)} indexes, but must have from 1 to {_MOST_INDEXES}"
        raise Broken(COMPOSITE_INDEX, f"{v.subject(op.words)} {found}")
    part = op.type(composite_at)
    for at in places:
        index = op.words[at]
        count = part.count if part.opcode in _INDEXABLE else 0
        if count is not None and index >= count:
            parts = _counted(count, _part_noun(part)) if count else "no parts"
            message = (
                f"{v.subject(op.words)} has the index {index}, but {v.describe(part)} has {parts}"
            )
            finding = Broken(COMPOSITE_INDEX, message, at=at, related=(op.words[composite_at],))
            if not is_sized_by_id(part):
                raise finding
            op.warn(finding)
        part = part.members[index] if part.is_struct else part.element
    return part


@checks("CompositeExtract", by="types")
def _extract(v: Context, words: Words) -> None:
    op = Operation(v, words)
    part, result = _indexed_part(op, 3), op.result_type()
    if result is not part:
        complaint = f"is {v.describe(result)}, but its indexes lead to {v.describe(part)}"
        raise op.broken(RESULT_TYPE, RESULT, complaint)


@checks("CompositeInsert", by="types")
def _insert(v: Context, words: Words) -> None:
    op = Operation(v, words)
    part, inserted = _indexed_part(op, 4), op.type(3)
    if inserted is not part:
        complaint = f"is {v.describe(inserted)}, but its indexes lead to {v.describe(part)}"
        raise op.broken(OPERAND_TYPE, 3, complaint)


@checks("VectorShuffle", by="types")
def _shuffle(v: Context, words: Words) -> None:
    op = Operation(v, words)
    places, needed = op.positions_from(5), op.size(op.result_type())
    if needed and len(places) != needed:
        raise _wrong_count(op, len(places), needed, "component")
    sizes = op.size(op.type(3)), op.size(op.type(4))
    available = sum(sizes)
    for at in places if all(sizes) else ():
        if available <= words[at] != _UNDEFINED_COMPONENT:
            found = f"picks component {words[at]}, but its two vectors have {available} together"
            finding = Broken(COMPOSITE_INDEX, f"{v.subject(words)} {found}", at=at)
            if not (is_sized_by_id(op.type(3)) or is_sized_by_id(op.type(4))):
                raise finding
            op.warn(finding)


@checks("CopyLogical", by="types")
def _copy_logical(v: Context, words: Words) -> None:
    op = Operation(v, words)
    result, source = op.result_type(), op.type(3)
    if result is source:
        raise op.broken(LOGICAL_COPY, 3, "already has the result's type: use OpCopyObject")
    if not match_logically(result, source):
        complaint = f"is {v.describe(source)}, which is not built like {v.describe(result)}"
        raise op.broken(LOGICAL_COPY, 3, complaint)
