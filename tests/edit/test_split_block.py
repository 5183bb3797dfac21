import pytest

import spvtables as spv
from spvtables import Op, edit
from tests.builder.test_control_flow import LOOPS, decoded_loop, places
from tests.support import DATA, lines_of, module_of
from tests.support.interpreter import run


def function(text):
    return module_of(f"""%1 = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"
        OpDecorate %21 NonUniform %2 = OpTypeVoid %3 = OpFunction %2 None %2 %4 = OpLabel
        {text} OpFunctionEnd""")


def outline(module):
    body = module.functions()[0].instructions[1:-1]
    return " ".join(each.ext.name if each.ext else each.name[2:] for each in body)


@pytest.mark.parametrize("name", LOOPS)
def test_a_loop_can_be_split_anywhere(name):
    for chosen in [*([each] for each in places(name)), places(name), places(name)[::-1]]:
        module = decoded_loop(name)
        for anchor in [module[each] for each in chosen if module[each].opcode != Op.Phi]:
            label = edit.split_block(module, anchor)
            assert module.previous(module.definition(label)).operands == (label,)
        assert spv.validate(module).problems == []
        assert [run(module, 6, each) for each in (1, 3)] == [64, 48]


def test_a_selection_stays_with_its_branch():
    module = function("OpSelectionMerge %5 None OpNoLine OpSwitch %9 %5 %5 = OpLabel OpReturn")
    edit.split_block(module, module.find(Op.Switch)[0])
    assert outline(module) == "Label Branch Label SelectionMerge NoLine Switch Label Return"


def test_a_sampled_image_is_copied_with_its_decorations():
    module = function("""%21 = OpSampledImage %2 %8 %9 %22 = OpImage %2 %21 %23 = OpImage %2 %21
        %24 = OpImage %2 %21 OpReturn""")
    later = module.definition(24)
    edit.split_block(module, module.definition(23))
    assert (
        outline(module) == "Label SampledImage Image Branch Label SampledImage Image Image Return"
    )
    assert [module.definition(id).operands[0] for id in (22, 23, 24)] == [21, 26, 26]
    assert "OpDecorate %26 NonUniform" in lines_of(module)
    edit.split_block(module, later)
    assert len(module.find(Op.SampledImage)) == 3


def test_a_sampled_image_that_may_be_used_is_refused():
    module = function("%21 = OpSampledImage %2 %8 %9 OpUnknown(60000, 2) 21 OpReturn")
    with pytest.raises(spv.EditError, match="not understood"):
        edit.split_block(module, module.find(60000)[0])


@pytest.mark.parametrize(
    ("head", "tail", "expected"),
    [
        ("OpLine %9 1 1 OpLine %9 2 1", "", ["OpLine %9 2 1"]),
        ("OpLine %9 1 1 OpNoLine", "", []),
        ("OpLine %9 1 1", "OpNoLine", ["OpNoLine"]),
        ("%8 = OpExtInst %2 %1 DebugScope %9", "", ["%23 = OpExtInst %2 %1 DebugScope %9"]),
        ("", "OpNop %8 = OpExtInst %2 %1 DebugFunctionDefinition %9 %3", ["OpNop"]),
    ],
)
def test_lines_and_scopes_hold_in_both_halves(head, tail, expected):
    module = function(f"{head} %20 = OpUndef %2 {tail} OpReturn")
    edit.split_block(module, module.next(module.definition(20)))
    assert lines_of(module.functions()[0].blocks[1].instructions[1:-1]) == expected


@pytest.mark.parametrize(
    ("opcode", "message"),
    [
        (Op.Label, "already starts"),
        (Op.Variable, "OpVariable must stay"),
        (Op.NoLine, "OpPhi must stay"),
        (Op.TypeVoid, "does not stand in a block"),
        (Op.Line, "does not stand in a block"),
        (Op.Nop, "does not stand in a block"),
        (Op.FunctionEnd, "does not stand in a block"),
    ],
)
def test_where_no_block_can_start(opcode, message):
    module = function("""%5 = OpVariable %2 Function OpBranch %6 OpLine %9 1 1
        %6 = OpLabel OpNoLine %7 = OpPhi %2 %5 %4 OpReturn %8 = OpLabel OpNop""")
    with pytest.raises(spv.EditError, match=message):
        edit.split_block(module, module.find(opcode)[0])


def test_a_long_block_is_split_from_both_ends():
    module = function("OpNop " * 1000 + "OpBranch %5 %5 = OpLabel %6 = OpPhi %2 %9 %4 OpReturn")
    sites = module.find(Op.Nop)
    labels = {number: edit.split_block(module, sites[number]) for number in (1, 500, 999, 250, 750)}
    assert module.definition(6).operands[1] == labels[999]
    sizes = [len(block.instructions) - 2 for block in module.functions()[0].blocks[:-1]]
    assert sizes == [1, 249, 250, 250, 249, 1]


def test_a_loop_that_is_not_understood_is_not_split():
    module = function("OpNop OpUnknown(246, 4) 5 5 2147483648 OpBranch %5 %5 = OpLabel OpReturn")
    with pytest.raises(spv.EditError, match="not understood"):
        edit.split_block(module, module.find(Op.Nop)[0])


def test_debug_information_needs_no_copy_of_a_sampled_image():
    module = function(
        "%21 = OpSampledImage %2 %8 %9 %22 = OpExtInst %2 %1 DebugValue %9 %21 %9 OpReturn"
    )
    edit.split_block(module, module.definition(22))
    assert outline(module) == "Label SampledImage Branch Label DebugValue Return"


@pytest.mark.parametrize("asks", [0, 1, 7])
def test_each_case_of_a_long_switch(asks, monkeypatch):
    module = spv.load(DATA / "edits" / "many-cases.spv")
    (first_phi,) = module.find(Op.Phi)
    sources, branches = list(first_phi.operands[1::2]), module.find(Op.Branch)
    assert module.uses(sources[1])[-1] is first_phi
    walked = []
    monkeypatch.setattr(
        spv.Instruction,
        "ids",
        property(lambda self, ids=spv.Instruction.ids.fget: walked.append(self.name) or ids(self)),
    )
    for number, branch in enumerate(branches, 1):
        old, sources[number] = sources[number], edit.split_block(module, branch)
        if asks and number % asks == 0:
            assert [each.name for each in module.uses(old)] == ["OpSwitch"]
            assert module.uses(sources[number])[-1] is module.find(Op.Phi)[0]
    # Nobody reads the long phi through unless a question needs that.
    assert ("OpPhi" in walked) == bool(asks)
    assert list(module.find(Op.Phi)[0].operands[1::2]) == sources
    assert spv.validate(spv.encode(module)).ok
    edit.remove(module, first_phi)
    assert (module.find(Op.Phi), len(module.uses(sources[-1]))) == ([], 1)
