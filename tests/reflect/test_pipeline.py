import pickle
import struct as packing

import numpy
import pytest

import spvtables as spv
from spvtables import DescriptorType, Format, ShaderStage
from tests.support.shaders import array, case, shader, struct, variable

VERTEX, FRAGMENT = ShaderStage.VERTEX, ShaderStage.FRAGMENT
TYPES = " ".join(
    [
        array("vec2s", "vec2", "n3"),
        array("samplers", "sampler", "n2"),
        array("more", "sampler", "n3"),
        array("open", "sampler"),
        array("images", "image"),
        array("dvec3s", "dvec3", "n2"),
        struct("Block", "a vec2", "b mat2"),
        array("Blocks", "Block", "n3"),
        struct("Placed", "b mat2, Location 1", "a vec2, Location 0"),
        struct("Low", "a vec4, Offset 0"),
        struct("High", "a half, Offset 18"),
    ]
)

MODES = {
    "Geometry": ["Triangles", "OutputPoints", "OutputVertices 1", "Invocations 2"],
    "TessellationControl": ["OutputVertices 3"],
    "TessellationEvaluation": ["Triangles", "SpacingEqual", "VertexOrderCw"],
}


def stage(model, *variables, code=""):
    """Each variable is its storage class, type and decorations, as in "Input vec2, Location 0"."""
    declared = []
    for number, each in enumerate(variables):
        head, *decorations = each.split(", ")
        declared.append(variable(f"{model[0].lower()}{number}", *head.split(), *decorations))
    modes = (f"OpExecutionMode %main {each}" for each in MODES.get(model, ()))
    return shader(TYPES, *modes, *declared, stage=model, code=code)


def rules(*modules):
    return [each.rule for each in spv.pipeline(modules).problems]


def test_bindings_follow_static_use():
    module = case("same-name.spvasm")
    layout = spv.pipeline([module])
    assert [(each.binding, each.stages) for each in layout.bindings] == [(0, VERTEX), (1, FRAGMENT)]
    assert (layout.stages, layout.problems, list(layout.sets)) == (VERTEX | FRAGMENT, [], [0])
    assert layout.pool_sizes == [spv.PoolSize(DescriptorType.UNIFORM_BUFFER, 2)]
    assert [each.binding for each in spv.pipeline([(module, FRAGMENT)]).bindings] == [1]
    assert spv.pipeline([case("semantics.spvasm")]).bindings == []
    assert pickle.loads(pickle.dumps(layout)) == layout


def slot(first, second):
    pairs = (("Vertex", first), ("Fragment", second))
    return [stage(model, f"{each}, Binding 1, DescriptorSet 2") for model, each in pairs]


@pytest.mark.parametrize(
    ("first", "second", "kind", "count"),
    [
        ("UniformConstant sampler", "UniformConstant texture", "COMBINED_IMAGE_SAMPLER", 1),
        ("UniformConstant texture", "UniformConstant combined", "COMBINED_IMAGE_SAMPLER", 1),
        ("UniformConstant samplers", "UniformConstant open", "SAMPLER", None),
        ("UniformConstant samplers", "UniformConstant more", "SAMPLER", 3),
        ("UniformConstant open", "UniformConstant images", "MUTABLE_EXT", None),
        ("StorageBuffer Low", "StorageBuffer High", "STORAGE_BUFFER", 1),
    ],
)
def test_legal_aliasing(first, second, kind, count):
    layout = spv.pipeline(slot(first, second))
    (binding,) = layout.bindings
    assert (binding.kind.name, binding.count, binding.stages) == (kind, count, VERTEX | FRAGMENT)
    assert (binding.names, layout.problems, layout.pool_sizes[0].count) == (["v0", "f0"], [], count)


def test_one_slot_with_two_meanings():
    (kinds,) = spv.pipeline(slot("Uniform Low", "StorageBuffer Low")).problems
    assert str(kinds) == (
        "set 2, binding 1 is a UNIFORM_BUFFER in the vertex stage ('v0'), "
        "but a STORAGE_BUFFER in the fragment stage ('f0')"
    )
    assert rules(*slot("UniformConstant open", "UniformConstant image")) == ["descriptor-type"]
    assert rules(*slot("UniformConstant samplers", "StorageBuffer Blocks")) == ["descriptor-type"]


