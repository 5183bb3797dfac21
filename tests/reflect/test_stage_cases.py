"""The cases of tests/data/stages, most of them after public bug reports."""

import pickle
import struct

import numpy
import pytest

import spvtables as spv
from spvtables import DescriptorType, Format, ShaderStage
from tests.support import DATA
from tests.support.shaders import STAGES, compiled

SHIFT = numpy.array([[1, 0, 0, 10], [0, 1, 0, 20], [0, 0, 1, 30], [0, 0, 0, 1]])


def merged(names, **options):
    return spv.pipeline([compiled(name) for name in names.split()], **options)


def test_a_wide_vector_is_one_attribute():
    inputs = merged("doubles.vert").vertex_inputs
    assert [(each.location, each.format, each.size) for each in inputs] == [
        (1, Format.R64G64B64_SFLOAT, 24),
        (3, Format.R64G64B64_SFLOAT, 24),
        (5, Format.R64G64B64A64_SFLOAT, 32),
        (7, Format.R32G32B32_SFLOAT, 12),
    ]


@pytest.mark.parametrize(
    ("names", "rule", "words"),
    [
        ("one-array.vert one-array.frag", "type-mismatch", "writes 'fog' as float[1]"),
        ("builtin-block.vert builtin-block.geom", "missing-output", "built-in ClipDistance"),
        (
            "v4.vert topology.tesc topology.tese topology.geom",
            "mode-mismatch",
            "takes points, but tessellation makes lines",
        ),
        ("v4.vert no-output-vertices", "missing-mode", "states no vertex count"),
        (
            "slot.vert stale.frag",
            "member-type",
            "the fragment stage has 'tint' as vec4 at offset 0",
        ),
        ("slot.vert slot.frag", "member-type", "in the push constants, the vertex stage"),
        ("v4.vert f1.frag", "type-mismatch", "maintenance4"),
        ("builtin-block.vert topology.geom", "built-in-block", "of the vertex stage has Position"),
    ],
)
def test_problems(names, rule, words):
    for layout in (merged(names), merged(" ".join(reversed(names.split())))):
        (problem,) = layout.problems
        assert problem.rule == rule
    assert words in merged(names).problems[0].message


@pytest.mark.parametrize(
    "names", ["count.vert count.frag", "v4.vert pass.geom v4.frag", "heap.slang"]
)
def test_what_is_legal(names):
    layout = merged(names)
    assert layout.problems + layout.warnings == []


@pytest.mark.parametrize(
    "names", ["block.vert v4.frag", "block.vert short.frag", "v4.vert f1.frag"]
)
def test_what_only_the_prose_forbids(names):
    layout = merged(names, maintenance4=True)
    assert (layout.problems, [each.rule for each in layout.warnings]) == ([], ["other-grouping"])


def test_slots():
    assert merged("count.vert count.frag").bindings[0].count == 8
    (frame,) = merged("slot.vert slot.frag").bindings
    assert ([each.name for each in frame.type.members], frame.kinds) == (
        ["mvp", "tint"],
        [frame.kind],
    )
    layout = merged("heap.slang", runtime_counts={(0, 2): 64})
    assert layout.pool_sizes == [spv.PoolSize(DescriptorType.MUTABLE_EXT, 64)]
    assert [each.name for each in layout.bindings[0].kinds] == ["SAMPLED_IMAGE", "STORAGE_IMAGE"]


@pytest.mark.parametrize(
    ("name", "vuid"), [("volatile-lane", "04678"), ("row-major-column", "04709")]
)
def test_val_warns_for_vulkan(name, vuid):
    binary = spv.assemble((STAGES / f"{name}.spvasm").read_text(), target_env="vulkan1.2")
    report = spv.validate(binary, target_env="vulkan1.2")
    assert (report.ok, [each.vuid[-5:] for each in report.warnings]) == (True, [vuid])
    assert spv.validate(binary).warnings == []


@pytest.mark.parametrize(
    ("name", "start", "values", "expected"),
    [
        (
            "shuffled-offsets.frag",
            4,
            {"fade": 1, "tone": [2, 3, 4], "mode": 5},
            struct.pack("<2xH8x3f4xe2x", 5, 2, 3, 4, 1),
        ),
        ("bank.comp", 64, {"a": [0, 1, 2, 3], "b": [4, 5, 6, 7]}, struct.pack("<8f", *range(8))),
    ],
)
def test_push_constants_match_their_range(name, start, values, expected):
    layout = pickle.loads(pickle.dumps(merged(name)))
    (span,) = layout.push_constant_ranges
    host = spv.HostLayout(layout.push_constants[0].type)
    data = host.pack(values)
    assert (span.offset, span.size) == (start, 32)
    assert (host.offset, data[host.offset :], host.unpack(data)) == (start, expected, values)
    assert host.dtype.itemsize == len(bytes(host.ctype())) == start + 32
    assert f") == {start + 32}," in host.to_c()


def test_overlapping_ranges_are_pushed_in_pieces():
    assert merged("slot.vert slot.frag").push_constant_updates == [
        spv.PushConstantRange(0, 4, ShaderStage.VERTEX | ShaderStage.FRAGMENT),
        spv.PushConstantRange(4, 12, ShaderStage.VERTEX),
    ]


def test_a_moved_base_of_push_constants_is_a_change():
    moved = spv.assemble(
        spv.disassemble(compiled("bank.comp")).replace("OffsetNV 64", "OffsetNV 32")
    )
    assert spv.layout_changes(compiled("bank.comp"), spv.decode(moved)) == [
        "the push constants moved from byte 64 to byte 32"
    ]


