import pytest

import spvtables as spv
from spvtables import Decoration, Id, Instruction, Op, edit
from tests.support import DATA, lines_of, module_of

GROUPED = """OpDecorate %9 DescriptorSet 1 OpDecorate %9 Binding 2 OpDecorate %9 Flat %9 = OpDecorationGroup
OpGroupDecorate %9 %4 %5 OpGroupMemberDecorate %9 %2 0 %2 1 OpDecorate %6 Binding 0
%1 = OpTypeInt 16 1 %2 = OpTypeStruct %1 %1 %3 = OpTypePointer Uniform %2
%4 = OpVariable %3 Uniform %5 = OpVariable %3 Uniform %6 = OpVariable %3 Uniform"""


def shader(name):
    return spv.load(DATA / "shaders" / f"{name}.spv")


def slots(module):
    return {
        each.name or each.id: (each.set, each.binding) for each in spv.reflect(module).resources
    }


def changed(before, after):
    return [(str(old), str(new)) for old, new in zip(before, after, strict=True) if old != new]


def test_swapping_bindings_changes_only_those_words():
    module, before = shader("resources"), shader("resources")
    edit.remap_bindings(module, {(0, 0): (0, 1), (0, 1): (0, 0)})
    assert slots(module) == {**slots(before), "Camera": (0, 1), "weights": (0, 0), "bytes": (0, 0)}
    assert len(changed(before, module)) == 3
    assert module.header == before.header


def test_an_undecorated_set_is_added_when_needed():
    module = module_of(GROUPED)
    edit.remap_bindings(module, {(0, 0): (3, 0)})
    assert slots(module) == {4: (1, 2), 5: (1, 2), 6: (3, 0)}
    assert str(module.previous(module.definition(1))) == "OpDecorate %6 DescriptorSet 3"


def test_leaving_a_group_moves_nobody_else():
    module = module_of(GROUPED)
    edit.set_decoration(module, 4, Decoration.Binding, 7)
    edit.set_decoration(module, 2, Decoration.Binding, 8, member=1)
    assert slots(module) == {4: (1, 7), 5: (1, 2), 6: (0, 0)}
    assert [each.decoration.name for each in module.decorations(4)] == [
        "DescriptorSet",
        "Binding",
        "Flat",
    ]
    bindings = [
        (e.member, e.operands) for e in module.decorations(2) if e.decoration == Decoration.Binding
    ]
    assert bindings == [(0, (2,)), (1, (8,))]


def test_a_decoration_gets_its_own_opcode():
    module = module_of(GROUPED)
    edit.set_decoration(module, 4, Decoration.UserSemantic, "A")
    edit.set_decoration(module, 4, Decoration.AlignmentId, Id(5))
    assert [each.instruction.name for each in module.decorations(4)[-2:]] == [
        "OpDecorateString",
        "OpDecorateId",
    ]


def test_spec_constants():
    module = shader("flow")
    edit.set_spec_constant(module, 1, 5)
    edit.set_spec_constant(module, 2, True)
    assert {each.spec_id: each.default for each in spv.reflect(module).spec_constants} == {
        0: 1,
        1: 5,
        2: True,
    }


def test_rename_entry_point():
    module = module_of(
        'OpEntryPoint Vertex %1 "a" %7 OpEntryPoint Fragment %2 "a" OpEntryPoint Vertex %3 "b"'
    )
    with pytest.raises(spv.EditError, match="already called 'b'"):
        edit.rename_entry_point(module, "a", "b")
    edit.rename_entry_point(module, "a", "longer", model=spv.ExecutionModel.Vertex)
    assert lines_of(module)[:2] == [
        'OpEntryPoint Vertex %1 "longer" %7',
        'OpEntryPoint Fragment %2 "a"',
    ]


def test_replace_uses():
    text = """OpEntryPoint Vertex %9 "a" %2 %3 OpName %2 "old" OpDecorateId %2 AlignmentId %2
    %3 = OpCopyObject %1 %2 %4 = OpCompositeExtract %1 %2 2 OpStore %2 %2"""
    module = module_of(text)
    edit.replace_uses(module, 2, 3, exclude=[module.definition(3)])
    assert [new for _, new in changed(module_of(text), module)] == [
        'OpEntryPoint Vertex %9 "a" %3',
        "OpDecorateId %2 AlignmentId %3",
        "%4 = OpCompositeExtract %1 %3 2",
        "OpStore %3 %3",
    ]


