from itertools import pairwise

import pytest

import spvtables as spv
from spvtables import Op, edit
from tests.support import DATA, lines_of, module_of

SHADER = """OpCapability Shader OpCapability Linkage OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %main "main" %input %used %idle %push OpExecutionMode %main OriginUpperLeft
{names}
OpDecorate %input Location 0 OpDecorate %unlisted Location 1 OpDecorate %setting SpecId 1
OpDecorate %size BuiltIn WorkgroupSize OpDecorateId %used AlignmentId %alignment
OpDecorate %exported LinkageAttributes "a" Export OpDecorate %imported LinkageAttributes "b" Import
OpDecorate %group Binding 0 %group = OpDecorationGroup OpGroupDecorate %group %used %idle
OpDecorate %lonely Flat %lonely = OpDecorationGroup OpGroupMemberDecorate %lonely %node 0
%void = OpTypeVoid %fn = OpTypeFunction %void %int = OpTypeInt 32 0
OpTypeForwardPointer %link PhysicalStorageBuffer %node = OpTypeStruct %link
OpTypeStructContinuedINTEL %int %link = OpTypePointer PhysicalStorageBuffer %node
%size = OpConstant %int 1 %alignment = OpConstant %int 4 %spare = OpConstant %int 9
%setting = OpSpecConstant %int 1
%in = OpTypePointer Input %int %input = OpVariable %in Input %unlisted = OpVariable %in Input
%uniform = OpTypePointer Uniform %int %used = OpVariable %uniform Uniform
%idle = OpVariable %uniform Uniform
%pushed = OpTypePointer PushConstant %int %push = OpVariable %pushed PushConstant
%ray = OpTypePointer RayPayloadKHR %int %payload = OpVariable %ray RayPayloadKHR
%own = OpTypePointer Function %int
%imported = OpFunction %void None %fn OpFunctionEnd
%main = OpFunction %void None %fn %entry = OpLabel %local = OpVariable %own Function
%call = OpFunctionCall %void %helper OpReturn %dead = OpLabel %nothing = OpUndef %int OpReturn
OpFunctionEnd
%helper = OpFunction %void None %fn %start = OpLabel %value = OpLoad %int %used OpReturn OpFunctionEnd
%exported = OpFunction %void None %fn %first = OpLabel OpReturn OpFunctionEnd
%orphan = OpFunction %void None %fn %only = OpLabel %again = OpFunctionCall %void %orphan
%read = OpLoad %int %idle OpReturn OpFunctionEnd"""


@pytest.fixture
def module():
    words = SHADER.split()
    defined = [name[1:] for name, sign in pairwise(words) if sign == "="]
    return module_of(SHADER.format(names=" ".join(f'OpName %{each} "{each}"' for each in defined)))


def named(module):
    return {each.operands[1]: module.definition(each.operands[0]) for each in module.find(Op.Name)}


def removed_by(module, change):
    before = named(module)
    change(before)
    assert [id for each in module for id in each.ids if not module.definition(id)] == []
    return set(before) - set(named(module))


ALWAYS_UNUSED = {"unlisted", "lonely", "link", "node", "spare", "own", "local", "imported"}
ORPHAN = {"orphan", "only", "again", "read"}


def test_remove_unused(module):
    gone = removed_by(module, lambda _: edit.remove_unused(module))
    assert gone == ALWAYS_UNUSED | ORPHAN | {"idle", "push", "pushed", "setting"}
    left = named(module)
    assert module.find(Op.EntryPoint)[0].operands[3:] == (left["input"].result, left["used"].result)
    assert not module.find(Op.TypeStructContinuedINTEL, Op.GroupMemberDecorate)
    assert [each.decoration.name for each in module.decorations(left["used"].result)] == [
        "AlignmentId",
        "Binding",
    ]


def test_unused_resources_can_stay(module):
    gone = removed_by(module, lambda _: edit.remove_unused(module, keep_resources=True))
    assert gone == ALWAYS_UNUSED | ORPHAN


@pytest.mark.parametrize(
    ("name", "expected"),
    [("orphan", ORPHAN), ("dead", {"dead", "nothing"}), ("push", {"push"}), ("value", {"value"})],
)
def test_remove(module, name, expected):
    assert removed_by(module, lambda found: edit.remove(module, found[name])) == expected


@pytest.mark.parametrize(
    ("what", "message"),
    [
        ("helper", r"%\d+ \('helper'\) is still used by .*OpFunctionCall"),
        ("main", "still used by .*OpEntryPoint"),
        ("alignment", "still used by .*OpDecorateId"),
        ("group", "still used by .*OpGroupDecorate"),
        ("size", "sets a built-in"),
        ("entry", "its first block"),
        (Op.Return, "not be valid without its OpReturn"),
        (Op.FunctionEnd, "not be valid without"),
    ],
)
def test_what_is_needed_stays(module, what, message):
    before = spv.encode(module)
    with pytest.raises(spv.EditError, match=message):
        edit.remove(module, named(module).get(what) or module.find(what)[0])
    assert spv.encode(module) == before


