import ctypes
import pickle
import re
import struct
from collections import defaultdict

import numpy
import pytest

import spvtables as spv
from tests.support import blocks, run_python, shaders
from tests.support.shaders import AWKWARD_BLOCKS, PROGRAMS, array, block_type, case

FACE = spv.reflect(case("layouts.spv"))
TYPES = {each.type.name: each.type for each in (*FACE.resources, *FACE.push_constants)}
TYPES |= {name: spv.reflect(module).resources[0].type for name, module in AWKWARD_BLOCKS.items()}
SCENE, PACKED, PUSH = (spv.HostLayout(TYPES[name]) for name in ("Scene", "Packed", "Push"))


def scene(**changes):
    return {**blocks.filled(SCENE.type)[0], **changes}


@pytest.mark.parametrize("length", [0, 3])
@pytest.mark.parametrize("name", TYPES)
def test_every_form_agrees(name, length):
    blocks.assert_python_forms_agree(spv.HostLayout(TYPES[name]), length)


def test_a_row_major_matrix_is_given_by_columns():
    data = SCENE.pack({"skew": [[1, 2, 3], [4, 5, 6]]}, partial=True)
    assert struct.unpack_from("<12f", data, 80) == (1, 4, 0, 0, 2, 5, 0, 0, 3, 6, 0, 0)
    assert (len(data), data[:80], data[128:]) == (240, bytes(80), bytes(112))


def test_push_constants_that_start_above_zero():
    assert (PUSH.offset, PUSH.size) == (16, 24)
    assert PUSH.pack({"size": (1, 2)}) == bytes(16) + struct.pack("<2I", 1, 2)


def test_numpy_values_and_other_mappings():
    plain = scene(time=2.0, basis=numpy.eye(3).tolist(), eye=[1, 2, 3])
    other = scene(time=numpy.float32(2), basis=list(numpy.eye(3)), eye=range(1, 4))
    assert SCENE.pack(other) == SCENE.pack(defaultdict(int, plain)) == SCENE.pack(plain)
    points = numpy.arange(6, dtype="<f4").reshape(2, 3)
    assert PACKED.pack({"head": 0, "total": 0, "points": points})[16:] == points.tobytes()


LIGHT = {"position": [0, 0, 0], "range": 0, "on": [True, False]}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"tim": 0}, "tim: Scene has no such member; did you mean time?"),
        ({"time": [1]}, "time: expected a number for float, got a list of 1"),
        ({"time": "1"}, "time: expected a number for float, got '1'"),
        ({"time": 1e39}, "time: 1e+39 is out of range for float"),
        ({"eye": 1}, "eye: expected a list of 3 for vec3, got 1"),
        ({"eye": b"abc"}, "eye: expected a list of 3 for vec3, got b'abc'"),
        ({"eye": {1, 2, 3}}, "eye: expected a list of 3 for vec3, got {1, 2, 3}"),
        (
            {"eye": [1, 2], "weights": [1] * 4},
            "eye: expected a list of 3 for vec3, got a list of 2",
        ),
        ({"skew": [[1, 2]] * 3}, "skew: expected a list of 2 for mat2x3, got a list of 3"),
        ({"basis": [[1] * 2, [1] * 4, [1] * 3]}, "basis[0]: expected a list of 3"),
        ({"lights": [LIGHT, 1]}, "lights[1]: expected a dict for Light, got 1"),
        ({"lights": [LIGHT, {"range": 0}]}, "lights[1].position: this member is missing"),
        ({"lights": [{**LIGHT, "on": [0, 0.5]}] * 2}, "lights[0].on[1]: expected an integer"),
        (
            {"lights": [LIGHT, {**LIGHT, "on": [-1, 0]}]},
            "lights[1].on[0]: -1 is out of range for uint, which holds 0 to 4294967295",
        ),
    ],
)
def test_a_wrong_value_is_refused_with_its_path(changes, message):
    buffer = bytearray(240)
    for call in (SCENE.pack, lambda values: SCENE.pack_into(buffer, values)):
        with pytest.raises(spv.LayoutError, match=re.escape(message)) as caught:
            call(scene(**changes))
        assert pickle.loads(pickle.dumps(caught.value)).path == message.partition(":")[0]
    assert buffer == bytes(240)


def test_packing_into_a_buffer_leaves_the_rest():
    buffer, expected = bytearray(b"\xee" * 300), bytearray(b"\xee" * 300)
    values = {"weights": [1, 2, 3], "skew": {1: [4, 5, 6]}, "lights": {1: {"range": 7}}}
    SCENE.pack_into(buffer, values, offset=8, partial=True)
    for offset, number in zip((128, 144, 160, 84, 100, 116, 220), range(1, 8), strict=True):
        struct.pack_into("<f", expected, 8 + offset, number)
    assert buffer == expected
    assert SCENE.unpack(buffer, offset=8, members=["weights"]) == {"weights": [1, 2, 3]}
    for index in (2, -1, "0"):
        with pytest.raises(spv.LayoutError, match=r"lights\[.*no such element"):
            SCENE.pack_into(buffer, {"lights": {index: {}}}, partial=True)


