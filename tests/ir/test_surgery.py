"""Changes to the IR keep a module valid, its use lists current, and its source lines true."""

import spvtables as spv
from spvtables._binary.tables.known import OP
from spvtables._ir import surgery
from spvtables._ir.lift import lift
from spvtables._ir.lower import lower
from tests.support import DATA, module_of

DIAMOND = """
    OpCapability Shader OpCapability Linkage OpMemoryModel Logical GLSL450
    OpName %21 "twice" OpDecorate %21 RelaxedPrecision
    %1 = OpTypeInt 32 0 %2 = OpTypeBool %3 = OpTypeFunction %1 %1 %2
    %10 = OpFunction %1 None %3 %11 = OpFunctionParameter %1 %12 = OpFunctionParameter %2
    %13 = OpLabel OpSelectionMerge %30 None OpBranchConditional %12 %20 %30
    %20 = OpLabel %21 = OpIAdd %1 %11 %11 %22 = OpIMul %1 %21 %11 OpBranch %30
    %30 = OpLabel %31 = OpPhi %1 %11 %13 %22 %20 OpReturnValue %31 OpFunctionEnd
"""


def test_replacing_and_erasing_keep_the_users_current():
    program = lower(module_of(DIAMOND))
    (function,) = program.functions
    (total, product), (phi,) = function.blocks[1].body, function.blocks[2].phis
    product.replace(total)
    assert list(total.users) == [phi] and set(function.parameters[0].users) == {total, phi}
    assert function.blocks[1].body == [total]
    spv.validate(lift(program)).check()


def test_splitting_and_joining_undo_each_other():
    module = module_of(DIAMOND)
    program = lower(module)
    (function,) = program.functions
    head, arm, end = function.blocks
    second = surgery.split_before(arm.body[1])
    function.blocks = [head, arm, second, end]
    assert set(end.predecessors) == {head, second} and second in end.phis[0].operands
    assert function.control.dominators.immediate[second] is arm
    assert function.control.dominance.frontiers[arm] == [end]
    assert function.control.constructs.innermost[second].merge is end
    spv.validate(lift(program)).check()
    assert surgery.join_successor(arm) is second
    function.blocks = [head, arm, end]
    assert lift(program) == module


def test_a_copy_has_fresh_ids_and_keeps_names_and_decorations():
    program = lower(module_of(DIAMOND))
    program.functions.append(surgery.clone_function(program.functions[0]))
    module = lift(program)
    spv.validate(module).check()
    first, second = (each.result for each in module.find(spv.Op.IAdd))
    assert first == 21 and second > 31 and module.name_of(second) == "twice"
    assert len(module.decorations(second)) == 1
    assert module.find(spv.Op.IMul)[1].ids[1] == second


def test_only_a_change_to_a_function_s_branches_drops_its_dominators():
    program = lower(module_of(DIAMOND))
    function, other = program.functions[0], surgery.clone_function(program.functions[0])
    head, arm, end = function.blocks
    control, other_control = function.control, other.control
    arm.body[0].become(OP.ISub, arm.body[0].operands)
    assert function.control is control and control.dominators.immediate[end] is head
    head.terminator.replace_operand(end, arm)
    assert function.control.dominators.immediate[end] is arm
    assert other.control is other_control


def test_lines_follow_the_instructions_that_are_split_off():
    for name in ("traced.spv", "traced-lines.spv"):
        module = spv.load(DATA / "optimize" / name)
        program = lower(module)
        for function in program.functions:
            blocks = []
            for block in function.blocks:
                loads = [node for node in block.body if node.opcode == OP.Load]
                blocks += [block, *map(surgery.split_before, loads)]
            function.blocks = blocks
        split = lift(program)
        spv.validate(split).check()
        lines = [
            [spv.source_of(each, load).line for load in each.find(spv.Op.Load, spv.Op.IMul)]
            for each in (module, split)
        ]
        assert lines[0] == lines[1] and len(set(lines[0])) > 5
