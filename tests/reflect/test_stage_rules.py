"""Vulkan's rules for pairs of stages, on modules of a few words."""

import pytest

import spvtables as spv
from tests.support.shaders import array, shader, struct, variable

TYPES = " ".join(
    [
        "%uvec2 = OpTypeVector %uint 2  %dvec2 = OpTypeVector %double 2",
        "OpDecorate %length SpecId 0  %length = OpSpecConstant %uint 1",
        *(array(f"{each}s", each, "n2") for each in ("float", "vec2", "vec4", "int")),
        array("three", "float", "n3"),
        array("grows", "vec2", "length"),
        struct("Two", "a vec2", "b vec2"),
        struct("Low", "a vec2", "b vec2, RelaxedPrecision"),
        struct("Half", "a vec2, PassthroughNV", "b vec2"),
        struct("Narrow", "a float", "b vec2"),
        struct("Vertex", "at vec4, BuiltIn Position", "size float, BuiltIn PointSize"),
        *(array(f"{each}s", each, "n2") for each in ("Half", "Vertex", "floats", "three")),
    ]
)
GEOMETRY = "Geometry: Triangles; OutputPoints; OutputVertices 1; Invocations 2"
CONTROL = "TessellationControl: OutputVertices 3"
EVALUATION = "TessellationEvaluation: Triangles; SpacingEqual; VertexOrderCw"


def stage(heading, *variables):
    """`heading` is the model and its modes. A variable is used, unless it begins with "idle"."""
    model, _, modes = heading.partition(": ")
    declared, code = [f"OpExecutionMode %main {each}" for each in modes.split("; ") if each], ""
    for number, each in enumerate(variables):
        head, *decorations = each.removeprefix("idle ").split(", ")
        storage, type, *indices = head.split()
        declared.append(variable(f"v{number}", storage, type, *decorations))
        if not each.startswith("idle"):
            code += f"%p{number} = OpAccessChain %v{number}_ptr %v{number} {' '.join(indices)} "
            code += f"%x{number} = OpLoad %{type} %p{number} "
    return shader(TYPES, *declared, stage=model, code=code)


def said(*modules, **options):
    """The rules of the problems, and those of the warnings with a question mark."""
    layout = spv.pipeline(modules, **options)
    return " ".join(
        [*(each.rule for each in layout.problems), *(f"{each.rule}?" for each in layout.warnings)]
    )


def located(side, variables):
    return [
        f"{side} {each}" + ", Location 0" * ("Location" not in each)
        for each in variables.split("; ")
    ]


@pytest.mark.parametrize(
    ("outputs", "inputs", "without", "with_maintenance4"),
    [
        ("vec4", "vec2", "type-mismatch", ""),
        ("dvec3", "dvec2", "type-mismatch", ""),
        ("dvec2", "dvec3", "missing-output", "missing-output"),
        ("vec2", "vec4", "type-mismatch", "type-mismatch"),
        ("vec4", "vec2, Component 2", "type-mismatch", "other-grouping?"),
        ("vec2, Component 2", "vec4", "type-mismatch", "type-mismatch"),
        ("vec2, Component 1", "vec2", "type-mismatch", "type-mismatch"),
        ("vec2; vec2, Component 2", "vec4", "other-grouping?", "other-grouping?"),
        ("vec2; ivec2, Component 2", "vec4", "type-mismatch", "type-mismatch"),
        ("float; float, Component 1", "float, Component 1", "", ""),
        ("float", "half", "type-mismatch", "type-mismatch"),
        ("ivec2", "uvec2", "other-sign?", "other-sign?"),
        ("vec2s", "vec2", "type-mismatch", "type-mismatch"),
        ("vec2; vec2, Location 1", "vec2s", "type-mismatch", "type-mismatch"),
        ("three", "floats", "other-grouping?", "other-grouping?"),
        ("vec2s; vec2s, Location 2", "vec2s, Location 1", "other-grouping?", "other-grouping?"),
        ("mat2", "vec2s", "other-grouping?", "other-grouping?"),
        ("Two", "Two", "", ""),
        ("Two", "Narrow", "type-mismatch", "other-grouping?"),
        ("Two %n0", "Two", "unwritten-output?", "unwritten-output?"),
        ("Two %n0", "Two %n0", "", ""),
        ("vec2, RelaxedPrecision, Flat, Stream 0", "vec2, Component 0, Centroid", "", ""),
        ("Two", "Low", "other-decoration?", "other-decoration?"),
        ("vec2, Invariant", "vec2", "other-decoration?", "other-decoration?"),
    ],
)
def test_interface_matching(outputs, inputs, without, with_maintenance4):
    pair = stage("Vertex", *located("Output", outputs)), stage(
        "Fragment", *located("Input", inputs)
    )
    assert (said(*pair), said(*pair, maintenance4=True)) == (without, with_maintenance4)


