"""Khronos's validation layer judges pipelines that are made from our layouts and vertex formats.

It must complain where we report a problem, and nowhere else, but for the `EXCEPTIONS`.
"""

import itertools

import pytest

import spvtables as spv
from spvtables import ShaderStage
from tests.conformance import lavapipe
from tests.conformance.lavapipe import vk
from tests.support import DATA
from tests.support.shaders import STAGES

# We report these and the layer does not. The words are those of the Vulkan specification.
EXCEPTIONS = {
    "equivalent types": "Their types match [...] if in any other case they are declared with an "
    "equivalent OpType* declaration. (Interface Matching)",
    "equivalent decorations": "They have equivalent decorations, other than [...], where Patch is "
    "not among the others. (Interface Matching)",
    "no match": "All input variables and blocks must have an interface match in the preceding "
    "shader stage, except for built-in variables in fragment shaders. (Interface Matching)",
    "not written": "The value of an input variable is undefined if the preceding stage does not "
    "write to a matching output variable. (Interface Matching)",
    "one memory": "The shader variables defined with a storage class of PushConstant that are "
    "statically used by the shader entry points for the pipeline define the push constant "
    "interface. Stages share those bytes, as they share a binding's. Reading them as two types is "
    "valid, but no bytes are right for both. (Push Constant Interface)",
    "same modes": "Any tessellation-related modes specified in both the tessellation control and "
    "tessellation evaluation shaders must be the same. (Tessellator)",
    "primitive id": "If pipeline contains both the Fragment and Geometry Execution Model and a "
    "variable decorated with PrimitiveId is read from Fragment shader, then the Geometry shader "
    "must write to the output variables decorated with PrimitiveId in all execution paths. The "
    "same is said of MeshEXT. (PrimitiveId)",
    "vertex count": "Each geometry shader must specify a maximum output vertex count. (Geometry "
    "Shader Output Primitives)",
}
# The layer reports this and we do not, since lavapipe has no 64-bit vertex formats: "The format
# features of format must contain VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT".
NO_SUCH_FORMAT = "VUID-VkVertexInputAttributeDescription-format-00623"
FEATURES = """geometryShader tessellationShader shaderFloat64 shaderFloat16 shaderInt16 maintenance5
    storagePushConstant16 runtimeDescriptorArray shaderStorageImageReadWithoutFormat meshShader
    shaderStorageImageWriteWithoutFormat mutableDescriptorType taskShader transformFeedback
    workgroupMemoryExplicitLayout shaderDrawParameters""".split()
EXTENSIONS = """VK_EXT_mesh_shader VK_EXT_mutable_descriptor_type VK_EXT_transform_feedback
    VK_KHR_workgroup_memory_explicit_layout""".split()
MUTABLE_INFO = 1000351002  # The vulkan package has a wrong number for it.
TOPOLOGIES = {"InputPoints": "point_list", "InputLines": "line_list"}


@pytest.fixture(scope="module")
def devices():
    """By whether they have maintenance4."""
    with (
        lavapipe.Device(FEATURES, EXTENSIONS, validation=True) as without,
        lavapipe.Device([*FEATURES, "maintenance4"], EXTENSIONS, validation=True) as with_it,
    ):
        yield {False: without, True: with_it}


def vulkan_layout(device, ours):
    sets = []
    for number in range(max(ours.sets, default=-1) + 1):
        bindings = ours.sets.get(number, [])
        entries = [
            vk.VkDescriptorSetLayoutBinding(
                each.binding, each.kind, each.count or 4, int(each.stages)
            )
            for each in bindings
        ]
        kinds = [
            vk.VkMutableDescriptorTypeListEXT(
                pDescriptorTypes=each.kinds if each.kinds[1:] else None
            )
            for each in bindings
        ]
        mutable = vk.VkMutableDescriptorTypeCreateInfoEXT(
            sType=MUTABLE_INFO, pMutableDescriptorTypeLists=kinds
        )
        info = vk.VkDescriptorSetLayoutCreateInfo(
            pNext=mutable if kinds else None, pBindings=entries
        )
        sets.append(device.create("DescriptorSetLayout", info))
    ranges = [
        vk.VkPushConstantRange(int(e.stages), e.offset, e.size) for e in ours.push_constant_ranges
    ]
    info = vk.VkPipelineLayoutCreateInfo(pSetLayouts=sets, pPushConstantRanges=ranges)
    return device.create("PipelineLayout", info)


