"""Freezing some constants, keeping some entry points, and what must follow an edit."""

import pytest

import spvtables as spv
from spvtables import Op, edit, ops
from tests.support import DATA, EXAMPLE_SHADERS, lines_of
from tests.support.named_ids import named


def case(name, *changes):
    path = DATA / "edits" / name
    if path.suffix == ".spv":
        return spv.load(path)
    text = path.read_text()
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in text
        text = text.replace(old, new, 1)
    return spv.decode(spv.assemble(text, target_env="spv1.3" if "clspv" in name else None))


def test_only_the_given_constants_are_frozen():
    module = case("freeze-some.comp.spv")
    edit.freeze_spec_constants(module, {1: True}, only_given=True)
    assert [each.spec_id for each in spv.reflect(module).spec_constants] == [0]
    assert spv.reflect(module, spec_constants={0: 9}).entry_points[0].local_size == (9, 1, 1)
    assert module.find(Op.ConstantTrue)


def test_what_rests_on_a_settable_constant_is_not_folded():
    module, ids = named("""OpDecorate %a SpecId 0
        OpDecorate %b SpecId 1
        %a = OpSpecConstant %int 0
        %b = OpSpecConstant %int 3
        %twice = OpSpecConstantOp %int IAdd %b %b
        %sum = OpSpecConstantOp %int IAdd %a %twice
        %pair = OpSpecConstantComposite %v2int %sum %b
        %open = OpTypeArray %int %a""")
    edit.freeze_spec_constants(module, {1: 4}, only_given=True)
    kinds = [module.definition(ids[name]).name[2:] for name in ("a", "b", "twice", "sum", "pair")]
    assert kinds == "SpecConstant Constant Constant SpecConstantOp SpecConstantComposite".split()
    assert module.definition(ids["twice"]).operands == (8,)


def test_a_frozen_variant_loses_its_branch_and_its_texture():
    module = case("variant.frag.spv")
    edit.freeze_spec_constants(module)
    edit.optimize(module)
    assert [each.name for each in spv.reflect(module).resources] == ["base"]
    assert not module.find(Op.BranchConditional)


def test_freezing_follows_the_float_modes():
    module = case("rtz.spvasm")
    edit.freeze_spec_constants(module)
    values = {module.name_of(each.result): each.operands[0] for each in module.find(Op.Constant)}
    assert [values[name] for name in ("near", "big", "tiny")] == [1, 65504, 0]
    assert spv.validate(module).ok


@pytest.mark.parametrize(("values", "words"), [(None, (11, 22)), ({7: [1, 2]}, (1, 2))])
def test_constant_data_is_frozen(values, words):
    module = case("data.spvasm")
    edit.freeze_spec_constants(module, values)
    assert "Spec" not in spv.disassemble(module)
    assert module.find(Op.ConstantDataKHR)[0].words[3:] == words


def test_small_elements_of_data_share_a_word():
    module = case(
        "data.spvasm", "OpTypeArray %u32", "OpTypeArray %i8", "%two =", "%i8 = OpTypeInt 8 1 %two ="
    )
    edit.set_spec_constant(module, 7, [1, -2])
    assert module.find(Op.SpecConstantDataKHR)[0].words[3:] == (0xFE01,)
    for wrong in (3, [1], [1, 200], [1, 2.5]):
        with pytest.raises(spv.EditOperandError, match="holds 2 integers of 8 bits"):
            edit.set_spec_constant(module, 7, wrong)


def described(module):
    calls = [ops.ExtInst(each) for each in module.find(Op.ExtInst) if each.ext.name != "Kernel"]
    return [tuple(module.definition(id).operands[0] for id in e.arguments[1:]) for e in calls]


IDLE = "%a = OpExtInst", "%b = OpExtInst %void %r ArgumentUniform %k %one %zero %one %a = OpExtInst"
ONE = "%rt =", "%one = OpConstant %u32 1 %rt ="


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"mapping": {(0, 0): (1, 5)}}, [(1, 0, 1), (0, 1, 5)]),
        ({"move_sets": {0: 2}, "shift_sets": {0: 1}}, [(1, 2, 2), (0, 2, 1)]),
        ({"shift_kinds": {"b": 10, "u": 20}}, [(1, 0, 11), (0, 0, 20)]),
    ],
)
def test_a_kernels_reflected_slots_follow(options, expected):
    module = case("clspv.spvasm", *IDLE, *ONE)
    edit.remap_bindings(module, **options)
    assert (described(module), spv.validate(module).ok) == (expected, True)