def test_buffers_that_do_not_fit():
    with pytest.raises(spv.LayoutError, match="40 bytes are needed, but there are 30"):
        PACKED.pack_into(bytearray(30), {"points": {1: [0, 0, 0]}}, partial=True)
    with pytest.raises(spv.LayoutError, match="24 bytes are needed from byte 4 on"):
        PUSH.unpack(bytes(24), offset=4)
    with pytest.raises(spv.LayoutError, match="an offset cannot be -1"):
        PUSH.unpack(bytes(24), offset=-1)
    with pytest.raises(TypeError, match="read-only"):
        PUSH.pack_into(bytes(24), {"size": [0, 0]})
    with pytest.raises(spv.LayoutError, match="Scene has no runtime array"):
        SCENE.dtype_for(1)
    assert [len(PACKED.unpack(bytes(size))["points"]) for size in (16, 39, 40)] == [0, 1, 2]


def test_floats_that_struct_lacks():
    type = block_type("x brain, Offset 2", before="%brain = OpTypeFloat 16 BFloat16KHR")
    host = spv.HostLayout(type)
    assert (host.pack({"x": -1.5}), host.unpack(b"\0\0\xc0\x3f")) == (b"\0\0\xc0\xbf", {"x": 1.5})


def nested_arrays(depth):
    return " ".join(array(f"a{n + 1}", f"a{n}" if n else "float", "n1", 4) for n in range(depth))


def doubling_empty_structs(depth):
    return " ".join(
        shaders.struct(f"s{n}", *[f"s{n - 1}, Offset 0"] * 2 * bool(n)) for n in range(depth + 1)
    )


@pytest.mark.parametrize(
    ("members", "before", "message"),
    [
        (["a float"], "", "a: it has no Offset"),
        (["a bool, Offset 0"], "", "a: bool has no layout"),
        (["a mat2, Offset 0"], "", "a: mat2 has no MatrixStride"),
        (["a list, Offset 0"], array("list", "float", "n2"), "has no ArrayStride"),
        (["a list, Offset 0"], array("list", "vec3", "n2", 8), "the stride of 8 is too small"),
        (["a list, Offset 0"], array("list", "float", "n0", 4), "the length of float"),
        (
            ["a vec2, Offset 0", "b int, Offset 4"],
            "",
            "b: it starts at byte 4, but the member before",
        ),
        (["a list, Offset 0", "b int, Offset 4"], array("list", "int", None, 4), "must come last"),
        (["a B, Offset 0"], "", "nest more than 100 deep"),
        (["a a200, Offset 0"], nested_arrays(200), "nest more than 100 deep"),
        (["a s60, Offset 0"], doubling_empty_structs(60), "more than 1000 empty structs"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else None,
)
def test_types_without_a_layout(members, before, message):
    with pytest.raises(spv.LayoutError, match=message):
        spv.HostLayout(block_type(*members, before=before))


def test_the_deepest_block_works_in_every_form():
    structs = [
        shaders.struct(f"s{n + 1}", f"m {f's{n}' if n else 'int'}, Offset 0") for n in range(99)
    ]
    host = spv.HostLayout(block_type("m s99, Offset 0", before=" ".join(structs)))
    blocks.assert_python_forms_agree(host, 0)
    assert host.to_c().count("typedef") == 100


def test_names_stay_names():
    host = spv.HostLayout(TYPES["names"])
    keys = ["class", "a.b", "a_b", "member_3_2", "a_b_2", "2d", "_fields_"]
    assert list(host.unpack(bytes(host.size)))[:7] == keys == list(host.dtype.names[:7])
    names = [path[1:] for path, _ in blocks.ctypes_leaves(host.ctype())]
    assert names[:9] == "class_ a_b_3 a_b member_3_2 a_b_2 m2d m_fields_ NULL_ uint8_t_".split()
    header = host.to_c(name="*/ int")
    assert all(f"float {name};" in header for name in names[:-2])
    assert header.isascii() and header.count("/*") == header.count("*/")


def test_the_header():
    header = PACKED.to_c(prefix="gpu_")
    assert "    float points[1][3]; /* vec3[], as long as the buffer allows */" in header
    assert 'static_assert(offsetof(gpu_Node, value) == 8, "gpu_Node.value");' in header
    assert "#pragma pack(push, 1)\ntypedef struct gpu_Node {" in header
    assert "#pragma" not in SCENE.to_c()
    assert ctypes.sizeof(spv.HostLayout(PACKED.type.members[0].type.element).ctype) == 12


def test_it_pickles_and_needs_no_numpy():
    assert pickle.loads(pickle.dumps(SCENE)).pack(scene()) == SCENE.pack(scene())
    code = f"""import sys, spvtables as spv
host = spv.HostLayout(spv.reflect(spv.load({str(PROGRAMS / "layouts.spv")!r})).push_constants[0].type)
host.unpack(host.pack({{"size": [1, 2]}})), host.ctype, host.to_c()
print("numpy" in sys.modules)"""
    assert run_python("-c", code, text=True).stdout == "False\n"


def test_a_numpy_record_is_not_taken_for_a_list():
    record = numpy.zeros(1, SCENE.dtype)[0]
    with pytest.raises(spv.LayoutError, match=r"numpy record.*tobytes"):
        SCENE.pack(record)
    with pytest.raises(spv.LayoutError, match=r"^lights\[0\]: .*numpy record"):
        SCENE.pack(scene(lights=record["lights"]))


def test_a_length_is_a_whole_number():
    with pytest.raises(TypeError):
        PACKED.size_for(1.5)
