"""Alignments, sizes, offsets and strides."""

import pytest

import spvtables as spv
from spvtables._analysis.snapshot import Snapshot
from spvtables._analysis.types import block_layout as rules
from spvtables._analysis.types.block_layout import BY_COLUMN, BlockLayout, MatrixOrder

FLOAT, VEC2, VEC3, MAT2, MAT2X3, FLOATS, PAIR, OWN, LAST = 1, 2, 3, 4, 5, 8, 9, 20, 21
TYPES = """
%1 = OpTypeFloat 32
%2 = OpTypeVector %1 2
%3 = OpTypeVector %1 3
%4 = OpTypeMatrix %2 2
%5 = OpTypeMatrix %3 2
%6 = OpTypeInt 32 0
%7 = OpConstant %6 3
%8 = OpTypeArray %1 %7
%9 = OpTypeStruct %2 %1
"""


def measured(packing, more="", decorations="", **options):
    module = spv.decode(spv.assemble(decorations + TYPES + more, preserve_numeric_ids=True))
    snapshot = Snapshot.of(module)
    return BlockLayout(snapshot.annotations, packing, **options), snapshot.types


@pytest.mark.parametrize(
    ("packing", "offsets"),
    [
        (rules.STD140, [0, 16, 28, 32, 80, 96, 112, 144]),
        (rules.STD430, [0, 16, 28, 32, 48, 64, 72, 88]),
        (rules.RELAXED_STD430, [0, 4, 16, 20, 32, 48, 56, 72]),
        (rules.SCALAR, [0, 4, 16, 20, 32, 44, 48, 64]),
    ],
)
def test_natural_offsets(packing, offsets):
    layout, types = measured(packing)
    members = (FLOAT, VEC3, FLOAT, FLOATS, PAIR, FLOAT, MAT2, VEC2)
    assert layout.offsets((types[id], BY_COLUMN) for id in members) == offsets


def test_a_relaxed_vector_does_not_straddle():
    layout, types = measured(rules.RELAXED_STD430)
    assert layout.offsets((types[id], BY_COLUMN) for id in (VEC2, VEC3)) == [0, 16]


@pytest.mark.parametrize(
    ("packing", "strides"),
    [
        (rules.STD140, (16, 16, 16, 16)),
        (rules.STD430, (4, 16, 16, 8)),
        (rules.SCALAR, (4, 12, 12, 8)),
    ],
)
def test_natural_strides(packing, strides):
    layout, types = measured(packing)
    assert strides == (
        layout.array_stride(types[FLOAT]),
        layout.array_stride(types[VEC3]),
        layout.matrix_stride(types[MAT2X3]),
        layout.matrix_stride(types[MAT2X3], row_major=True),
    )


def test_stated_offsets_and_strides_win():
    layout, types = measured(
        rules.STD430,
        "%20 = OpTypeArray %5 %7\n%21 = OpTypeStruct %20 %1",
        "OpDecorate %20 ArrayStride 100\nOpMemberDecorate %21 0 Offset 8\n"
        "OpMemberDecorate %21 0 RowMajor\nOpMemberDecorate %21 0 MatrixStride 32\n"
        "OpMemberDecorate %21 1 Offset 0",
    )
    assert layout.order_of(types[LAST], 0) == MatrixOrder(True, 32)
    assert layout.extent(types[LAST]) == (8, 8 + 2 * 100 + 2 * 32 + 8, True, 8 + 3 * 100)
    assert layout.size(types[OWN]) == 2 * 100 + 2 * 16


def test_an_unknown_length_counts_as_empty_until_it_is_given():
    more = "%19 = OpSpecConstant %6 2\n%20 = OpTypeArray %3 %19\n%21 = OpTypeStruct %1 %20"
    layout, types = measured(rules.STD430, more)
    assert layout.extent(types[LAST]) == (16, 16, False, None)
    layout, types = measured(rules.STD430, more, length_of=lambda array: 5)
    assert layout.extent(types[LAST]) == (16, 16 + 4 * 16 + 12, True, None)


def test_huge_deep_and_circular_types_end():
    chain = "".join(f"%{id + 1} = OpTypeArray %{id} %19\n" for id in range(20, 5000))
    more = f"%19 = OpConstant %6 4294967295\n%20 = OpTypeArray %1 %19\n{chain}"
    layout, types = measured(rules.STD430, more + "%6000 = OpTypeStruct %1 %6000")
    assert layout.size(types[5000]) == 1 << 64
    assert layout.size(types[OWN]) == 4 * 4294967295
    assert not layout.extent(types[6000]).is_exact