@pytest.mark.parametrize(("location", "expected"), [(0, "other-grouping?"), (1, "missing-output")])
def test_a_passthrough_member(location, expected):
    vertex = stage("Vertex", "Output Two, Location 0")
    geometry = stage(GEOMETRY, "idle Input Halfs, Location 0")
    assert said(vertex, geometry, stage("Fragment", f"Input vec2, Location {location}")) == expected


@pytest.mark.parametrize(
    ("output", "input", "expected"),
    [
        ("Output Vertex", "Input Vertexs", ""),
        ("Output vec4, BuiltIn Position", "Input Vertexs %n0 %n0", ""),
        ("Output vec4, BuiltIn Position", "Input Vertexs %n0 %n1", "missing-output"),
        ("Output Vertex", "Input vec4s, BuiltIn Position", ""),
        ("Output Vertex %n0", "Input Vertexs %n0 %n1", "unwritten-output?"),
        (
            "Output floats, BuiltIn ClipDistance",
            "Input threes, BuiltIn ClipDistance",
            "type-mismatch",
        ),
        ("Output three, BuiltIn ClipDistance", "Input floatss, BuiltIn ClipDistance", ""),
        ("Output vec4, BuiltIn Position", "Input int, BuiltIn InvocationId", ""),
    ],
)
def test_built_ins(output, input, expected):
    assert said(stage("Vertex", output), stage(GEOMETRY, input)) == expected


@pytest.mark.parametrize(
    ("before", "expected"),
    [
        (["Vertex"], ""),
        ([GEOMETRY], "missing-output"),
        ([GEOMETRY, "idle Input Halfs, Location 0"], ""),
        (["MeshEXT"], "missing-output"),
        ([GEOMETRY, "idle Output int, BuiltIn PrimitiveId"], "unwritten-output"),
        ([GEOMETRY, "Output int, BuiltIn PrimitiveId"], ""),
    ],
)
def test_who_numbers_the_primitives(before, expected):
    assert said(stage(*before), stage("Fragment", "Input int, BuiltIn PrimitiveId")) == expected