def verdicts(device, codes, spec_constants=None):
    """Our pipeline, and the layer's complaints about the one that is made from it."""
    ours = spv.pipeline(
        [spv.decode(code) for code in codes],
        spec_constants=spec_constants,
        maintenance4="maintenance4" in device.features,
    )
    values = {e.spec_id: ours.spec_data[e.offset :][: e.size] for e in ours.spec_entries}
    stages = [
        lavapipe.Stage(code, int(entry.stage), entry.name, values)
        for code, entry in zip(codes, ours.entry_points, strict=True)
    ]
    modes = [each.mode.name for entry in ours.entry_points for each in entry.modes]
    device.messages.clear()
    with device.scope():
        layout = vulkan_layout(device, ours)
        if ours.stages == ShaderStage.COMPUTE:
            made = lavapipe.compute_pipeline(device, stages[0], layout)
        else:
            made = lavapipe.graphics_pipeline(
                device,
                stages,
                layout,
                attributes={each.location: int(each.format) for each in ours.vertex_inputs},
                colors=[int(each.format) for each in ours.fragment_outputs],
                topology=next((TOPOLOGIES[e] for e in modes if e in TOPOLOGIES), "triangle_list"),
            )
    assert bool(made) != bool(device.messages)
    return ours, [
        each for each in device.messages if not (NO_SUCH_FORMAT in each and "R64" in each)
    ]


def assert_agreement(device, codes, exception=None, **options):
    ours, theirs = verdicts(device, codes, **options)
    if exception:
        assert ours.problems and not theirs and exception in EXCEPTIONS, (ours.problems, theirs)
    else:
        assert bool(ours.problems) == bool(theirs), (ours.problems, theirs)
    return bool(ours.problems)


def stored(name):
    return (STAGES / f"{name}.spv").read_bytes()


# Lavapipe lacks the extensions of pass.geom and bank.comp.
@pytest.mark.parametrize(
    ("names", "is_refused", "exception"),
    [
        ("doubles.vert", False, None),
        ("one-array.vert one-array.frag", True, "equivalent types"),
        ("builtin-block.vert builtin-block.geom", True, None),
        ("builtin-block.vert topology.geom", True, None),
        ("v4.vert topology.geom", False, None),
        ("v4.vert topology.tesc topology.tese", False, None),
        ("v4.vert topology.tesc topology.tese topology.geom", True, None),
        ("v4.vert topology.tesc v4.frag", True, None),
        ("v4.vert no-output-vertices", True, "vertex count"),
        ("v4.vert shuffled-offsets.frag", False, None),
        ("slot.vert stale.frag", True, "one memory"),
        ("slot.vert slot.frag", True, "one memory"),
        ("slot.vert count.frag", True, None),
        ("count.vert count.frag", False, None),
        ("block.vert v4.frag", False, None),
        ("block.vert short.frag", False, None),
        ("v4.vert f1.frag", False, None),
        ("v4.vert v4.vert", True, None),
        *((name, False, None) for name in ("wg.comp", "mat.comp", "mat.hlsl", "heap.slang")),
    ],
)
def test_the_cases(devices, names, is_refused, exception):
    codes = [stored(name) for name in names.split()]
    assert assert_agreement(devices[True], codes, exception) == is_refused


@pytest.mark.parametrize("taps", [0, 1, 2, 5])
def test_a_specialised_array(devices, taps):
    code = (DATA / "edits" / "grown-array.comp.spv").read_bytes()
    assert assert_agreement(devices[True], [code], spec_constants={4: taps}) == (taps in (0, 5))


def glsl(stage, declarations="", code=""):
    mesh = "#extension GL_EXT_mesh_shader : require\n" * (stage in ("task", "mesh"))
    return lavapipe.compile_glsl(
        f"#version 460\n{mesh}{declarations}\nvoid main() {{ {code} }}", stage
    )