def test_a_workgroup_block_does_not_count_its_end():
    face = spv.reflect(compiled("wg.comp"))
    assert face.entry_points[0].workgroup_memory == face.variables[0].size == 60


@pytest.mark.parametrize(("name", "transpose"), [("mat.comp", True), ("mat.hlsl", False)])
def test_a_translation(name, transpose):
    module = compiled(name)
    uniforms, results = spv.pipeline(module).bindings
    host = spv.HostLayout(uniforms.type, transpose=transpose)
    data = host.pack({"m": SHIFT, "p": [1, 2, 3]})
    assert data == host.pack({"m": (SHIFT.T if transpose else SHIFT).tolist(), "p": [1, 2, 3]})
    assert len(data) == host.size == host.dtype.itemsize == len(bytes(host.ctype())) == 80
    assert "sizeof(U) == 80" in host.to_c()
    moved = spv.run(module, {(0, 0): data, (0, 1): bytes(16)})[results.set, results.binding]
    assert struct.unpack("<4f", moved) == (11, 22, 33, 1)


def test_a_new_member_has_no_history():
    changes = spv.layout_changes(compiled("old.comp"), compiled("new.comp"))
    assert [each.partition(": ")[2] for each in changes] == [
        "b was removed: float at offset 4",
        "z was added: float at offset 0",
        "a: offset changed from 0 to 4",
    ]
    assert all(
        each in str(spv.diff(compiled("old.comp"), compiled("new.comp"))) for each in changes
    )


def test_slang_wraps_arrays():
    layout = merged("wrapped.slang")
    host = spv.HostLayout(layout.bindings[0].type, transpose=False)
    lamps = [{"at": [0, 0, 0], "glow": [0, n]} for n in (6, 7)]
    bones = numpy.arange(24).reshape(2, 3, 4)
    values = {"weights": [1, 2, 3], "bones": bones, "lamps": lamps, "grid": [[0] * 3, [0, 0, 9]]}
    data = host.pack(values)
    assert host.unpack(data) == {**values, "bones": bones.tolist()}
    result = spv.run(compiled("wrapped.slang"), {(0, 0): data, (0, 1): bytes(16)})
    assert struct.unpack("<4f", result[0, 1]) == (3, 23, 7, 9)
    header = spv.pipeline_header(layout)
    assert "_Array" not in header and "grid[2][3]; /* float[2][3] */" in header


def test_slang_wraps_matrices():
    layout = merged("pointed.slang")
    host = spv.HostLayout(layout.push_constants[0].type.members[0].type.element)
    rows = numpy.arange(12).reshape(3, 4)
    data = host.pack({"by_columns": rows.tolist(), "by_rows": rows.tolist()})
    assert list(struct.unpack("<24f", data)) == [*rows.T.flat, *rows.flat]
    with pytest.raises(spv.LayoutError, match=r"by_columns\[0\]: expected a list of 4 for vec4"):
        host.pack({"by_columns": [[1]] * 3}, partial=True)
    with pytest.raises(spv.LayoutError, match="by_rows: a numpy array"):
        host.pack({"by_rows": rows}, partial=True)
    header = spv.pipeline_header(layout)
    assert (
        "_MatrixStorage" not in header and "float by_columns[4][3]; /* mat3x4, transposed" in header
    )


@pytest.mark.parametrize(
    ("taps", "rules"), [(1, []), (2, []), (5, ["overlap"]), (0, ["unknown-size"])]
)
def test_an_array_that_grows_into_its_neighbour(taps, rules):
    module = spv.load(DATA / "edits" / "grown-array.comp.spv")
    problems = spv.pipeline(module, spec_constants={4: taps}).problems
    assert [each.rule for each in problems] == rules
    assert taps != 5 or "gain: it starts at byte 8, but the member before it ends at 20" in str(
        problems[0]
    )


def test_an_array_of_data_can_be_specialised():
    text = (DATA / "edits" / "data.spvasm").read_text()
    module = spv.decode(spv.assemble(text))
    (table,) = spv.reflect(module).spec_constants
    assert (table.spec_id, table.name, table.default, table.size) == (7, "table", (11, 22), 8)
    assert spv.pipeline(module).spec_data == struct.pack("<2I", 11, 22)
    layout = spv.pipeline(module, spec_constants={"table": numpy.array([3, 4])})
    assert (layout.spec_entries[0].size, layout.spec_data) == (8, struct.pack("<2I", 3, 4))
    for wrong, message in (
        (5, "takes a list of 2"),
        ([1], "takes a list of 2"),
        ([1, -1], "cannot hold -1"),
    ):
        with pytest.raises(spv.EncodeError, match=message):
            spv.pipeline(module, spec_constants={7: wrong})


def test_narrow_data_of_a_specialised_length():
    module = spv.decode(spv.assemble("""
        OpEntryPoint GLCompute %main "main"  OpDecorate %text SpecId 0  OpDecorate %length SpecId 1
        %void = OpTypeVoid  %fn = OpTypeFunction %void  %i8 = OpTypeInt 8 1  %uint = OpTypeInt 32 0
        %length = OpSpecConstant %uint 3  %bytes = OpTypeArray %i8 %length
        %text = OpSpecConstantDataKHR %bytes !0x77ff0201
        %main = OpFunction %void None %fn  %start = OpLabel  OpReturn  OpFunctionEnd
    """))
    assert spv.reflect(module).spec_constants[1].default == (1, 2, -1)
    layout = spv.pipeline(module, spec_constants={0: b"hello", 1: 5})
    assert (layout.problems, layout.spec_data) == ([], b"hello\0\0\0\5\0\0\0")
    (problem,) = spv.pipeline(module, spec_constants={1: 5}).problems
    assert "has 3 values, but its array has 5 elements" in problem.message
