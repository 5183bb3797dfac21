"""What we say of devices, against Khronos's validation layer on lavapipe."""

import io
import json
import os
import re
import shutil
import subprocess
import tarfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache

import pytest

import spvtables as spv
from codegen.facts.devices import jobs
from codegen.vulkan.pin import FACTS_FILE, move, read_facts
from codegen.vulkan.source import read_registry
from codegen.vulkan.table import TABLE_FILE
from spvtables import edit
from spvtables._generated.device_rules import RULES
from spvtables._generated.vulkan import CAPABILITIES, KINDS, SPIRV_EXTENSIONS
from tests.conformance import lavapipe, reference
from tests.conformance.lavapipe.prefixes import prefix
from tests.support import ROOT
from tests.support.device_cases import ARCHIVE, CASES, with_enabled

GLSL_EXTENSIONS = """
    EXT_shader_explicit_arithmetic_types EXT_shader_8bit_storage EXT_shader_16bit_storage
    EXT_shader_atomic_int64 EXT_shader_image_int64 EXT_shader_atomic_float EXT_shader_atomic_float2
    EXT_shader_image_load_formatted EXT_shared_memory_block EXT_buffer_reference EXT_null_initializer
    EXT_scalar_block_layout EXT_spirv_intrinsics EXT_terminate_invocation EXT_ray_query
    EXT_demote_to_helper_invocation EXT_samplerless_texture_functions EXT_texture_offset_non_const
    EXT_shader_subgroup_extended_types_int64 EXT_shader_realtime_clock ARB_shader_clock
    KHR_memory_scope_semantics KHR_shader_subgroup_arithmetic KHR_shader_subgroup_ballot
    KHR_shader_subgroup_quad KHR_shader_subgroup_rotate KHR_cooperative_matrix""".split()
STAGES = {
    "vert": "vertex",
    "tesc": "tessellation_control",
    "tese": "tessellation_evaluation",
    "geom": "geometry",
    "frag": "fragment",
    "task": "task_ext",
    "mesh": "mesh_ext",
}
MESH = "#extension GL_EXT_mesh_shader : require\n"
# The least of each stage, and the stages without which another cannot stand in a pipeline.
PLAIN = {
    "vert": "void main() {}",
    "tesc": "layout(vertices = 3) out; void main() {}",
    "tese": "layout(triangles) in; void main() {}",
    "mesh": MESH + "layout(triangles, max_vertices = 3, max_primitives = 1) out; void main() {}",
}
PARTNERS = {
    "tesc": ["vert", "tese"],
    "tese": ["vert", "tesc"],
    "geom": ["vert"],
    "frag": ["vert"],
    "task": ["mesh"],
}
# What the layer says of those stand-ins: they write no output and no point size.
OF_PARTNERS = re.compile(r"OpEntryPoint-08743|-0877[36]|-0772[34]|MeshEXT-10883")
# The specification has these rules, and the layer does not check them.
UNJUDGED = """
    subgroupBroadcastDynamicId shaderMaximalReconvergence shaderTerminateInvocation
    accelerationStructure maxMeshOutputComponents maxMeshOutputMemorySize
    maxMeshPayloadAndOutputMemorySize maxGeometryTotalOutputComponents maxTessellationPatchSize
    maxClipDistances maxCullDistances maxCombinedClipAndCullDistances maxTransformFeedbackBuffers
    maxTessellationControlPerPatchOutputComponents maxTransformFeedbackStreamDataSize
    VK_KHR_shader_non_semantic_info shaderRelaxedExtendedInstruction
""".split()
MISJUDGED = {
    # The layer takes a storage buffer of SPIR-V 1.0 for a uniform one. The rule is only about Block.
    "storageBuffer16BitAccess/early": [
        "VUID-RuntimeSpirv-uniformAndStorageBuffer16BitAccess-06332"
    ],
    # Its own spirv-val refuses a forward reference that the newer reference takes.
    "shaderRelaxedExtendedInstruction": ["VUID-VkShaderModuleCreateInfo-pCode-08737"],
}
# For these, the layer only passes on what spirv-val says with the matching flag left out.
BY_SPIRV_VAL = re.compile(r"(Block|Standard)Layout|maintenance[489]")


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """What vulkaninfo writes."""
    folder, root = tmp_path_factory.mktemp("vulkaninfo"), prefix("VULKAN")
    driver = next(root.glob("share/vulkan/icd.d/lvp_icd*.json"))
    settings = {"VK_DRIVER_FILES": str(driver), "MESA_SHADER_CACHE_DISABLE": "true"}
    command = [root / "bin/vulkaninfo", "--json", "-o", folder / "gpu.json"]
    subprocess.run(command, env=settings, check=True, capture_output=True)
    return folder / "gpu.json"