DECLARATIONS = [
    *(
        f"{type} a"
        for type in "float vec2 vec3 vec4 ivec2 uvec2 double dvec2 dvec3 mat2 mat3x2 S".split()
    ),
    *("float a[1]", "vec2 a[2]", "vec2 a[3]", "B { vec2 x; } a", "B { vec2 x; vec2 y; } a"),
    "vec2 a; layout(location = 0, component = 2) SIDE vec2 b",
    "vec2 a; layout(location = 1) SIDE vec2 b",
]


def with_variable(stage, declaration):
    side = "out" if stage == "vert" else "flat in"
    if declaration.startswith("B"):
        side = side.removeprefix("flat ")
    text = f"layout(location = 0) SIDE {declaration};".replace("SIDE", side)
    return glsl(stage, f"struct S {{ vec2 x; vec2 y; }}; {text}")


@pytest.mark.parametrize("maintenance4", [False, True])
def test_every_pair_of_types(devices, maintenance4):
    outcomes, wrong = set(), []
    for output, input in itertools.product(DECLARATIONS, repeat=2):
        codes = [with_variable("vert", output), with_variable("frag", input)]
        ours, theirs = verdicts(devices[maintenance4], codes)
        outcomes.add((bool(ours.problems), bool(theirs)))
        # "equivalent types": an array against none. Or, without maintenance4, a scalar or a
        # block's member that takes part of a vector.
        is_exception = ("[" in output) != ("[" in input) or (
            not maintenance4 and input.startswith(("float", "double", "B"))
        )
        if bool(ours.problems) != bool(theirs) and (theirs or not is_exception):
            wrong.append((output, input, [*map(str, ours.problems)], [e[:50] for e in theirs]))
    assert wrong == []
    assert outcomes == {(False, False), (True, True), (True, False)}


@pytest.mark.parametrize(
    "declaration",
    [each for each in DECLARATIONS if each[0] not in "SB"]
    + [
        "dvec4 a[2]",
        "dmat3 a",
        "dvec3 a; layout(location = 1, component = 2) in double b",
    ],
)
def test_vertex_formats(devices, declaration):
    code = glsl("vert", f"layout(location = 0) in {declaration};".replace("SIDE", "in"))
    assert not assert_agreement(devices[True], [code])


def with_modes(code, add="", remove=""):
    """Changes the execution modes, where GLSL has no way to."""
    lines = spv.disassemble(code).splitlines()
    last = max(n for n, line in enumerate(lines) if "OpExecutionMode" in line)
    lines[last + 1 : last + 1] = [
        f"OpExecutionMode %main {each}" for each in add.split(",") if each
    ]
    kept = (line for line in lines if not (remove and f"OpExecutionMode %main {remove}" in line))
    return spv.assemble("\n".join(kept))


CONTROL = ("tesc", "layout(vertices = 3) out;")
EVALUATION = ("tese", "layout(triangles) in;")
MESH = "layout(triangles, max_vertices = 3, max_primitives = 1) out;"
PAYLOAD = "taskPayloadSharedEXT {} load;"
POINTS = "layout(points) in; layout(points, max_vertices = 1) out;"
READS_ID = ("frag", "layout(location = 0) out int o;", "o = gl_PrimitiveID;")
VERTEX, EMIT = ("vert",), "EmitMeshTasksEXT(1, 1, 1);"
READS_A = ("frag", "layout(location = 0) in vec4 a; layout(location = 0) out vec4 o;", "o = a;")


@pytest.mark.parametrize("made", ["isolines", "triangles", "quads", "quads, point_mode"])
@pytest.mark.parametrize("taken", ["points", "lines", "triangles"])
def test_topologies(devices, made, taken):
    geometry = ("geom", f"layout({taken}) in; layout(line_strip, max_vertices = 2) out;")
    codes = [glsl(*each) for each in (VERTEX, CONTROL, ("tese", f"layout({made}) in;"), geometry)]
    fits = {"isolines": "lines", "quads, point_mode": "points"}.get(made, "triangles") == taken
    assert assert_agreement(devices[True], codes) != fits