def test_compact_ids():
    module = module_of('OpName %70 "a" %50 = OpTypeInt 32 1 %70 = OpConstant %50 -70')
    assert edit.compact_ids(module) == {70: 1, 50: 2}
    assert lines_of(module) == ['OpName %1 "a"', "%2 = OpTypeInt 32 1", "%1 = OpConstant %2 -70"]
    assert (module.header.bound, module.new_id()) == (3, 3)


def test_instructions_go_to_their_sections():
    module = shader("kernel")
    ordered = module[: module.index(module.functions()[0].instructions[0])]
    fresh = spv.Module(header=module.header)
    for name in (
        "OpTypeVoid",
        "OpName",
        "OpCapability",
        "OpModuleProcessed",
        "OpMemoryModel",
        "OpString",
    ):
        edit.add_instruction(fresh, next(each for each in ordered if each.name == name))
    assert [each.name for each in fresh] == [
        "OpCapability",
        "OpMemoryModel",
        "OpString",
        "OpName",
        "OpModuleProcessed",
        "OpTypeVoid",
    ]
    added = edit.add_instruction(module, Instruction(Op.TypeBool, result_id=module.new_id()))
    assert module.next(added).opcode == Op.Function


def test_strip_removes_source_text_and_debug_sets():
    module = spv.load(DATA / "edges" / "rich-debug-info.spv")
    edit.strip_debug(module)
    assert b"#version" not in spv.encode(module)
    assert "DebugInfo" not in spv.disassemble(module)
    assert [id for each in module for id in each.ids if not module.definition(id)] == []
    kernel = shader("kernel")
    edit.strip_debug(kernel)
    assert [each.ext.name for each in kernel if each.ext] == ["fmax"]
    assert not [each for each in kernel if each.info.category == "Debug"]


def test_strip_keeps_printf_with_its_string_and_extension():
    module = shader("resources")
    edit.strip_debug(module)
    assert [each.operands for each in module.find(Op.String)] == [('pick %u at "%f"',)]
    assert ("SPV_KHR_non_semantic_info",) in [each.operands for each in module.find(Op.Extension)]


def test_strip_drops_an_extension_that_only_debug_information_needed():
    module = module_of(
        'OpExtension "SPV_KHR_non_semantic_info" %1 = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"'
        " %2 = OpTypeVoid %3 = OpExtInst %2 %1 DebugInfoNone"
    )
    edit.strip_debug(module)
    assert lines_of(module) == ["%2 = OpTypeVoid"]


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (
            edit.remap_bindings,
            [{(1, 2): (0, 5), (7, 7): (0, 6)}],
            "no resource has set 7 and binding 7",
        ),
        (edit.remap_bindings, [{(1, 2): (0, 5), (0, 0): (0, -1)}], "unsigned"),
        (edit.set_decoration, [99, Decoration.Flat], "does not define"),
        (edit.set_decoration, [4, Decoration.Binding], "missing"),
        (edit.set_spec_constant, [5, 1], "SpecId 5"),
        (edit.set_spec_constant, [0, 40000], "16-bit signed"),
        (edit.rename_entry_point, ["none", "other"], "'none'"),
        (edit.replace_uses, [5, 6], "unknown opcode 60000"),
        (edit.replace_uses, [1, 8], "how the words"),
        (edit.compact_ids, [], "unknown opcode 60000"),
        (edit.add_instruction, [Instruction(Op.Return)], "no section"),
        (edit.add_instruction, [Instruction(Op.TypeBool, result_id=1)], "already defined"),
    ],
)
def test_a_refused_edit_changes_nothing(function, arguments, message):
    module = module_of(
        f"OpDecorate %7 SpecId 0 {GROUPED} %7 = OpSpecConstant %1 1 %8 = OpTypeInt 64 0 OpUnknown(60000, 2) 5"
    )
    before = spv.encode(module)
    with pytest.raises(spv.EditError, match=message):
        function(module, *arguments)
    assert spv.encode(module) == before


