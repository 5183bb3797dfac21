"""What signatures cannot say of debug information: sizes, counts, and what it is attached to."""

from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import OP, Known
from spvtables._validate.computations.extended import checks_extended, require_version
from spvtables._validate.computations.operation import FIRST_ARGUMENT, RESULT, Operation
from spvtables._validate.context import Context
from spvtables._validate.rules import Broken, Rule
from spvtables._validate.validation import Validation

DEBUG_TYPE = Rule(
    "debug-type",
    "Debug information describes types that can exist: a vector or a matrix has from 1 to 4 "
    "parts, an array's length is an integer, an enum has a size, and a union has no parent.",
)
DEBUG_SUBJECT = Rule(
    "debug-subject",
    "Debug information that describes a function or a part of a graph stands in it, or names "
    "what is really there.",
    immediate=False,
)

SHADER_SETS = "nonsemantic_shader_debuginfo nonsemantic_shader_debuginfo_100"
_OPENCL_SET = "opencl_debuginfo_100"
_GRAPH_SET = "nonsemantic_graph_debuginfo"
BOTH_SETS = f"{SHADER_SETS} {_OPENCL_SET}"
# The two sets number these alike.
_UNSIGNED = Known(f"{_OPENCL_SET}.DebugBaseTypeAttributeEncoding")
_TAGS = Known(f"{_OPENCL_SET}.DebugCompositeType")
_VARIABLES = ("DebugLocalVariable", "DebugGlobalVariable")
_MOST_COMPONENTS = 4


def number_at(v: Context, words: Words, at: int) -> int | None:
    """A number is a literal in OpenCL's set, and a constant in the non-semantic one."""
    return v.integer(words[at]) if at in v.anatomy(words).ids else words[at]


def _is_unsigned_variable(v: Context, id: int) -> bool:
    """Whether the id describes a variable that is a 32-bit or 64-bit unsigned integer."""
    variable = v.definitions[id]
    if v.subject(variable) not in _VARIABLES:
        return False
    type = v.definitions[variable[FIRST_ARGUMENT + 1]]
    return (
        v.subject(type) == "DebugTypeBasic"
        and v.integer(type[FIRST_ARGUMENT + 1]) in (32, 64)
        and number_at(v, type, FIRST_ARGUMENT + 2) == _UNSIGNED.Unsigned
    )


@checks_extended(SHADER_SETS, by="types")
def _result(v: Context, words: Words) -> None:
    op = Operation(v, words)
    op.expect(RESULT, op.result_type().is_void, "void")


@checks_extended(SHADER_SETS, "DebugTypeVectorIdEXT DebugTypeCooperativeMatrixKHR")
def _later_types(v: Context, words: Words) -> None:
    require_version(v, words, 101, v.subject(words))


@checks_extended(BOTH_SETS, "DebugTypeVector DebugTypeMatrix")
def _component_count(v: Context, words: Words) -> None:
    count = number_at(v, words, FIRST_ARGUMENT + 1)
    if count is not None and not 0 < count <= _MOST_COMPONENTS:
        complaint = f"is {count}, but must be from 1 to {_MOST_COMPONENTS}"
        raise Operation(v, words).broken(DEBUG_TYPE, FIRST_ARGUMENT + 1, complaint)


@checks_extended(BOTH_SETS, "DebugTypeArray")
def _array_lengths(v: Context, words: Words) -> None:
    op = Operation(v, words)
    ext_set = v.anatomy(words).ext_set
    is_opencl = ext_set is not None and ext_set.module == _OPENCL_SET
    for at in op.positions_from(FIRST_ARGUMENT + 1):
        type = op.type(at)
        # The non-semantic set writes 0 for a runtime array.
        is_constant = op.is_constant(at) and op.defining_opcode(at) != OP.ConstantNull
        is_stated = op.integer(at) if is_opencl else is_constant
        is_length = is_stated and type.is_int and type.width in (32, 64)
        if not is_length and not _is_unsigned_variable(v, words[at]):
            constant = "a constant above 0" if is_opencl else "a constant"
            complaint = f"must be {constant} or an unsigned debug variable, of 32 or 64 bits"
            raise op.broken(DEBUG_TYPE, at, complaint)


