"""Bytes that a driver takes as they come, and blocks that are too large to make."""

import pickle
import struct as packing
import tracemalloc

import numpy
import pytest

import spvtables as spv
from tests.support import blocks
from tests.support.shaders import array, block_type, shader, struct, variable


@pytest.mark.parametrize(
    ("storage", "members", "size"),
    [
        ("Uniform", ["a float, Offset 0"], 16),
        ("Uniform", ["a dvec3, Offset 0"], 32),
        ("StorageBuffer", ["a float, Offset 0"], 4),
        ("StorageBuffer", ["a half, Offset 0"], 4),
        ("StorageBuffer", ["a vec2, Offset 0", "b float, Offset 8"], 16),
        ("StorageBuffer", ["a vec3, Offset 0"], 16),
        ("StorageBuffer", ["a mat2x3, Offset 0, RowMajor, MatrixStride 8"], 24),
        ("StorageBuffer", ["a vec4, Offset 0", "b open, Offset 16"], 28),
        ("PushConstant", ["a vec3, Offset 0"], 12),
        ("PushConstant", ["a u8, Offset 5"], 8),
    ],
)
def test_padding(storage, members, size):
    declared = array("open", "float", None, 4), struct("B", *members)
    face = spv.reflect(shader(*declared, variable("b", storage, "B", "Binding 0")))
    host = spv.HostLayout((face.resources or face.push_constants)[0].type)
    assert host.size_for(3 if host.stride else 0) == size
    blocks.assert_python_forms_agree(pickle.loads(pickle.dumps(host)), 3)


MATRICES = block_type(
    "one mat2x3, Offset 0, MatrixStride 16",
    "square mat2, Offset 32, MatrixStride 8, RowMajor",
    "more open, Offset 48, MatrixStride 16",
    before=array("open", "mat2x3", None, 32),
)
FIXED = block_type("more two, Offset 0, MatrixStride 8", before=array("two", "mat2", "n2", 16))
WIDE = numpy.arange(6).reshape(2, 3)
SQUARE = numpy.array([[1, 2], [3, 4]])


@pytest.mark.parametrize(
    ("type", "key", "value"),
    [
        (MATRICES, "one", WIDE),
        (MATRICES, "square", SQUARE),
        (MATRICES, "more", numpy.stack([WIDE, WIDE + 6, WIDE + 12])),
        (FIXED, "more", numpy.stack([SQUARE, SQUARE + 4])),
    ],
)
def test_a_numpy_matrix_needs_a_choice(type, key, value):
    def packed(value, **options):
        host = pickle.loads(pickle.dumps(spv.HostLayout(type, **options)))
        data = host.pack({key: value}, partial=True)
        host.pack_into(buffer := bytearray(len(data)), {key: value}, partial=True)
        assert buffer == data
        return data

    expected, swapped = packed(value.tolist()), value.swapaxes(-1, -2)
    assert packed(value, transpose=False) == packed(swapped, transpose=True) == expected
    assert packed(value.tolist(), transpose=True) == expected
    assert packed(memoryview(swapped.copy()), transpose=True) == expected
    with pytest.raises(TypeError, match="transpose must be True, False or None, got 'no'"):
        packed(value, transpose="no")
    assert value.ndim == 2 or packed(list(swapped), transpose=True) == expected
    for refused in (value, list(value)) if value.ndim == 3 else (value,):
        with pytest.raises(
            spv.LayoutError, match=rf"^{key}.*transpose=False.*transpose=True.*M @ v"
        ):
            packed(refused)


def test_other_numpy_arrays_are_never_transposed():
    type = block_type("rows two, Offset 0", before=array("two", "vec2", "n2", 8))
    for transpose in (None, True):
        data = spv.HostLayout(type, transpose=transpose).pack({"rows": SQUARE})
        assert data == packing.pack("<4f", 1, 2, 3, 4)


def test_what_numpy_cannot_hold():
    nested = " ".join(array(f"a{n + 1}", f"a{n}" if n else "float", "n1", 4) for n in range(70))
    for before in (nested, array("a70", "float", None, 2**31), array("a70", "float", "n1", 2**31)):
        with pytest.raises(spv.LayoutError, match="dtype"):
            _ = spv.HostLayout(block_type("a a70, Offset 0", before=before)).dtype


@pytest.mark.parametrize(
    ("member", "value", "message"),
    [
        ("a float, Offset 4000000000", "1", "a: expected a number"),
        ("a float, Offset 4000000000", 1, "use pack_into"),
        ("a apart, Offset 0", [1, "2"], r"a\[1\]: expected a number"),
        ("a apart, Offset 0", [1, 2], "use pack_into"),
    ],
)
def test_a_huge_offset_takes_no_memory(member, value, message):
    host = spv.HostLayout(block_type(member, before=array("apart", "float", "n2", 2**31)))
    tracemalloc.start()
    try:
        with pytest.raises(spv.LayoutError, match=message):
            host.pack({"a": value})
        assert tracemalloc.get_traced_memory()[1] < 1 << 20
    finally:
        tracemalloc.stop()


def test_a_member_with_the_name_of_a_macro():
    header = spv.HostLayout(block_type("NDEBUG int, Offset 0", "MVP int, Offset 4")).to_c()
    assert "int32_t NDEBUG_;" in header and "int32_t MVP;" in header
