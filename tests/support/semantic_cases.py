"""Every line of the table of semantics at every width, with edge values for its operands."""

import math
import random
import re
from itertools import product

from spvtables._analysis.values.arithmetic import rounded, wrapped
from spvtables._analysis.values.float_controls import DEFAULT_CONTROLS
from spvtables._analysis.values.library import ANY, BOOL, Operation
from spvtables._binary.words.numbers import FLOAT_FORMATS
from spvtables._generated.semantics import LINES

INTS = [(kind, width, None) for kind in ("uint", "int") for width in (8, 16, 32, 64)]
FLOATS = [("float", width, None) for width in (16, 32, 64)]
ENCODED = [each for each in FLOAT_FORMATS if each[2] is not None and each[1] >= 8][:3]
U32, I32, F32, F64 = INTS[2], INTS[6], FLOATS[1], FLOATS[2]
_PREDICATE = re.compile(r"Equal|Than|^Is|SignBit|rdered|LessOrGreater|^Any|^All")
# The sizes of the operands and then of the result, where they are no scalars.
_SIZES = {
    "Dot Distance": "3 3 -",
    "Length Any All": "3 -",
    "Normalize": "3 3",
    "Cross Reflect": "3 3 3",
    "FaceForward": "2 2 2 2",
    "Refract": "3 3 - 3",
    "Determinant": "44 -",
    "MatrixInverse": "33 33",
    "MatrixTimesVector": "23 2 3",
    "VectorTimesMatrix": "3 23 2",
    "MatrixTimesMatrix": "23 42 43",
    "OuterProduct": "2 3 32",
    "VectorTimesScalar": "3 - 3",
    "MatrixTimesScalar": "22 - 22",
    "Transpose": "23 32",
}
SIZES = {name: sizes for names, sizes in _SIZES.items() for name in names.split()}


def typings(name):
    """Each is a list of (number type, sizes): the operands, and last a list for the result."""
    own, parameters = name.rpartition(".")[2], LINES[name][0]
    reading = parameters[0][0]
    if found := re.fullmatch(r"(P|Unp)ack(Double|\w+?)(\d)x\d+", own):
        whole, part = (F64, U32) if found[2] == "Double" else (U32, F32)
        pair = [(part, (int(found[3]),)), (whole, ())]
        yield _typing(*(pair if found[1] == "P" else pair[::-1]))
    elif own == "Bitcast":
        for old, new in product(INTS[:4] + FLOATS, repeat=2):
            yield _typing((old, (128 // old[1],)), (new, (128 // new[1],)))
    elif "Convert" in own:
        floats = FLOATS + ENCODED
        to_float = own == "FConvert" or own.endswith("ToF")
        for old, new in product(
            floats if reading == "float" else INTS, floats if to_float else INTS
        ):
            yield _typing((old, ()), (new, ()))
    elif re.match(r"[SU]+Dot", own):
        for part, result in product([None, *INTS[:4]], INTS[:4]):
            if (part or INTS[0])[1] <= result[1]:
                operand = (part, (3,)) if part else (U32, ())
                yield _typing(operand, operand, *[(result, ())] * (len(parameters) - 1))
    elif own == "Select":
        yield _typing((BOOL, (2,)), *[(F32, (2,))] * 3)
    elif own.endswith("Dynamic"):
        vector, scalar = (F32, (3,)), (F32, ())
        middle, last = ([scalar], vector) if "Insert" in own else ([], scalar)
        yield _typing(vector, *middle, (INTS[0], ()), last)
    elif parameters[-1][1] != "*":
        yield from _plain_typings(own, parameters)


def _plain_typings(own, parameters):
    sizes = SIZES.get(own, "- " * (len(parameters) + 1)).split()
    *operands, result = [tuple(map(int, each.strip("-"))) for each in sizes]
    types = {"float": FLOATS, "any": FLOATS, "bool": [BOOL]}.get(parameters[0][0], INTS)
    for type, other in product([F32] if own == "QuantizeToF16" else types, INTS[:4]):
        readings = [how for how, _ in parameters]
        if other == U32 or len(set(readings)) > 1:
            given = [type if how == readings[0] else other for how in readings]
            results = [BOOL if _PREDICATE.search(own) else type]
            if re.search("Carry|Borrow|Extended|Struct", own):
                results.append(I32 if own == "FrexpStruct" else type)
            yield [*zip(given, operands, strict=True), [(each, result) for each in results]]


def _typing(*parts):
    return [*parts[:-1], [parts[-1]]]


def operation_of(name, typing, controls=DEFAULT_CONTROLS):
    *operands, results = typing
    sizes = results[0][1]
    types = [tuple(type for type, _ in each) for each in (operands, results)]
    return Operation(name, *types, sizes[0] if sizes else None, len(sizes) == 1, controls)


def edge_values(type):
    kind, width, _ = type
    if type in (BOOL, ANY):
        return [False, True]
    if kind != "float":
        top = 1 << width - 1
        plain = [0, 1, 2, 3, 5, 7, 8, 31, 32, 63, 64, 100, -1, -2, -7, top, top - 1, top + 1]
        return [wrapped(each, width, kind == "int") for each in [*plain, 0x123456789ABCDEF1]]
    format = FLOAT_FORMATS[type]
    plain = [0.0, 0.1, 0.5, 0.75, 1.0, 1.5, 2.5, 3.0, 7.3, 128.0, 256.0, 2.0**31, 2.0**64, math.inf]
    ends = [format.to_float(bits) for bits in (1, 1 << format.fraction_bits, format.largest)]
    positive = [each for each in (rounded(x, format) for x in plain + ends) if each is not None]
    return [*positive, *(-each for each in positive), math.nan]


def operand_rows(typing, count, seed=0):
    """Seeded rows of operands. A vector is a tuple, and a matrix a tuple of those."""
    draw = random.Random(seed)

    def value(edges, sizes):
        return (
            tuple(value(edges, sizes[1:]) for _ in range(sizes[0])) if sizes else draw.choice(edges)
        )

    choices = [(edge_values(type), sizes) for type, sizes in typing[:-1]]
    # Among many components an infinity would always turn up, and hide all the rest.
    tame = [([x for x in edges if x == 0 or 0.01 < abs(x) < 9], sizes) for edges, sizes in choices]
    return [[value(*each) for each in (tame if row % 2 else choices)] for row in range(count)]
