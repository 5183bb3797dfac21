"""The sizes in a product of a matrix in memory and a cooperative vector."""

from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import OP, Known
from spvtables._validate.computations.operation import RESULT, Operation, are_unequal
from spvtables._validate.context import Context
from spvtables._validate.registry import checks
from spvtables._validate.rules import Rule

PRODUCT_SIZE = Rule(
    "vector-product-size",
    "The product of an M by K matrix and a cooperative vector takes K components and gives M.",
)

_PACKED = Known("ComponentType")("SignedInt8PackedNV UnsignedInt8PackedNV")
_INPUT_AT, _INTERPRETATION_AT = 3, 4
_M_AT = {OP.CooperativeVectorMatrixMulNV: 8, OP.CooperativeVectorMatrixMulAddNV: 11}


@checks(_M_AT, by="operands")
def _product(v: Context, words: Words) -> None:
    op, m_at = Operation(v, words), _M_AT[words[0] & 0xFFFF]
    sizes = [(RESULT, op.result_type(), "M", op.integer(m_at))]
    # A packed input holds several values in each component.
    if op.integer(_INTERPRETATION_AT) not in (None, *_PACKED):
        sizes.append((_INPUT_AT, op.type(_INPUT_AT), "K", op.integer(m_at + 1)))
    for at, vector, letter, needed in sizes:
        if are_unequal(vector.count, needed):
            complaint = f"has {vector.count} components, but {letter} is {needed}"
            raise op.broken(PRODUCT_SIZE, at, complaint)