def test_runtime_counts():
    shaders = slot("UniformConstant samplers", "UniformConstant open")
    assert spv.pipeline(shaders, runtime_counts={(2, 1): 50}).pool_sizes[0].count == 50
    with pytest.raises(spv.UnknownNameError, match="no stage uses a runtime array"):
        spv.pipeline(shaders, runtime_counts={(2, 2): 50})


def test_no_stage_is_in_two_push_constant_ranges():
    low, high = "PushConstant Low", "PushConstant High"
    for shaders, expected in (
        (
            [stage("Vertex", low), stage("Geometry", low), stage("Fragment", high)],
            [(0, 16, VERTEX | ShaderStage.GEOMETRY), (16, 4, FRAGMENT)],
        ),
        ([stage("MissKHR", low), stage("MissKHR", high)], [(0, 20, ShaderStage.MISS_KHR)]),
    ):
        layout = spv.pipeline(shaders)
        assert layout.push_constant_ranges == [spv.PushConstantRange(*each) for each in expected]
        assert layout.problems == []


def with_constants(model, *constants):
    lines = (f"%c{n} = {each} OpDecorate %c{n} SpecId {n}" for n, each in enumerate(constants))
    sized = variable("v", "UniformConstant", "sized", "Binding 0")
    return shader(*lines, 'OpName %c0 "lamps"', array("sized", "sampler", "c0"), sized, stage=model)


def test_specialisation():
    module = with_constants(
        "GLCompute", "OpSpecConstant %i8 2", "OpSpecConstantTrue %bool", "OpSpecConstant %double 1"
    )
    layout = spv.pipeline(module, spec_constants={"lamps": 9, 2: -3})
    assert [(each.spec_id, each.offset, each.size, each.value) for each in layout.spec_entries] == [
        (0, 0, 1, 9),
        (1, 4, 4, True),
        (2, 8, 8, -3.0),
    ]
    assert layout.spec_data == packing.pack("<b3xId", 9, 1, -3)
    assert (layout.bindings[0].count, layout.pool_sizes[0].count) == (9, 9)


def test_one_specialisation_id_with_two_meanings():
    vertex = with_constants("Vertex", "OpSpecConstant %int 2", "OpSpecConstant %int 2")
    fragment = with_constants("Fragment", "OpSpecConstant %uint 2", "OpSpecConstant %int 3")
    layout = spv.pipeline([vertex, fragment])
    assert [each.message for each in layout.problems] == [
        "specialisation id 0 is of type int in the vertex stage ('lamps'), "
        "but uint in the fragment stage ('lamps')"
    ]
    assert [each.rule for each in layout.warnings] == ["spec-default"]
    # An entry for id 1 would give one stage the other's default.
    assert [each.spec_id for each in layout.spec_entries] == [0]
    assert spv.pipeline([vertex, fragment], spec_constants={1: 4}).warnings == []


def test_vertex_inputs_expand():
    inputs = spv.pipeline([case("block-locations.spv")]).vertex_inputs
    assert [(each.location, each.name, each.format) for each in inputs] == [
        (0, "wide", Format.R64G64B64A64_SFLOAT),
        *((n, "basis", 106) for n in (2, 3, 4)),
        *((n, "pair", 101) for n in (5, 6)),
    ]
    module = stage(
        "Vertex",
        "Input dvec3, Location 0",
        "Input float, Location 4, Component 2",
        "Input vec2, Location 4",
        "Input half, Location 5",
        "Input int, BuiltIn VertexIndex",
    )
    assert [(each.format.name, each.size) for each in spv.pipeline([module]).vertex_inputs] == [
        ("R64G64B64_SFLOAT", 24),
        ("R32G32B32_SFLOAT", 12),
        ("R16_SFLOAT", 2),
    ]


