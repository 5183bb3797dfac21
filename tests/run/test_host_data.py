"""What the caller gives `run`, and gets back."""

import pickle

import numpy as np
import pytest

import spvtables as spv
from tests.support import EXAMPLE_SHADERS, run_python
from tests.support.glsl import glsl

SCALE = spv.load(EXAMPLE_SHADERS / "scale.spv")
ONES = np.ones(8, np.float32)
MIXED = glsl("""
    struct Light { vec3 color; int kind; };
    layout(binding = 0) uniform Scene { layout(row_major) mat2x3 m; float weights[2]; Light light; } scene;
    layout(binding = 1) buffer Out { vec3 found[]; };
    layout(binding = 2) buffer Idle { int idle; };
    layout(push_constant) uniform Push { layout(offset = 4) float gain; };
    void main() {
        found[0] = scene.m[1] * gain;
        found[1] = scene.light.color * scene.weights[1] + scene.light.kind;
        found[2] = vec3(found.length());
    }
""")
SCENE = {"m": [[1, 2, 3], [4, 5, 6]], "weights": [0, 2], "light": {"color": [1, 2, 3], "kind": -1}}
FOUND = [[40, 50, 60], [1, 3, 5], [3, 3, 3]]


def mixed(out, scene=SCENE, push_constants=10):
    return spv.run(MIXED, {"scene": scene, "found": out}, push_constants=push_constants)


@pytest.mark.parametrize("key", ["numbers", "Numbers", "values", (0, 0)])
def test_a_buffer_has_several_names(key):
    result = spv.run(SCALE, {key: ONES})
    assert result["numbers"].tolist() == result[0, 0].tolist() == [2] * 8
    assert list(result.resources) == [key] and ONES.tolist() == [1] * 8


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (ONES.tobytes(), (3 * ONES).tobytes()),
        (bytearray(ONES.tobytes()), (3 * ONES).tobytes()),
        ([1] * 8, [3.0] * 8),
        ({"values": ONES}, {"values": [3.0] * 8}),
    ],
)
def test_it_comes_back_in_the_form_given(given, expected):
    assert spv.run(SCALE, {"numbers": given}, spec_constants={"factor": 3})["numbers"] == expected


@pytest.mark.parametrize("change", [np.copy, np.transpose, np.flipud, lambda x: x.astype(">f4")])
def test_an_array_keeps_its_shape_and_dtype(change):
    given = change(np.arange(8, dtype=np.float32).reshape(2, 4))
    found = spv.run(SCALE, {"numbers": given})["numbers"]
    assert (found.dtype, found.tolist()) == (given.dtype, (2 * given).tolist())


def test_vectors_of_three_go_where_the_stride_puts_them():
    assert mixed(np.zeros((3, 3), "f4"))["found"].tolist() == FOUND
    assert mixed(np.ones((3, 4), "f4"))["found"].tolist() == [[*each, 1] for each in FOUND]


def test_leading_axes_count_the_elements_together():
    found = mixed(np.zeros((1, 3, 3), "f4"))["found"]
    assert found.tolist() == [FOUND]


def test_a_structured_array_must_fit():
    resource = next(x for x in spv.reflect(spv.decode(MIXED)).resources if x.name == "scene")
    layout = spv.HostLayout(resource.type)
    scene = np.frombuffer(layout.pack(SCENE), layout.dtype)
    pushed = np.float32([0, 10]).tobytes()
    assert mixed([[0] * 3] * 3, scene, pushed)["found"] == FOUND
    with pytest.raises(spv.SpirvError, match="fields of the array for scene"):
        mixed([[0] * 3] * 3, np.zeros(9, [("m", "f4", 6), ("weights", "f4", 2)]))


def test_a_numpy_matrix_must_say_which_index_is_the_row():
    module = glsl("""
        layout(binding = 0) uniform U { mat4 m; };
        layout(binding = 1) buffer P { vec4 p; };
        void main() { p = m * p; }
    """)
    move = np.eye(4, dtype="f4")
    move[:3, 3] = 10, 20, 30
    with pytest.raises(spv.SpirvError, match="transpose=False if"):
        spv.run(module, {"m": move, "p": [1, 2, 3, 1]})
    for given, transpose in (
        (move, True),
        (move.T, False),
        (move.T.tolist(), None),
        ({"m": move}, True),
    ):
        result = spv.run(module, {"m": given, "p": [1, 2, 3, 1]}, transpose=transpose)
        assert result["p"] == [11, 22, 33, 1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, r"needs the storage buffer numbers \(0, 0\): { float\[\] values; }"),
        ({"resources": {"number": ONES}}, "no resource 'number'; did you mean"),
        ({"resources": {(0, 1): ONES}}, r"it has numbers \(0, 0\)"),
        ({"resources": {"numbers": np.ones(8)}}, "holds float32, but the array holds float64"),
        ({"resources": {"numbers": ONES, (0, 0): ONES}}, "are one resource"),
        ({"resources": {"numbers": ONES}, "push_constants": b"1234"}, "has no push constants"),
        ({"resources": {"numbers": {"value": []}}}, "value"),
        ({"spec_constants": {7: 1}}, "no specialisation constant 7"),
        ({"entry_point": "other"}, "no entry point 'other'"),
        ({"groups": (1, -1)}, "groups must be one to three numbers"),
        ({"subgroup_size": 129}, "from 1 to 128"),
        ({"size": 4}, "takes groups"),
        ({"resources": {"numbers": ONES}, "trace": 8}, "no invocation"),
    ],
)
def test_a_wrong_call_names_what_is_expected(options, message):
    with pytest.raises(spv.SpirvError, match=message):
        spv.run(SCALE, **options)