@pytest.fixture(scope="module")
def whole(report):
    return spv.Device.load(report)


def test_the_archive_holds_every_case(tmp_path):
    wanted = [(case, number) for case in CASES for number in case.numbers]
    if os.environ.get("SPVTABLES_REFRESH"):
        # glslang has limits of its own, which the cases go beyond.
        limits = subprocess.check_output([prefix("GLSLANG") / "bin/glslang", "-c"], text=True)
        limits = re.sub(r"(?m)^(Max\w+) \d+", r"\1 4096", limits).replace("Offset -8", "Offset -99")
        limits = re.sub(r"(?m)^(MaxSamples|MaxPatchVertices) \d+", r"\1 64", limits)
        (tmp_path / "wide.conf").write_text(limits)
        with ThreadPoolExecutor(2) as pool, tarfile.open(ARCHIVE, "w:gz") as archive:
            binaries = pool.map(lambda job: compiled(*job, tmp_path / "wide.conf"), wanted)
            for (case, number), binary in zip(wanted, binaries, strict=True):
                info = tarfile.TarInfo(case.file(number))
                info.size = len(binary)
                archive.addfile(info, io.BytesIO(binary))
    with tarfile.open(ARCHIVE) as archive:
        assert archive.getnames() == [case.file(number) for case, number in wanted]


def compiled(case, number, limits):
    head = "".join(f"#extension GL_{each} : enable\n" for each in GLSL_EXTENSIONS)
    head += MESH * (case.stage in ("mesh", "task"))
    source = (
        f"#version 460\n{head}#define N {number}{case.declarations}\nvoid main() {{ {case.body} }}"
    )
    flags = [limits, *["-gV"] * ("// with debug information" in source)]
    binary = lavapipe.compile_glsl(source, case.stage, *flags, target=f"vulkan{case.version}")
    if len(flags) > 1:
        return binary
    module = spv.decode(binary)
    edit.strip_debug(module)
    if "// with no index" in source:
        # glslang insists on one.
        return spv.assemble(re.sub(".*InputAttachmentIndex.*", "", spv.disassemble(module)))
    return spv.encode(module)


@cache
def plain(stage):
    target = "vulkan1.2" if stage == "mesh" else "vulkan1.0"
    return lavapipe.compile_glsl(f"#version 460\n{PLAIN[stage]}", stage, target=target)