def test_the_slot_of_an_argument_without_a_variable_is_taken():
    with pytest.raises(spv.EditError, match="would both have set 0 and binding 1"):
        edit.remap_bindings(case("clspv.spvasm", *IDLE, *ONE), {(0, 0): (0, 1)})


@pytest.mark.parametrize("keep_resources", [False, True])
def test_an_idle_counter_goes(keep_resources):
    module = case("idle-counter.spvasm")
    edit.remove_unused(module, keep_resources=keep_resources)
    text = spv.disassemble(module)
    assert ("queue_count" in text, "CounterBuffer" in text) == (keep_resources, keep_resources)
    assert ("%queue " in text, spv.validate(module, target_env="vulkan1.3").ok) == (True, True)


def test_stripping_keeps_an_extension_that_a_decoration_still_needs():
    module, _ = named(
        """OpCapability Kernel
        OpExtension "SPV_GOOGLE_hlsl_functionality1"
        OpDecorateString %main MemoryINTEL "A"
        OpDecorateString %var_CrossWorkgroup_uint UserSemantic "B" """,
        (1, 0),
    )
    edit.strip_nonsemantic(module)
    assert (len(module.find(Op.Extension)), len(module.find(Op.DecorateString))) == (1, 1)


STAGES = """OpCapability RayTracingKHR
    OpCapability Float64
    OpCapability SampledImageArrayDynamicIndexing
    OpExtension "SPV_KHR_ray_tracing"
    OpEntryPoint Fragment %main "main" %var_Private_float
    OpEntryPoint RayGenerationKHR %rays "main" %payload %var_Private_double
    OpEntryPoint GLCompute %count "count"
    OpExecutionMode %main OriginUpperLeft
    OpExecutionMode %count LocalSize 1 1 1
    %payload = OpVariable %ptr_RayPayloadKHR_float RayPayloadKHR
    OpStore %var_Private_float %float_1
    %rays = OpFunction %void None %fn_void
    %first = OpLabel
    OpStore %var_Private_double %double_1
    OpReturn
    OpFunctionEnd
    %count = OpFunction %void None %fn_void
    %second = OpLabel
    OpReturn
    OpFunctionEnd"""


@pytest.mark.parametrize(
    ("names", "models", "present", "absent"),
    [
        ("count", "GLCompute", "DynamicIndexing LocalSize", "Ray ray_ Float64 Origin OpVariable"),
        (["fragment"], "Fragment", "Origin OpStore", "Ray ray_ Float64 LocalSize"),
        (["main"], "Fragment RayGenerationKHR", "Float64 RayPayloadKHR ray_tracing", "LocalSize"),
        ([spv.ExecutionModel.RayGenerationKHR], "RayGenerationKHR", "RayPayloadKHR", "Origin"),
    ],
)
def test_keep_entry_points(names, models, present, absent):
    module, _ = named(STAGES, (1, 5))
    edit.keep_entry_points(module, names)
    text = " ".join(lines_of(module))
    assert [each.model.name for each in spv.reflect(module).entry_points] == models.split()
    assert [each for each in (present + " " + absent).split() if each in text] == present.split()
    assert spv.validate(module, target_env="vulkan1.2").ok


@pytest.mark.parametrize(("stage", "spec_ids"), [("fragment", []), ("compute", [0, 1])])
def test_a_workgroup_size_goes_with_the_last_stage_that_has_one(stage, spec_ids):
    module = spv.link([case("freeze-some.comp.spv"), spv.load(EXAMPLE_SHADERS / "tint.spv")])
    edit.keep_entry_points(module, stage)
    assert sorted(each.spec_id for each in spv.reflect(module).spec_constants) == spec_ids
    assert ("WorkgroupSize" in spv.disassemble(module)) == (stage == "compute")


@pytest.mark.parametrize(("names", "message"), [(["mian"], "it has 'main'"), ([], "at least one")])
def test_an_entry_point_that_is_not_there(names, message):
    with pytest.raises(spv.EditError, match=message):
        edit.keep_entry_points(named(STAGES, (1, 5))[0], names)


def test_a_dropped_kernel_takes_its_reflection_along():
    other = (
        "%other = OpFunction %void None %fn %m = OpLabel OpReturn OpFunctionEnd %main = OpFunction"
    )
    entry = (
        'OpEntryPoint GLCompute %other "o" OpExecutionMode %other LocalSize 1 1 1 OpExecutionMode'
    )
    module = case("clspv.spvasm", "%main = OpFunction", other, "OpExecutionMode", entry)
    edit.keep_entry_points(module, ["o"])
    assert (module.find(Op.ExtInst, Op.Variable), len(module.functions())) == ([], 1)