def test_what_is_too_small_or_missing():
    with pytest.raises(spv.SpirvError, match=r"scene \(0, 0\) needs 96 bytes .* but has 92"):
        mixed(bytes(48), bytes(92))
    with pytest.raises(spv.SpirvError, match="push constants needs 8 bytes"):
        mixed(bytes(48), push_constants=bytes(4))
    with pytest.raises(spv.SpirvError, match=r"needs push constants: { float gain; }"):
        mixed(bytes(48), push_constants=None)


def test_no_groups_run_nothing():
    assert spv.run(SCALE, {"numbers": ONES}, groups=(0, 1, 1))["numbers"].tolist() == [1] * 8


def test_without_checks_a_stray_read_is_zero_and_a_stray_write_is_lost():
    module = glsl("""
        layout(local_size_x = 4) in;
        layout(binding = 0) buffer B { int a[2]; int b[2]; };
        void main() { uint i = gl_LocalInvocationID.x; if (i > 1) { b[i - 2] += a[i]; a[i] = 9; } }
    """)
    given = {"B": np.int32([1, 2, 3, 4])}
    assert spv.run(module, given, check=False)["B"].tolist() == [1, 2, 3, 4]
    with pytest.raises(spv.RunError) as caught:
        spv.run(module, given)
    error = pickle.loads(pickle.dumps(caught.value))
    assert [(x.kind, x.invocation, x.count, x.source.line) for x in error.findings] == [
        ("out-of-bounds", (2, 0, 0), 2, 3)
    ] * 2
    assert [spv.decode(module)[x.index].opcode for x in error.findings] == [
        spv.Op.Load,
        spv.Op.Store,
    ]
    assert error.result["B"].tolist() == [1, 2, 3, 4]


def test_arrays_of_buffers():
    module = glsl("""
        layout(local_size_x = 3) in;
        layout(binding = 0) buffer B { uint v[]; } each[];
        void main() { uint i = gl_LocalInvocationID.x; each[nonuniformEXT(i)].v[0] = each[nonuniformEXT(i)].v.length(); }
    """)
    result = spv.run(module, {"each": [[0], np.zeros(2, "u4"), [0, 0, 0]]})
    assert [list(each) for each in result["each"]] == [[1], [2, 0], [3, 0, 0]]
    with pytest.raises(spv.RunError, match=r"writes each\[2\], but the array has 2 buffers"):
        spv.run(module, {"each": [[0], [0]]})
    with pytest.raises(spv.SpirvError, match="needs a list"):
        spv.run(module, {"each": np.zeros(3, "u4")})


LIST = glsl("""
    layout(local_size_x = 2) in;
    layout(buffer_reference) buffer Node;
    layout(buffer_reference, buffer_reference_align = 8) buffer Node { Node next; int value; };
    layout(push_constant) uniform Push { Node heads[2]; };
    void main() {
        int total = 0;
        for (Node at = heads[gl_LocalInvocationID.x]; uint64_t(at) != 0; at = at.next) at.value = total += at.value;
    }
""")


def test_buffer_references():
    node = np.dtype([("next", "u8"), ("value", "i4")], align=True)
    a, b = spv.buffer_address("a"), spv.buffer_address("b")
    given = {"a": np.array([(a + 16, 1), (b, 2)], node), "b": np.array([(0, 4), (0, 8)], node)}
    result = spv.run(LIST, given, push_constants=[a, b + 16])
    assert (result["a"]["value"].tolist(), result["b"]["value"].tolist()) == ([1, 3], [7, 8])
    for head, message in (
        (b + 32, "byte 40 of b, which has 32 bytes"),
        (b + 17, "not aligned"),
        (1 << 33, "which is in no buffer"),
        (b, "data-race"),
    ):
        with pytest.raises(spv.RunError, match=message):
            spv.run(LIST, given, push_constants=[a, head])


def test_what_cannot_run_is_refused_at_once():
    with pytest.raises(spv.ValidationError):
        spv.run(spv.assemble("OpCapability Shader"))
    huge = glsl("layout(local_size_x = 1024) in; void main() { float a[100000]; a[1] = 1; }")
    with pytest.raises(spv.SpirvError, match="409,600,000 bytes for one workgroup"):
        spv.run(huge)
    query = glsl(
        "#extension GL_EXT_ray_query : enable\nvoid main() { rayQueryEXT q; rayQueryTerminateEXT(q); }"
    )
    with pytest.raises(spv.SpirvError, match="cannot run OpRayQueryTerminateKHR"):
        spv.run(query)


def test_without_numpy_it_says_what_to_install():
    code = "import spvtables as spv; spv.RunError; spv.run(b'')"
    last = run_python("-S", "-c", code, text=True).stderr.splitlines()[-1]
    assert last.startswith("ModuleNotFoundError") and "spvtables[run]" in last


def test_resources_that_share_a_binding_but_cannot_be_one():
    module = glsl("""
        layout(binding = 0) uniform U { uint step; };
        layout(binding = 0) buffer A { uint a; };
        layout(binding = 0) buffer B { uint b; };
        void main() { a += step; b *= 2; }
    """)
    assert spv.run(module, {"step": 3, "a": 1})["a"] == 8
    with pytest.raises(spv.SpirvError, match="cannot be one; use their names"):
        spv.run(module, {(0, 0): 1})