def test_the_last_entry_point_of_a_function_takes_its_modes_along():
    module = module_of(
        'OpEntryPoint Vertex %1 "a" OpEntryPoint Vertex %1 "b" OpExecutionMode %1 Xfb OpName %1 "f"'
    )
    edit.remove(module, module[0])
    assert len(module) == 3
    edit.remove(module, module[0])
    assert lines_of(module) == ['OpName %1 "f"']
    with pytest.raises(spv.EditError, match="not in the module"):
        edit.remove(module, module[0].replace())


DESCRIBED = """%1 = OpExtInstImport "NonSemantic.Shader.DebugInfo.100" OpEntryPoint Vertex %8 "a"
%2 = OpTypeVoid %3 = OpConstantNull %2 %4 = OpTypePointer Private %2
%5 = OpVariable %4 Private %15 = OpVariable %4 Private
%6 = OpExtInst %2 %1 DebugGlobalVariable %3 %3 %3 %3 %3 %3 %3 %5 %3
%16 = OpExtInst %2 %1 DebugGlobalVariable %3 %3 %3 %3 %3 %3 %3 %15 %3
%7 = OpTypePointer Function %2 %8 = OpFunction %2 None %2 %9 = OpLabel %10 = OpVariable %7 Function
%11 = OpExtInst %2 %1 DebugDeclare %3 %10 %3 OpReturn OpFunctionEnd"""


def test_debug_information_lets_go():
    module = module_of(DESCRIBED)
    with pytest.raises(spv.EditError, match="still used"):
        edit.remove(module, module.definition(3))
    edit.remove_unused(module)
    assert [each.result for each in module if each.result_id] == [1, 2, 3, 17, 6, 16, 8, 9]
    assert module.definition(17).ext.name == "DebugInfoNone"
    assert module.definition(6).operands[-2] == module.definition(16).operands[-2] == 17


@pytest.mark.parametrize(
    "change",
    [
        lambda module: edit.remove(module, module.definition(2)),
        edit.remove_unused,
        lambda module: edit.replace_uses(module, 2, 1),
    ],
)
@pytest.mark.parametrize(
    ("doubtful", "is_refused"),
    [
        ("OpUnknown(60000, 2) 2", True),
        ("OpUnknown(332, 4) 9 60000 2", True),
        ("OpUnknown(71, 4) 9 60000 2", False),
    ],
)
def test_an_id_that_may_be_used_is_not_touched(change, doubtful, is_refused):
    module = module_of(f"{doubtful} %1 = OpTypeVoid %2 = OpTypeBool %3 = OpTypeStruct %1")
    if is_refused:
        with pytest.raises(spv.EditError, match="not understood"):
            change(module)
    else:
        change(module)
    assert module[0] == module_of(doubtful)[0]
    assert is_refused <= (len(module) == 4)


def test_strip_debug_takes_a_decorated_string():
    module = module_of(
        '%1 = OpString "secret" OpDecorate %1 Flat %2 = OpDecorationGroup OpGroupDecorate %2 %1 %3'
        " %3 = OpTypeVoid"
    )
    edit.strip_debug(module)
    assert lines_of(module) == [
        "%2 = OpDecorationGroup",
        "OpGroupDecorate %2 %3",
        "%3 = OpTypeVoid",
    ]


def test_strip_nonsemantic():
    kept = '%5 = OpExtInstImport "GLSL.std.450" %2 = OpString "file" %6 = OpString "idle" OpLine %2 1 1'
    module = module_of(
        f"""OpExtension "SPV_KHR_non_semantic_info" OpExtension "SPV_GOOGLE_user_type"
        OpExtension "SPV_GOOGLE_hlsl_functionality1" OpExtension "SPV_GOOGLE_decorate_string"
        OpExtension "SPV_KHR_relaxed_extended_instruction" %1 = OpExtInstImport "NonSemantic.Any" {kept}
        %3 = OpString "text" OpName %4 "a" OpDecorateString %9 UserSemantic "A"
        OpMemberDecorateString %9 0 UserTypeGOOGLE "B" OpDecorateId %9 CounterBuffer %9
        %4 = OpExtInstWithForwardRefsKHR %9 %1 7 %2 %3"""
    )
    edit.strip_nonsemantic(module)
    assert lines_of(module) == lines_of(module_of(kept))


def test_strip_nonsemantic_keeps_what_others_need():
    text = 'OpExtension "SPV_GOOGLE_decorate_string" OpDecorateString %9 MemoryINTEL "A"'
    module = module_of(text)
    edit.strip_nonsemantic(module)
    assert module == module_of(text)
    for user, message in (("%3 = OpCopyObject %9 %2", "uses"), ("OpUnknown(60000, 2) 2", "may")):
        module = module_of(f'%1 = OpExtInstImport "NonSemantic.Any" %2 = OpExtInst %9 %1 1 {user}')
        with pytest.raises(spv.EditError, match=message):
            edit.strip_nonsemantic(module)


def test_real_shaders_stay_valid():
    for path in (DATA / "shaders" / "resources.spv", DATA / "edges" / "rich-debug-info.spv"):
        module = spv.load(path)
        names = len(module.find(Op.Name))
        edit.strip_nonsemantic(module)
        assert (b"NonSemantic" in spv.encode(module), len(module.find(Op.Name))) == (False, names)
        edit.remove_unused(module)
        assert spv.validate(module).problems == []