@checks_extended(BOTH_SETS, "DebugTypeEnum")
def _enum(v: Context, words: Words) -> None:
    op, size_at = Operation(v, words), FIRST_ARGUMENT + 6
    if not op.integer(size_at):
        raise op.broken(DEBUG_TYPE, size_at, "must be above 0")
    for at in op.positions_from(size_at + 2)[::2]:
        op.expect_origin(at, op.defining_opcode(at) == OP.Constant, "an OpConstant")
        if op.has(at + 1):
            op.expect_origin(at + 1, op.defining_opcode(at + 1) == OP.String, "an OpString")


@checks_extended(_OPENCL_SET, "DebugTypeInheritance")
def _inheritance(v: Context, words: Words) -> None:
    for at in (FIRST_ARGUMENT, FIRST_ARGUMENT + 1):
        if v.definitions[words[at]][FIRST_ARGUMENT + 1] == _TAGS.Union:
            complaint = "is a union, but must be a class or a structure"
            raise Operation(v, words).broken(DEBUG_TYPE, at, complaint)


@checks_extended(BOTH_SETS, "DebugValue")
def _value_indexes(v: Context, words: Words) -> None:
    op = Operation(v, words)
    for at in op.positions_from(FIRST_ARGUMENT + 3):
        is_integer = op.defining_opcode(at) == OP.Constant and op.type(at).is_int
        is_index = is_integer or _is_unsigned_variable(v, words[at])
        op.expect_origin(at, is_index, "an integer OpConstant or an unsigned debug variable")


@checks_extended(SHADER_SETS, "DebugFunctionDefinition", needs_module=True)
def _definition(v: Validation, words: Words) -> None:
    body, at = v.bodies.by_id.get(v.function), FIRST_ARGUMENT + 1
    if body is None:
        return
    if words[at] != body.id:
        complaint = f"is {v.name(words[at])}, but it stands in {v.name(body.id)}"
        raise Operation(v, words).broken(DEBUG_SUBJECT, at, complaint)
    if len(body.labels) > 1 and v.index > body.labels[1]:
        message = "DebugFunctionDefinition must stand in the first block of its function"
        raise Broken(DEBUG_SUBJECT, message)


@checks_extended(_GRAPH_SET, "DebugOperation", needs_module=True)
def _graph_operation(v: Validation, words: Words) -> None:
    op = Operation(v, words)
    graph = v.definitions[words[FIRST_ARGUMENT]][FIRST_ARGUMENT]
    if not op.has(FIRST_ARGUMENT + 2):
        raise Broken(DEBUG_SUBJECT, "DebugOperation must name at least one instruction")
    for at in op.positions_from(FIRST_ARGUMENT + 2):
        if v.bodies.function_at[v.snapshot.position[words[at]]] != graph:
            complaint = f"is {v.name(words[at])}, which is not in the graph {v.name(graph)}"
            raise op.broken(DEBUG_SUBJECT, at, complaint)


@checks_extended(_GRAPH_SET, "DebugTensor", by="types")
def _graph_tensor(v: Context, words: Words) -> None:
    op = Operation(v, words)
    type = op.type(FIRST_ARGUMENT)
    if op.has(FIRST_ARGUMENT + 2):
        parts = (type.element,) if type.is_array else type.members if type.is_struct else ()
        expected = "an array or a struct of tensors, since an index follows"
    else:
        parts, expected = (type,), "a tensor, since no index follows"
    op.expect(FIRST_ARGUMENT, {each.opcode for each in parts} == {OP.TypeTensorARM}, expected)