@pytest.mark.parametrize(
    ("headings", "expected"),
    [
        ([CONTROL, EVALUATION, GEOMETRY], ""),
        (
            [f"{CONTROL}; Quads; SpacingEqual; VertexOrderCw", "TessellationEvaluation", GEOMETRY],
            "",
        ),
        ([f"{CONTROL}; PointMode", EVALUATION, GEOMETRY], "mode-mismatch"),
        ([f"{CONTROL}; PointMode", EVALUATION, GEOMETRY.replace("Triangles", "InputPoints")], ""),
        (
            [CONTROL, EVALUATION, GEOMETRY.replace("Triangles", "InputTrianglesAdjacency")],
            "mode-mismatch",
        ),
        ([f"{CONTROL}; Quads", EVALUATION], "mode-mismatch"),
        ([f"{CONTROL}; VertexOrderCcw", EVALUATION], "mode-mismatch"),
        ([f"{CONTROL}; SpacingFractionalOdd", EVALUATION], "mode-mismatch"),
        ([CONTROL, f"{EVALUATION}; OutputVertices 4"], "mode-mismatch"),
        ([CONTROL, f"{EVALUATION}; OutputVertices 3"], ""),
        (["TessellationControl", EVALUATION], "missing-mode"),
        ([CONTROL, "TessellationEvaluation: SpacingEqual"], "missing-mode"),
        ([CONTROL, "TessellationEvaluation: Quads"], "missing-mode? missing-mode?"),
        ([CONTROL, "TessellationEvaluation: Isolines; SpacingEqual"], ""),
        ([GEOMETRY.replace("1", "0")], "missing-mode"),
        ([GEOMETRY.replace("2", "0")], "missing-mode"),
        ([GEOMETRY.removesuffix("; Invocations 2")], "missing-mode"),
        (["Vertex: Xfb", GEOMETRY], "mode-mismatch"),
        (["Vertex", f"{GEOMETRY}; Xfb", "Fragment"], ""),
        (["TaskNV", "MeshEXT"], "mixed-stages"),
        (["TaskNV", "MeshNV"], ""),
        (["GLCompute: LocalSize 4 0 1"], "unknown-size"),
    ],
)
def test_execution_modes(headings, expected):
    assert said(*map(stage, headings)) == expected


def test_what_a_task_stage_hands_on():
    mesh = stage("MeshEXT", "Input int, BuiltIn DrawIndex")
    assert (said(mesh), said(stage("TaskEXT"), mesh)) == ("", "missing-output")
    mesh = stage("MeshNV", "Input Two, PerTaskNV")
    assert (said(mesh), said(mesh, stage("Fragment"))) == ("missing-stage?", "missing-stage")
    for sent, expected in (("Two", ""), ("Narrow", "type-mismatch")):
        assert said(stage("TaskNV", f"Output {sent}, PerTaskNV"), mesh) == expected


@pytest.mark.parametrize(
    ("sender", "receiver", "expected"),
    [
        (
            ["RayGenerationKHR", "RayPayloadKHR vec4", "RayPayloadKHR vec2"],
            "IncomingRayPayloadKHR vec2",
            "",
        ),
        (["RayGenerationKHR", "RayPayloadKHR vec4"], "IncomingRayPayloadKHR vec2", "ray-data?"),
        (["RayGenerationKHR"], "IncomingRayPayloadKHR vec2", ""),
        (["RayGenerationKHR"], "HitAttributeKHR vec2", ""),
        (["RayGenerationKHR"], "HitAttributeKHR vec4", "ray-data?"),
        (["IntersectionKHR", "HitAttributeKHR vec4"], "HitAttributeKHR vec4", ""),
    ],
)
def test_what_a_ray_carries(sender, receiver, expected):
    assert said(stage(*sender), stage("ClosestHitKHR", receiver)) == expected


def test_an_output_that_grows_into_its_neighbour():
    vertex = stage("Vertex", "Output grows, Location 0", "Output vec2, Location 1")
    assert (said(vertex), said(vertex, spec_constants={0: 2})) == ("", "overlap")


def test_attributes_that_share_a_location():
    assert said(stage("Vertex", *located("Input", "float; int, Component 1"))) == "type-mismatch"
    vertex = stage("Vertex", *located("Input", "dvec3; double, Location 1, Component 2"))
    assert spv.pipeline(vertex).vertex_inputs == [
        spv.Attribute(0, spv.Format.R64G64B64A64_SFLOAT, "v0", 32)
    ]


def test_one_image_cannot_be_flat_and_a_cube():
    def sampling(model, dim):
        image = f"%own = OpTypeImage %float {dim} 0 0 0 1 Unknown"
        return shader(image, variable("v", "UniformConstant", "own", "Binding 0"), stage=model)

    assert said(sampling("Vertex", "2D"), sampling("Fragment", "Cube")) == "image-type?"
    assert said(sampling("Vertex", "Cube"), sampling("Fragment", "Cube")) == ""