def test_a_replacement_moves_above_the_globals_that_use_it():
    module = module_of(
        "%1 = OpTypeInt 32 0 %2 = OpConstant %1 2 %3 = OpTypeArray %1 %2 "
        "%4 = OpConstant %1 4 %5 = OpSpecConstantOp %1 IAdd %2 %4"
    )
    with pytest.raises(spv.EditError, match="not defined"):
        edit.replace_uses(module, 2, 99)
    edit.replace_uses(module, 2, 5)
    assert lines_of(module)[2:] == [
        "%4 = OpConstant %1 4",
        "%5 = OpSpecConstantOp %1 IAdd %2 %4",
        "%3 = OpTypeArray %1 %5",
    ]


def test_the_bound_covers_an_instruction_that_returns_after_compacting():
    module = module_of("%1 = OpTypeVoid %2 = OpTypeBool")
    last = module.pop()
    edit.compact_ids(module)
    module.append(last)
    assert module.header.bound == 3


@pytest.mark.parametrize(
    "code",
    [
        "%4 = OpExtInst %3 %1 Sqrt %3",
        "%4 = OpExtInst %3 %2 DebugNoScope",
        "%4 = OpPhi %3 %3 %3",
        "%4 = OpVariable %3 Function",
    ],
)
def test_code_is_not_added_among_the_globals(code):
    module = module_of(f"""%1 = OpExtInstImport "GLSL.std.450"
        %2 = OpExtInstImport "NonSemantic.Shader.DebugInfo.100" %3 = OpTypeFloat 32 {code}""")
    last = module.pop()
    for instruction in (last, Instruction.from_words(last.words)):
        with pytest.raises(spv.EditError, match="no section of its own"):
            edit.add_instruction(module, instruction)


@pytest.mark.parametrize("rest", ["", "%1 = OpTypeVoid"])
def test_the_end_of_a_section_is_found_after_any_edit(rest):
    module = module_of(f"OpCapability Shader {rest}")
    for number, undo in enumerate(
        [None, module.remove, lambda last: module.replace(last, last.replace()), None]
    ):
        added = edit.add_instruction(module, Instruction(Op.Name, (Id(1), str(number))))
        if undo:
            undo(added)
    assert lines_of(module)[1:4] == [f'OpName %1 "{number}"' for number in (0, 2, 3)]


LINKED = """OpTypeForwardPointer %1 PhysicalStorageBuffer %2 = OpTypeStruct %1
%1 = OpTypePointer PhysicalStorageBuffer %2 %9 = OpTypeStruct %1"""


@pytest.mark.parametrize(
    ("more", "exclude", "announced"),
    [
        ("%3 = OpTypePointer PhysicalStorageBuffer %2", [], [3]),
        ("%3 = OpTypePointer PhysicalStorageBuffer %2", [2], [1]),
        ("%3 = OpTypeInt 64 0", [], []),
        (
            "OpTypeForwardPointer %3 PhysicalStorageBuffer %4 = OpTypeStruct %3"
            " %3 = OpTypePointer PhysicalStorageBuffer %4",
            [],
            [3],
        ),
    ],
)
def test_a_forward_pointer_follows_the_uses(more, exclude, announced):
    module = module_of(f"{LINKED} {more}")
    edit.replace_uses(module, 1, 3, exclude=exclude)
    assert module.definition(9).operands == (3,)
    assert [each.operands[0] for each in module.find(Op.TypeForwardPointer)] in (
        announced,
        [3, *announced],
    )
    assert_declared_before_use(module)


def test_a_pointer_that_moves_up_takes_its_forward_pointer_along():
    module = module_of(f"%7 = OpTypeVoid %8 = OpTypeFunction %7 {LINKED}")
    edit.replace_uses(module, 7, 1)
    assert_declared_before_use(module)


def assert_declared_before_use(module):
    known = set()
    for each in module:
        if each.opcode == Op.TypeForwardPointer:
            assert each.operands[0] not in known
            known.add(each.operands[0])
        assert known.issuperset(each.ids)
        known.add(each.result_id)


@pytest.mark.parametrize("other_user", ["", "OpLine %2 1 1"])
def test_a_kernels_reflected_name_follows(other_user):
    module = module_of(f"""%1 = OpExtInstImport "NonSemantic.ClspvReflection.5"
        OpEntryPoint GLCompute %5 "old" %2 = OpString "old" %3 = OpString "other" {other_user}
        %6 = OpExtInst %9 %1 Kernel %5 %2 %9 %7 = OpExtInst %9 %1 Kernel %5 %3""")
    edit.rename_entry_point(module, "old", "new")
    names = [module.definition(module.definition(id).operands[3]).operands[0] for id in (6, 7)]
    assert (names, module.definition(6).operands[4:]) == (["new", "other"], (9,))
    assert module.definition(2).operands == ("old" if other_user else "new",)