def test_fragment_outputs():
    module = stage("Fragment", "Output ivec2, Location 0, Index 1", "Output vec4, Location 0")
    assert spv.pipeline([module]).fragment_outputs == [
        spv.Attribute(0, Format.R32G32B32A32_SFLOAT, "f1", 16, 0),
        spv.Attribute(0, Format.R32G32_SINT, "f0", 8, 1),
    ]


CONTROL, EVALUATION = "TessellationControl", "TessellationEvaluation"


@pytest.mark.parametrize(
    ("before", "output", "after", "input", "expected"),
    [
        ("Vertex", "vec2", "Fragment", "vec2, Flat", []),
        ("Vertex", "vec2", "Fragment", "ivec2", ["type-mismatch"]),
        ("Vertex", "vec2", "Fragment", "vec3", ["type-mismatch"]),
        ("Vertex", "vec2", "Fragment", "vec2, Component 2", ["missing-output"]),
        ("Vertex", "vec4", "Fragment", "vec2, Component 2", ["type-mismatch"]),
        ("Vertex", "vec2", "Fragment", "vec2s", ["missing-output"]),
        ("Vertex", "vec2", "Fragment", "vec2s, PerVertexKHR", []),
        ("Vertex", "Block", "Fragment", "Placed", []),
        ("Vertex", "mat2", "Fragment", "Block", ["missing-output"]),
        ("Vertex", "Block", "Geometry", "Blocks", []),
        ("Vertex", "vec2", CONTROL, "vec2s", []),
        (CONTROL, "Blocks", EVALUATION, "Blocks", []),
        (CONTROL, "vec2s, Patch", EVALUATION, "vec2s, Patch", []),
        (CONTROL, "vec2s", EVALUATION, "vec2, Patch", ["type-mismatch"]),
        (EVALUATION, "vec2", "Geometry", "vec2s", []),
        ("MeshEXT", "vec2s", "Fragment", "vec2", []),
        ("MeshEXT", "vec2s, PerPrimitiveEXT", "Fragment", "vec2, PerPrimitiveEXT", []),
        ("MeshEXT", "vec2s, PerPrimitiveEXT", "Fragment", "vec2", ["type-mismatch"]),
    ],
)
def test_links(before, output, after, input, expected):
    first = stage(before, f"Output {output}, Location 0")
    assert rules(stage(after, f"Input {input}, Location 0"), first) == expected


def test_a_stage_links_only_to_the_one_before_it():
    shaders = [
        stage("Vertex", "Output vec2, Location 3"),
        stage("Geometry", "Output Block, Location 3"),
        stage("Fragment", "Input vec2, Location 3", "Input ivec2, Location 5"),
    ]
    (problem,) = spv.pipeline(shaders).problems
    assert problem.stages == ShaderStage.GEOMETRY | FRAGMENT
    assert problem.message == (
        "the fragment stage reads 'f1' as ivec2 at location 5, "
        "but the geometry stage writes 'g0.b' as mat2 at location 5"
    )


@pytest.mark.parametrize(
    ("output", "code", "maintenance4", "problems", "warnings"),
    [
        ("vec2", "OpStore %v0 %n0", False, [], []),
        ("vec2", "", False, ["unwritten-output"], []),
        ("vec4", "OpStore %v0 %n0", False, ["type-mismatch"], []),
        ("vec4", "OpStore %v0 %n0", True, [], []),
        ("mat2", "OpStore %v0 %n0", False, [], ["other-grouping"]),
    ],
)
def test_an_input_that_is_read(output, code, maintenance4, problems, warnings):
    fragment = stage("Fragment", "Input vec2, Location 0", code="%x = OpLoad %vec2 %f0")
    vertex = stage("Vertex", f"Output {output}, Location 0", code=code)
    layout = spv.pipeline([vertex, fragment], maintenance4=maintenance4)
    assert [each.rule for each in layout.problems] == problems
    assert [each.rule for each in layout.warnings] == warnings