def layer_says(code, stage, version, features, extensions):
    """Its messages on a pipeline with this shader, or only on the module if there is no stage."""
    with lavapipe.Device(features, extensions, version=version, validation=True) as device:
        if stage is None:
            lavapipe.shader_module(device, code)
            return device.messages
        ends = [each.offset + each.size for each in spv.reflect(spv.decode(code)).push_constants]
        pushed = [(lavapipe.vk.VK_SHADER_STAGE_ALL, 0, -(-end // 4) * 4) for end in ends]
        layout = lavapipe.pipeline_layout(
            device, lavapipe.pipelines.reflected_bindings(code), pushed
        )
        if layout and stage == "comp":
            lavapipe.compute_pipeline(device, code, layout)
        elif layout:
            stages = {each: plain(each) for each in PARTNERS.get(stage, [])} | {stage: code}
            listed = [lavapipe.Stage(stages[each], bit(each)) for each in STAGES if each in stages]
            topology = "point_list" if stage == "geom" else "triangle_list"
            inputs = spv.pipeline([spv.decode(code)]).vertex_inputs
            given = {"attributes": {each.location: each.format for each in inputs}}
            # Only the layer's opinion counts, and the driver fails on some shaders that it passes.
            with suppress(lavapipe.vk.VkErrorUnknown):
                lavapipe.graphics_pipeline(device, listed, layout, topology=topology, **given)
        return [each for each in device.messages if not OF_PARTNERS.search(each)]


def bit(stage):
    return spv.ShaderStage[STAGES[stage].upper()]


@pytest.fixture
def verdicts(report, whole, tmp_path):
    """Enables what `vulkan_needs` lists, as far as lavapipe has it and but for `without`."""

    def both(code, stage, version, without=None):
        partners = [spv.decode(plain(each)) for each in PARTNERS.get(stage, [])]
        needs = spv.vulkan_needs([spv.decode(code), *partners], target_env=f"vulkan{version}")
        features = {each for each in needs.features if whole.has(each)} - {without}
        extensions = {each for each in needs.extensions if whole.has(each)} - {without}
        path, version = tmp_path / "enabled.json", "{}.{}".format(*needs.version)
        device = with_enabled(path, version, features, extensions, report)
        ours = [each.message for each in spv.validate(code, device=device).problems]
        return ours, layer_says(code, stage, needs.version, features, extensions)

    return both


def assert_both_refuse(name, ours, theirs):
    assert any(name in each for each in ours), ours
    bare = name.partition("[")[0]
    word = "spirv-val produced" if BY_SPIRV_VAL.search(name) else bare
    is_named = any(word in each or bare in each for each in theirs)
    # The layer sees a computed index only by its capability, which glslang leaves out.
    is_unjudged = bare in UNJUDGED or all("a computed index" in each for each in ours)
    assert theirs == [] if is_unjudged else is_named, theirs


@pytest.mark.parametrize("case", CASES, ids=str)
def test_a_shader_with_what_it_needs_and_without(case, verdicts, whole):
    within, *beyond = map(case.binary, case.numbers)
    if beyond or case.name == "nothing" or case.is_offered_by(whole):
        ours, theirs = verdicts(within, case.stage, case.version)
        assert ours == []
        assert [each.partition(":")[0] for each in theirs] == MISJUDGED.get(case.title, [])
    if case.name != "nothing":
        code = beyond[0] if beyond else within
        ours, theirs = verdicts(code, case.stage, case.version, case.name)
        rest = [each for each in theirs if not each.startswith(tuple(MISJUDGED.get(case.name, ())))]
        assert_both_refuse(case.name, ours, rest)


def test_the_cases_reach_each_feature_and_limit_of_the_rules(whole):
    """Those of capabilities are reached below. The rest need what lavapipe cannot show."""
    named = {way[0] for ways, _ in RULES.values() for way in ways if way[0] in KINDS}
    declared = {way[0] for ways in CAPABILITIES.values() for way in ways}
    reached = {case.name.partition("[")[0] for case in CASES} | declared
    features = {name for name in named - reached if KINDS[name] == "feature" and whole.has(name)}
    assert features == set()
    limits = {name for name in named - reached if KINDS[name] in ("min", "max")}
    # Lavapipe's limits on descriptors are alike and enormous. It lacks NVIDIA's mesh shaders, and
    # long and cooperative vectors. Its other limits keep a patch below its total.
    out_of_reach = "Descriptor|PerStage|NV$|Vector|ControlTotal"
    assert [name for name in limits if not re.search(out_of_reach, name)] == []


def declaring(declarations, version):
    """The least module that is valid with these, or None if that takes more than declarations."""
    model = "Vulkan" if "VulkanMemoryModel" in declarations or "Cooperative" in declarations else ""
    text = f"""{declarations} OpMemoryModel Logical {model or "GLSL450"}
        OpEntryPoint GLCompute %main "main" OpExecutionMode %main LocalSize 1 1 1
        %void = OpTypeVoid %type = OpTypeFunction %void
        %main = OpFunction %void None %type %start = OpLabel OpReturn OpFunctionEnd"""
    module = spv.decode(spv.assemble(f"OpCapability Shader {text}", target_env=f"vulkan{version}"))
    with suppress(spv.SpirvError):
        edit.declare_missing(module, target_env=f"vulkan{version}")
        spv.validate(module, target_env=f"vulkan{version}").check()
        return spv.encode(module)
    return None


@pytest.mark.parametrize(
    "declaration",
    [f"OpCapability {each}" for each in CAPABILITIES if each in spv.Capability.__members__]
    + [f'OpExtension "{each}"' for each in SPIRV_EXTENSIONS]
    + ['OpExtension "SPV_KHR_no_integer_wrap_decoration"'],
)
def test_a_declaration_with_what_it_needs_and_without(declaration, verdicts, whole):
    code, version = next(
        ((code, each) for each in ("1.1", "1.2", "1.3") if (code := declaring(declaration, each))),
        (None, None),
    )
    if code is None:
        pytest.skip("it cannot stand alone in a compute shader")
    ours, theirs = verdicts(code, None, version)
    assert bool(ours) == bool(theirs), (ours, theirs)
    needs = spv.vulkan_needs(spv.decode(code), target_env=f"vulkan{version}")
    own = [each for each in needs.needs if declaration.split()[1].strip('"') in each.subject]
    for need in own if not ours else ():
        # Without a feature that another one depends on, there is no device to ask.
        if need.chosen.kind in ("feature", "extension") and "ShaderModule" in need.vuid:
            assert_both_refuse(need.chosen.name, *verdicts(code, None, version, need.chosen.name))


def test_real_shaders_with_what_they_need(verdicts):
    compared, differing = 0, []
    for path in reference.inputs("*.spv"):
        code = path.read_bytes()
        if spv.validate(code, target_env="vulkan1.3", scalar_block_layout=True):
            ours, theirs = verdicts(code, None, "1.1")
            # The layer looks at a workgroup only when it is given a pipeline.
            ours = [each for each in ours if "workgroup" not in each]
            if " BufferBlock" in spv.disassemble(spv.decode(code)):
                # As in MISJUDGED, for both widths.
                misjudged = "VUID-RuntimeSpirv-uniformAndStorageBuffer"
                theirs = [each for each in theirs if not each.startswith(misjudged)]
            if bool(theirs) != bool(ours):
                differing.append((path, ours, theirs))
            compared += 1
    assert compared and not differing, "\n".join(map(str, differing))


@pytest.mark.parametrize("path", reference.inputs("VP_*.json", own=False), ids=lambda p: p.name)
def test_every_profile_loads(path):
    for name, stated in json.loads(path.read_text())["profiles"].items():
        device = spv.Device.load(path, name)
        assert stated["api-version"].startswith("{}.{}.".format(*device.version))
        assert device.limits["maxPushConstantsSize"] >= 128


@pytest.mark.parametrize("path", reference.inputs("Vulkan-Headers-*.tar.gz"), ids=lambda p: p.name)
def test_each_release_of_the_registry_gives_tables(path, tmp_path):
    for name in (TABLE_FILE, FACTS_FILE):
        shutil.copy(ROOT / "grammar" / name, tmp_path)
    pinned = read_facts(tmp_path)[0]
    tag, xml = read_registry(str(path), "", "", "", 0)
    report = move(tmp_path, tag, xml)
    is_same = (tmp_path / FACTS_FILE).read_bytes() == (ROOT / "grammar" / FACTS_FILE).read_bytes()
    assert is_same == (tag == pinned) == ("No fact" in report)
    structures = next(job[3] for job in jobs(None, tmp_path) if job[1] == "vulkan")["structures"]
    subgroups = structures["VkPhysicalDeviceSubgroupProperties"]
    assert subgroups["supportedStages"] == "subgroupSupportedStages"
