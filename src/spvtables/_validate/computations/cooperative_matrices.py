"""What signatures cannot say of cooperative matrices: uses, callbacks, and conversions to arrays."""

from spvtables._analysis.types.table import TypeInfo
from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import CAPABILITY, OP, SCOPE, KnownBits
from spvtables._binary.tables.spellings import name_of
from spvtables._validate.computations.operation import (
    MATRIX_USE,
    RESULT,
    Operation,
    are_unequal,
)
from spvtables._validate.context import Context
from spvtables._validate.registry import checks
from spvtables._validate.rules import Broken, Rule

MATRIX_SHAPE = Rule(
    "matrix-shape",
    "A cooperative matrix has a scope, a number of rows and of columns, and a use: operand A, "
    "operand B or accumulator. Each operation takes and gives only certain ones.",
)
MATRIX_CALLBACK = Rule(
    "matrix-callback",
    "A function that reduces or maps a cooperative matrix takes and returns its components. "
    "One that maps it first takes the row and the column.",
)
ARRAY_SIZE = Rule(
    "array-conversion-size",
    "An array that is converted to another array, or to or from a cooperative matrix, must hold "
    "exactly the data of the other side.",
)

_MATRIX = 3
_REDUCE = KnownBits("CooperativeMatrixReduce")
_NOUNS = ("scope", "row count", "column count", "use")
_CONVERSIONS = "ConvertFToU ConvertFToS ConvertSToF ConvertUToF UConvert SConvert FConvert"
# One row of an operand A, or one column of an operand B, has this many bits.
_OPERAND_BITS = 256


def match_shapes(op: Operation, at: int) -> None:
    """The matrix at `at` must agree with the result in all but its component type."""
    shapes = op.matrix_shape(op.result_type()), op.matrix_shape(op.type(at))
    for noun, wanted, found in zip(_NOUNS, *shapes, strict=True):
        op.match(op.bind(RESULT, wanted, noun), at, found, noun)


@checks(f"{_CONVERSIONS} CooperativeMatrixConvertNV", by="types")
def _conversion(v: Context, words: Words) -> None:
    op = Operation(v, words)
    result, source = op.result_type(), op.type(_MATRIX)
    if not result.is_cooperative_matrix:
        return
    is_accumulator = op.matrix_shape(source).use == MATRIX_USE.MatrixAccumulatorKHR
    may_change_use = is_accumulator and v.has(CAPABILITY.CooperativeMatrixConversionsNV)
    if result.opcode != source.opcode or not may_change_use:
        match_shapes(op, _MATRIX)


@checks("CooperativeMatrixTransposeNV", by="types")
def _transposition(v: Context, words: Words) -> None:
    op = Operation(v, words)
    use = op.matrix_shape(op.type(_MATRIX)).use
    if use not in (None, MATRIX_USE.MatrixBKHR, MATRIX_USE.MatrixAccumulatorKHR):
        raise op.broken(MATRIX_SHAPE, _MATRIX, "must have the use MatrixAccumulatorKHR")


@checks("CooperativeMatrixReduceNV", by="operands")
def _reduction(v: Context, words: Words) -> None:
    op, mask = Operation(v, words), words[4]
    result, source = op.matrix_shape(op.result_type()), op.matrix_shape(op.type(_MATRIX))
    if op.result_type().words[3] != op.type(_MATRIX).words[3]:
        raise op.broken(
            MATRIX_SHAPE, _MATRIX, "must have the same constant as its result for a scope"
        )
    if mask & _REDUCE["2x2"] and mask != _REDUCE["2x2"]:
        raise op.broken(MATRIX_SHAPE, 4, "cannot combine 2x2 with Row or Column")
    sizes = {"rows": (result.rows, source.rows), "columns": (result.columns, source.columns)}
    kept = {_REDUCE.Row: ["rows"], _REDUCE.Column: ["columns"], _REDUCE["2x2"]: list(sizes)}
    for noun in kept.get(mask, ()):
        found, before = sizes[noun]
        needed = before // 2 if before and mask == _REDUCE["2x2"] else before
        if are_unequal(found, needed):
            reduction = name_of("CooperativeMatrixReduce", mask)
            complaint = f"has {found} {noun}, but reducing {before} by {reduction} leaves {needed}"
            raise op.broken(MATRIX_SHAPE, RESULT, complaint)
    component, callback = op.result_type().element, _function_type(op, 5)
    if (callback.element, *callback.members) != (component,) * 3:
        name = v.type_name(component)
        raise _wrong_callback(op, 5, f"{name}({name}, {name})")