@pytest.mark.parametrize(
    ("control", "evaluation", "is_refused", "exception"),
    [
        ({"add": "Quads"}, {}, True, None),
        ({"add": "Triangles"}, {}, False, None),
        ({"add": "Triangles"}, {"remove": "Triangles"}, False, None),
        ({}, {"remove": "Triangles"}, True, None),
        ({"remove": "OutputVertices"}, {}, True, None),
        ({"remove": "OutputVertices"}, {"add": "OutputVertices 3"}, False, None),
        ({}, {"add": "OutputVertices 4"}, True, None),
        ({"add": "VertexOrderCw"}, {}, True, "same modes"),
        ({"add": "SpacingFractionalOdd"}, {}, True, "same modes"),
        ({}, {"remove": "SpacingEqual"}, False, None),
        ({}, {"remove": "VertexOrderCcw"}, False, None),
    ],
)
def test_tessellation_modes(devices, control, evaluation, is_refused, exception):
    codes = [
        glsl(*VERTEX),
        with_modes(glsl(*CONTROL), **control),
        with_modes(glsl(*EVALUATION), **evaluation),
    ]
    assert assert_agreement(devices[True], codes, exception) == is_refused


@pytest.mark.parametrize(
    "change",
    [
        {"remove": "Invocations"},
        {"remove": "Invocations 1", "add": "Invocations 0"},
        {"remove": "OutputVertices 1", "add": "OutputVertices 0"},
    ],
)
def test_geometry_modes(devices, change):
    assert assert_agreement(
        devices[True], [glsl(*VERTEX), with_modes(glsl("geom", POINTS), **change)]
    )


@pytest.mark.parametrize(
    ("stages", "is_refused", "exception"),
    [
        ([VERTEX, READS_ID], False, None),
        ([VERTEX, ("geom", POINTS), READS_ID], True, "primitive id"),
        ([VERTEX, ("geom", POINTS, "gl_PrimitiveID = 1; EmitVertex();"), READS_ID], False, None),
        ([("mesh", MESH), READS_ID], True, "primitive id"),
        ([("vert", "layout(location = 0) out vec4 a;"), READS_A], True, "not written"),
        ([VERTEX, ("geom", POINTS, "gl_Position = gl_in[0].gl_Position;")], True, "no match"),
        ([VERTEX, ("geom", POINTS + "layout(location = 0) in vec4 a[];")], True, None),
        ([VERTEX, ("mesh", MESH)], True, None),
        (
            [("vert", "layout(location = 0, xfb_offset = 0) out vec4 a;"), ("geom", POINTS)],
            True,
            None,
        ),
        (
            [VERTEX, ("geom", POINTS + "layout(location = 0, xfb_offset = 0) out vec4 a;")],
            False,
            None,
        ),
        (
            [
                VERTEX,
                ("tesc", CONTROL[1] + "layout(location = 0) patch out vec4 a;"),
                ("tese", EVALUATION[1] + "layout(location = 0) in vec4 a[];"),
            ],
            True,
            "equivalent decorations",
        ),
        (
            [("mesh", MESH + "layout(location = 0) out vec4 a[];", "a[0] = vec4(1);"), READS_A],
            False,
            None,
        ),
        (
            [
                (
                    "mesh",
                    MESH + "layout(location = 0) perprimitiveEXT out vec4 a[];",
                    "a[0] = vec4(1);",
                ),
                READS_A,
            ],
            True,
            None,
        ),
        ([("task", "", EMIT), ("mesh", MESH, "SetMeshOutputsEXT(gl_DrawID, 0);")], True, None),
        (
            [
                ("task", "", EMIT),
                ("mesh", MESH + PAYLOAD.format("uint"), "SetMeshOutputsEXT(load, 0);"),
            ],
            True,
            None,
        ),
        *(
            (
                [
                    ("task", PAYLOAD.format(type), f"load = {type}(1); {EMIT}"),
                    ("mesh", MESH + PAYLOAD.format("uint"), "SetMeshOutputsEXT(load, 0);"),
                ],
                type != "uint",
                None,
            )
            for type in ("uint", "uvec2")
        ),
        (
            [
                (
                    "vert",
                    "layout(location = 0) in float a; layout(location = 0, component = 1) in float b;",
                )
            ],
            False,
            None,
        ),
    ],
)
def test_other_pairs(devices, stages, is_refused, exception):
    assert (
        assert_agreement(devices[True], [glsl(*each) for each in stages], exception) == is_refused
    )