def test_a_block_has_the_qualifier_that_all_its_members_have():
    for second, expected in (("b vec2, Patch", True), ("b vec2", False)):
        declared = struct("Edges", "a vec2, Patch", second), variable("e", "Input", "Edges")
        (entry,) = spv.reflect(shader(*declared, stage=EVALUATION)).entry_points
        assert entry.inputs[0].patch is expected


def test_a_stage_without_its_partner():
    (warning,) = spv.pipeline([stage("Vertex"), stage(CONTROL)]).warnings
    assert warning.message.endswith("cannot run without a tessellation evaluation stage")
    assert spv.pipeline([stage(CONTROL), stage(EVALUATION)]).warnings == []
    assert rules(stage("Vertex"), stage(CONTROL), stage("Fragment")) == ["missing-stage"]
    assert rules(stage("TaskEXT"), stage("Fragment")) == ["missing-stage"]


def test_a_module_that_is_cut_short():
    module = stage("Vertex")
    module.remove(module[-1])
    (problem,) = spv.pipeline(module).problems
    assert (problem.rule, problem.stages) == ("cut-short", VERTEX)


def test_one_pair_and_a_stage_by_its_name():
    assert spv.pipeline((case("same-name.spvasm"), "fragment")).stages == FRAGMENT
    assert VERTEX | FRAGMENT in ShaderStage.ALL_GRAPHICS


SPECIALISED = (
    'OpName %length "length"  OpDecorate %length SpecId 1  %length = OpSpecConstant %int 2',
    array("some", "sampler", "length"),
    variable("samplers", "UniformConstant", "some", "Binding 0"),
)


@pytest.mark.parametrize(("length", "count"), [(1, 1), (0, None), (-5, None)])
def test_a_length_below_one_is_no_count(length, count):
    layout = spv.pipeline(shader(*SPECIALISED), spec_constants={1: length})
    assert layout.bindings[0].count == count
    assert [each.rule for each in layout.problems] == ["unknown-size"] * (count is None)


def test_wrong_specialisation_values():
    with pytest.raises(spv.EncodeError, match="1 and 'length' are one"):
        spv.pipeline(shader(*SPECIALISED), spec_constants={1: 2, "length": 3})
    with pytest.raises(TypeError, match="expected a dict"):
        spv.pipeline(shader(*SPECIALISED), spec_constants=[(1, 2)])


def test_two_pipelines_differ_by_a_given_count_but_not_by_order():
    shaders = slot("UniformConstant open", "UniformConstant open")
    old = spv.pipeline(shaders, runtime_counts={(2, 1): numpy.int32(4)})
    assert spv.same_layout(old, spv.pipeline(shaders[::-1], runtime_counts={(2, 1): 4}))
    assert spv.layout_changes(old, spv.pipeline(shaders, runtime_counts={(2, 1): 8})) == [
        "set 2, binding 1: count changed from 4 to 8"
    ]


def test_task_payloads():
    mesh = stage("MeshEXT", "TaskPayloadWorkgroupEXT Block")
    assert rules(stage("TaskEXT", "TaskPayloadWorkgroupEXT Block"), mesh) == []
    assert rules(stage("TaskEXT", "TaskPayloadWorkgroupEXT vec2"), mesh) == ["type-mismatch"]
    assert rules(stage("TaskEXT"), mesh) == ["missing-output"]


@pytest.mark.parametrize(
    ("models", "expected"),
    [
        ("Vertex Vertex", ["repeated-stage"]),
        ("RayGenerationKHR MissKHR MissKHR ClosestHitKHR CallableKHR", []),
        ("Vertex MeshEXT Fragment", ["mixed-stages"]),
        ("GLCompute Fragment", ["mixed-stages"]),
    ],
)
def test_stages(models, expected):
    assert rules(*map(stage, models.split())) == expected


def test_what_is_no_stage():
    with pytest.raises(spv.SpirvError, match="shader 2 has no entry point"):
        spv.pipeline([stage("Vertex"), spv.decode(spv.assemble("OpNop"))])
    with pytest.raises(TypeError):
        spv.pipeline(["a.spv"])