@checks("CooperativeMatrixPerElementOpNV", by="operands")
def _per_element(v: Context, words: Words) -> None:
    op = Operation(v, words)
    component, callback = op.result_type().element, _function_type(op, 4)
    coordinates, values = callback.members[:2], (callback.element, *callback.members[2:3])
    if values != (component,) * 2 or not all(
        each.is_int and each.width == 32 for each in coordinates
    ):
        name = v.type_name(component)
        raise _wrong_callback(op, 4, f"{name}(uint, uint, {name}, ...)")


def _function_type(op: Operation, at: int) -> TypeInfo:
    return op.v.types[op.v.definitions[op.words[at]][4]]


def _wrong_callback(op: Operation, at: int, expected: str) -> Broken:
    found = op.v.type_name(_function_type(op, at))
    return op.broken(MATRIX_CALLBACK, at, f"has the type {found}, but must have {expected}")


@checks("BitCastArrayQCOM", by="types")
def _array_bitcast(v: Context, words: Words) -> None:
    op = Operation(v, words)
    has, needs = (
        each.count and each.count * each.element.width for each in (op.type(3), op.result_type())
    )
    if are_unequal(has, needs):
        raise op.broken(ARRAY_SIZE, 3, f"has {has} bits, but its result has {needs}")


@checks("CompositeConstructCoopMatQCOM CompositeExtractCoopMatQCOM", by="types")
def _array_conversion(v: Context, words: Words) -> None:
    op = Operation(v, words)
    sides = [(RESULT, op.result_type()), (_MATRIX, op.type(_MATRIX))]
    if words[0] & 0xFFFF == OP.CompositeExtractCoopMatQCOM:
        sides.reverse()
    (matrix_at, matrix), (array_at, array) = sides
    shape, component = op.matrix_shape(matrix), matrix.element
    if shape.scope not in (None, SCOPE.Subgroup):
        raise op.broken(MATRIX_SHAPE, matrix_at, "must have the scope Subgroup")
    is_packed = array.element.is_int and array.element.width == 32 and not array.element.signed
    expected = f"an array of {v.type_name(component)} or of uint"
    op.expect(array_at, array.element is component or is_packed, expected)
    if shape.use not in MATRIX_USE("MatrixAKHR MatrixBKHR MatrixAccumulatorKHR"):
        raise op.broken(MATRIX_SHAPE, matrix_at, "must have a fixed use: A, B or accumulator")
    is_accumulator = shape.use == MATRIX_USE.MatrixAccumulatorKHR
    integer_width = 32 if is_accumulator else 8
    is_fit = component.width in ((integer_width,) if component.is_int else (16, 32))
    is_fit &= component.encoding is None
    op.expect(
        matrix_at, is_fit, f"made of {integer_width}-bit integers, or 16-bit or 32-bit floats"
    )
    is_by_column = shape.use == MATRIX_USE.MatrixBKHR
    noun, length = ("rows", shape.rows) if is_by_column else ("columns", shape.columns)
    if not is_accumulator and are_unequal(length, needed := _OPERAND_BITS // component.width):
        raise op.broken(MATRIX_SHAPE, matrix_at, f"has {length} {noun}, but must have {needed}")
    elements = length and length * component.width // array.element.width
    if are_unequal(array.count, elements):
        complaint = f"has {array.count} elements, but {length} {noun} of the matrix need {elements}"
        finding = op.broken(ARRAY_SIZE, array_at, complaint)
        if array_at == RESULT or array.count != length:
            raise finding
        op.warn(finding)