def test_a_bad_operand_is_both_kinds_of_error():
    with pytest.raises(spv.EditOperandError) as caught:
        edit.set_decoration(module_of(GROUPED), 4, Decoration.Binding, -1)
    assert isinstance(caught.value, spv.EditError) and isinstance(caught.value, spv.EncodeError)


@pytest.mark.parametrize(("target", "member"), [(2, 2), (1, 0)])
def test_only_a_member_that_exists_can_be_decorated(target, member):
    with pytest.raises(spv.EditError, match=f"no member {member}"):
        edit.set_decoration(module_of(GROUPED), target, Decoration.Flat, member=member)


def test_every_decoration_of_the_kind_is_replaced_and_a_group_is_left_once():
    module = module_of("""OpDecorate %9 Binding 1 OpDecorate %9 Flat %9 = OpDecorationGroup
        OpGroupDecorate %9 %1 OpGroupDecorate %9 %1 OpDecorate %1 Binding 2 %1 = OpTypeVoid""")
    edit.set_decoration(module, 1, Decoration.Binding, 3)
    assert lines_of(module)[3:-1] == ["OpDecorate %1 Binding 3", "OpDecorate %1 Flat"]


def test_replace_uses_leaves_groups_and_refuses_a_cycle():
    text = f"{GROUPED} %7 = OpTypeStruct %3"
    module = module_of(text)
    edit.replace_uses(module, 4, 6)
    edit.replace_uses(module, 1, 1)
    with pytest.raises(spv.EditError, match="itself made from a use"):
        edit.replace_uses(module, 1, 7)
    assert module == module_of(text)


def test_a_pointer_that_was_announced_too_late_is_announced_earlier():
    module = module_of(f"""{LINKED} OpTypeForwardPointer %3 PhysicalStorageBuffer
        %3 = OpTypePointer PhysicalStorageBuffer %2""")
    edit.replace_uses(module, 1, 3)
    assert lines_of(module)[:2] == [
        "OpTypeForwardPointer %3 PhysicalStorageBuffer",
        "%2 = OpTypeStruct %3",
    ]


def test_an_unknown_declaration_counts_as_a_global():
    module = module_of("OpCapability Shader OpUnknown(60000, 1)")
    edit.add_instruction(module, Instruction(Op.TypeVoid, result_id=1))
    edit.add_instruction(module, Instruction(Op.Name, (Id(1), "a")))
    assert [each.name[2:] for each in module] == ["Capability", "Name", "Unknown", "TypeVoid"]


@pytest.mark.parametrize(
    ("function", "arguments", "options", "error"),
    [
        (edit.remap_bindings, [[(0, 0)]], {}, TypeError),
        (edit.remap_bindings, [{0: 1}], {}, TypeError),
        (edit.set_spec_constant, ["1", 1], {}, TypeError),
        (edit.freeze_spec_constants, [[1]], {}, TypeError),
        (edit.rename_entry_point, ["a", "b"], {"model": Op.Load}, spv.EditOperandError),
        (edit.replace_uses, [0, 1], {}, spv.EditOperandError),
        (edit.declare_missing, [], {"target_env": "metal"}, spv.UnknownNameError),
    ],
)
def test_arguments_of_the_wrong_kind(function, arguments, options, error):
    with pytest.raises(error, match=r"expected|from \(set|is an int|must be|unknown"):
        function(module_of(GROUPED), *arguments, **options)


def test_damage_that_an_edit_meets_is_an_edit_error():
    module = module_of("OpUnknown(15, 6) 0 9 0 0 1 %1 = OpTypeVoid")
    with pytest.raises(spv.EditError, match="the module is damaged"):
        edit.remove(module, module[1])


def test_compacting_sets_the_bound_where_no_id_changes():
    module = module_of("%1 = OpTypeVoid %2 = OpTypeBool")
    module.header = module.header.replace(bound=50)
    edit.compact_ids(module)
    assert module._header.bound == spv.read_header(spv.encode(module)).bound == 3
