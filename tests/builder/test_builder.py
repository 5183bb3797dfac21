import contextlib
import math
import random

import pytest

import spvtables as spv
from spvtables import Id, Op, StorageClass, ext, grammar
from spvtables.ext import glsl_std_450, nonsemantic_debugprintf
from tests.support import DATA, drawing, lines_of, module_of


class Unchecked(spv.Builder):
    """These tests are about where instructions go, and their modules make no sense."""

    def __init__(self, module=None, *, version=None, check=False):
        super().__init__(module, version=version, check=check)

    def finish(self):
        return super().finish(declare=False, validate=False)


def in_function():
    b = Unchecked(version=(1, 3))
    void = b.OpTypeVoid()
    b.OpFunction(void, spv.FunctionControl.None_, b.OpTypeFunction(void))
    return b


def finished(b):
    b.OpReturn()
    b.OpFunctionEnd()
    return b.finish()


def names(module):
    return " ".join(each.name[2:] for each in module)


def test_every_method_writes_its_instruction():
    chance = random.Random(0)
    prelude = spv.encode(module_of(drawing.PRELUDE.format("GLSL.std.450")))
    opening = list(module_of("%4 = OpFunction %1 None %1 %5 = OpLabel"))
    for info in grammar.instructions():
        for name in (info.name, *info.aliases):
            module = spv.decode(prelude)
            module += opening * (info.opcode not in (Op.Function, Op.GraphARM))
            operands = [value for value, _ in drawing.draw_instruction(info, chance)]
            method = getattr(Unchecked(module), name)
            options = {"result_id": Id(9)} if info.has_result else {}
            assert method(*[Id(1)] * info.has_type, *operands, **options) == options.get(
                "result_id"
            )
            assert tuple(operands) in [each.operands for each in module.find(info.opcode)]
            assert info.name in method.__doc__


def test_declarations_and_variables_find_their_place():
    b = in_function()
    pointer = b.OpTypePointer(StorageClass.Function, b.OpTypeBool())
    b.OpVariable(pointer, StorageClass.Function)
    b.OpLabel()
    b.OpBranch(second := b.new_id())
    b.OpLabel(result_id=second)
    b.OpName(b.OpVariable(pointer, StorageClass.Function), "late")
    b.OpCapability(spv.Capability.Shader), b.OpCapability(spv.Capability.Shader)
    b.OpReturn(), b.OpFunctionEnd()
    b.OpFunction(Id(1), spv.FunctionControl.None_, Id(2)), b.OpFunctionEnd()
    module = b.finish()
    assert names(module) == (
        "Capability Name TypeVoid TypeFunction TypeBool TypePointer Function FunctionEnd "
        "Function Label Variable Variable Branch Label Return FunctionEnd"
    )
    assert (module.header.version, module.header.bound) == ((1, 3), 11)


def test_what_is_shared():
    b = Unchecked()
    f32 = b.OpTypeFloat(32)
    assert f32 == b.OpTypeFloat(32) != b.OpTypeFloat(64)
    assert b.constant(f32, 1) == b.constant(f32, 1.0) == b.OpConstant(f32, 1.0)
    assert b.constant(f32, math.nan).id == b.constant(f32, math.nan)
    assert b.constant(f32, 0.0).id != b.constant(f32, -0.0)
    assert b.OpTypeStruct(f32) != b.OpTypeStruct(f32)
    assert b.OpSpecConstant(f32, 1.0).id != b.OpSpecConstant(f32, 1.0)
    own = b.OpTypePointer(StorageClass.Private, f32, result_id=b.new_id())
    assert own != b.OpTypePointer(StorageClass.Private, f32)


def test_composite_constants():
    b = Unchecked()
    pair = b.OpTypeStruct(b.OpTypeBool(), b.OpTypeVector(b.OpTypeInt(32, 1), 2))
    b.constant(pair, (True, [-1, -1]))
    assert lines_of(b.finish())[4:] == [
        "%5 = OpConstantTrue %1",
        "%6 = OpConstant %2 -1",
        "%7 = OpConstantComposite %3 %6 %6",
        "%8 = OpConstantComposite %4 %5 %7",
    ]
    with pytest.raises(spv.EditError, match="does not take 1 values"):
        b.constant(pair, [True])


def test_scopes_become_constants_and_sets_are_imported():
    b = in_function()
    b.OpLabel()
    b.OpControlBarrier(spv.Scope.Workgroup, spv.Scope.Workgroup, spv.MemorySemantics.Acquire)
    f32 = b.OpTypeFloat(32)
    b.ext(glsl_std_450.Op.Sqrt, f32, b.ext(glsl_std_450.Op.FAbs, f32, b.constant(f32, 2)))
    b.ext(nonsemantic_debugprintf.Op.DebugPrintf, Id(1), b.OpString("hi"))
    text = spv.disassemble(finished(b))
    assert "OpControlBarrier %uint_2 %uint_2 %uint_2" in text
    assert (text.count("OpExtInstImport"), text.count("SPV_KHR_non_semantic_info")) == (2, 1)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda b: b.OpReturnValue(1), "must be an id"),
        (lambda b: b.OpUndef(1), "must be an Id"),
        (lambda b: b.OpLabel(result_id=50), "must be an Id"),
        (
            lambda b: b.OpMemoryBarrier(spv.MemorySemantics.Acquire, spv.Scope.Device),
            "must be an id",
        ),
        (lambda b: b.OpLabel(result_id=Id(1)), "already defined"),
        (lambda b: b.constant(Id(1), 1), "integer or float type"),
        (lambda b: b.ext(Op.Load, Id(1)), "such as"),
        (lambda b: b.OpFunction(Id(1), 0, Id(2)), "inside a function"),
        (lambda b: Unchecked().OpReturn(), "belongs in a function"),
        (lambda b: (b.OpBranch(b.new_id("done")), b.finish()), "'done'.* never defined"),
        (
            lambda b: (b.OpReturn(), b.OpLabel(result_id=b.new_id("open")), b.finish()),
            "'open'.* not terminated",
        ),
        (lambda b: (b.OpReturn(), finished(b)), "goes on after its OpReturn"),
        (lambda b: (b.OpReturn(), b.finish()), "no OpFunctionEnd"),
    ],
)
def test_mistakes(call, message):
    b = in_function()
    b.OpLabel()
    with pytest.raises(spv.EditError, match=message):
        call(b)


def test_adding_to_a_decoded_module():
    module = spv.load(DATA / "shaders" / "flow.spv")
    main, helper = module.functions()
    b = Unchecked(module)
    i32 = b.OpTypeInt(32, 1)
    assert module.definition(i32).offset is not None
    with b.after(main.blocks[0].instructions[0]):
        first = b.OpCopyObject(i32, b.constant(i32, 77))
        second = b.OpCopyObject(i32, first)
    with b.before(helper.blocks[-1].terminator):
        variable = b.OpVariable(b.OpTypePointer(StorageClass.Function, i32), StorageClass.Function)
        b.OpStore(variable, b.OpUndef(i32))
    assert b.finish() is module
    assert module.previous(module.definition(first)).opcode == Op.Variable
    assert module.next(module.definition(first)).result == second
    helper = module.functions()[1]
    assert [each.result_id for each in helper.blocks[0].instructions[1:3]] == [32, variable]
    assert names(helper.blocks[-1].instructions[-3:]) == "Undef Store ReturnValue"


def test_among_the_globals_nothing_is_used_before_its_definition():
    module = module_of("%1 = OpTypeVoid %2 = OpTypeBool %3 = OpTypeFloat 32")
    b = Unchecked(module)
    with b.after(module[0]):
        b.OpTypeVector(b.OpTypeFloat(32), 2)
    assert names(b.finish()) == "TypeVoid TypeFloat TypeVector TypeBool"


def test_a_decorated_constant_is_not_reused():
    module = module_of("OpDecorate %2 RelaxedPrecision %1 = OpTypeInt 32 0 %2 = OpConstant %1 1")
    assert Unchecked(module).constant(Id(1), 1) == Id(3)


LOOP = """%1 = OpTypeBool %2 = OpConstantTrue %1 %3 = OpFunction %1 None %1
%4 = OpLabel %5 = OpUndef %1 OpBranch %6
%6 = OpLabel %7 = OpPhi %1 %5 %4 OpSelectionMerge %8 None OpBranchConditional %2 %8 %8
%8 = OpLabel OpReturn OpFunctionEnd"""


@pytest.mark.parametrize(
    ("side", "opcode"),
    [("before", Op.Phi), ("before", Op.BranchConditional), ("after", Op.SelectionMerge)],
)
def test_code_goes_to_the_nearest_legal_place(side, opcode):
    module = module_of(LOOP)
    b = Unchecked(module)
    with getattr(b, side)(module.find(opcode)[0]):
        b.OpNop(), b.OpCopyObject(Id(1), Id(2))
    assert "Phi Nop CopyObject SelectionMerge BranchConditional" in names(b.finish())


def test_splitting_a_block_retargets_phis():
    module = module_of(LOOP)
    b = Unchecked(module)
    with b.after(module.definition(5)):
        b.OpBranch(rest := b.new_id())
        b.OpLabel(result_id=rest)
    assert b.finish().definition(7).operands == (5, rest)


def test_the_anchor_may_be_replaced_and_an_edit_hides_no_undefined_id():
    module = module_of(LOOP)
    b = Unchecked(module)
    anchor = module.definition(5)
    with b.before(anchor):
        b.OpLogicalAnd(Id(1), Id(2), b.new_id("never"))
        module.replace(anchor, anchor.replace())
        b.OpNop()
    assert "LogicalAnd Nop Undef" in names(module)
    spv.edit.replace_uses(module, 2, b.constant(Id(1), False))
    with pytest.raises(spv.EditError, match="never"):
        b.finish()


def test_global_lines_stay_with_what_they_describe():
    b = Unchecked()
    b.OpLine(b.OpString("a"), 1, 1), b.OpTypeVoid(), b.OpNoLine(), b.OpTypeBool()
    assert names(b.finish()) == "String Line TypeVoid NoLine TypeBool"


def test_a_failing_call_leaves_nothing_behind():
    b = Unchecked()
    f32 = b.OpTypeFloat(32)
    vector = b.OpTypeVector(f32, 2)
    for call in (
        lambda: b.ext(glsl_std_450.Op.Sqrt, f32, f32),
        lambda: b.constant(vector, (1, "2")),
        lambda: b.OpMemoryBarrier(spv.Scope.Device, 1),
    ):
        with pytest.raises(spv.EditError):
            call()
    assert names(b.finish()) == "TypeFloat TypeVector"


def test_deep_and_specialised_composites():
    b = Unchecked()
    type_id = b.OpTypeFloat(32)
    value = b.OpSpecConstant(type_id, 1)
    for _ in range(1500):
        type_id, value = b.OpTypeStruct(type_id), [value]
    constant = b.constant(type_id, value)
    assert b.finish().definition(constant).opcode == Op.SpecConstantComposite


def test_a_type_is_never_made_twice_by_accident():
    b = Unchecked()
    b.new_id()
    f32 = b.OpTypeFloat(32, result_id=b.new_id())
    assert b.OpTypeFloat(32) == f32
    own = b.OpTypePointer(StorageClass.Private, f32, result_id=b.new_id())
    u32 = b.OpTypeInt(32, 0)
    numbers = spv.edit.compact_ids(b.finish())
    assert (numbers[u32], b.OpTypeInt(32, 0), b.OpTypeFloat(32)) == (own, own, numbers[f32])


def test_what_a_decoration_sets_apart():
    b = Unchecked()
    uvec3 = b.OpTypeVector(b.OpTypeInt(32, 0), 3)
    size, pointer = b.constant(uvec3, (8, 1, 1)), b.OpTypePointer(StorageClass.StorageBuffer, uvec3)
    b.OpDecorate(size, spv.Decoration.BuiltIn, spv.BuiltIn.WorkgroupSize)
    b.OpDecorate(pointer, spv.Decoration.ArrayStride, 16)
    assert b.constant(uvec3, (8, 1, 1)) == b.constant(uvec3, (8, 1, 1)).id != size
    assert b.OpTypePointer(StorageClass.StorageBuffer, uvec3) == pointer
    assert Unchecked(b.finish()).OpTypePointer(StorageClass.StorageBuffer, uvec3) != pointer


@pytest.mark.parametrize("at_the_end", [False, True])
def test_a_phi_goes_to_the_start_of_its_block(at_the_end):
    module = module_of(LOOP.partition("OpSelectionMerge")[0] if at_the_end else LOOP)
    b = Unchecked(module)
    with contextlib.nullcontext() if at_the_end else b.after(module.definition(7)):
        b.OpNop(), b.OpPhi(Id(1), Id(2), Id(4)), b.OpCopyObject(Id(1), Id(2))
    assert "Label Phi Phi Nop CopyObject" in names(module)


def test_code_never_parts_a_merge_from_its_branch():
    module = module_of(LOOP.replace("OpBranchConditional", "OpLine %9 1 1 OpBranchConditional"))
    b = Unchecked(module)
    with b.before(module.find(Op.BranchConditional)[0]):
        b.OpNop()
    assert "Nop SelectionMerge Line BranchConditional" in names(b.finish())


def test_a_branch_can_take_the_place_of_another():
    module = module_of(LOOP)
    b, (old,) = Unchecked(module), module.find(Op.BranchConditional)
    with b.before(old):
        b.OpBranchConditional(Id(7), Id(8), Id(8))
    module.remove(old)
    assert "SelectionMerge BranchConditional Label" in names(b.finish())


def test_debug_information_goes_where_it_belongs():
    b, debug = in_function(), ext.nonsemantic_shader_debuginfo_100.Op
    b.OpLabel()
    b.ext(debug.DebugSource, Id(1), b.OpString("a"))
    b.ext(debug.DebugNoLine, Id(1))
    b.ext(nonsemantic_debugprintf.Op.DebugPrintf, Id(1), b.OpString("a"))
    module = finished(b)
    order = [each.ext.name if each.ext else each.name for each in module[-7:-2]]
    assert order == ["DebugSource", "OpFunction", "OpLabel", "DebugNoLine", "DebugPrintf"]
    with pytest.raises(spv.EditError, match="DebugNoLine belongs in a function"):
        b.ext(debug.DebugNoLine, Id(1))


def test_an_import_is_raised_only_for_an_instruction_that_it_lacks():
    module = module_of(f'%9 = OpExtInstImport "NonSemantic.ClspvReflection.1" {LOOP}')
    b, clspv, name = Unchecked(module), ext.nonsemantic_clspvreflection.Op, Id(2)
    for call, operands, version in [
        (clspv.Kernel, (Id(3), name), 1),
        (clspv.SpecConstantSubgroupMaxSize, (name,), 2),
        (clspv.Kernel, (Id(3), name, name), 5),
        (clspv.SpecConstantSubgroupMaxSize, (name,), 5),
    ]:
        made = module.definition(b.ext(call, Id(1), *operands))
        assert (made.operands[0], module.definition(9).operands[0][-1]) == (9, str(version))
        # What describes a function must follow it.
        assert (module[-1] is made) == (call is clspv.Kernel)


@pytest.mark.parametrize(
    ("anchor", "call", "message"),
    [
        (Op.Function, lambda b: b.OpNop(), "stands before the first OpLabel of %3"),
        (Op.Branch, lambda b: b.OpUndef(Id(1)), "block %4 goes on after its OpBranch"),
        (Op.Undef, lambda b: b.OpReturn(), "block %4 goes on after its OpReturn"),
        (Op.Undef, lambda b: b.OpLabel(), "block %4 is not terminated"),
        (Op.Branch, lambda b: b.OpLabel(), "block %9 is not terminated"),
        (Op.Label, lambda b: b.OpSelectionMerge(Id(8), 0), "must directly precede the branch"),
    ],
)
def test_finish_looks_at_the_neighbours_of_new_code(anchor, call, message):
    module = module_of(LOOP)
    b = Unchecked(module)
    with b.after(module.find(anchor)[0]):
        call(b)
    with pytest.raises(spv.EditError, match=message):
        b.finish()


def test_what_waits_for_a_place_is_not_lost():
    b = Unchecked()
    b.OpTypeVoid(), b.OpNoLine()
    assert names(b.finish()) == "TypeVoid NoLine"
    b = in_function()
    with pytest.raises(spv.EditError, match="no block is open"):
        b.current_block  # noqa: B018
    b.OpVariable(Id(1), StorageClass.Function)
    with pytest.raises(spv.EditError, match="has no block"):
        b.finish()


def test_the_anchor_may_be_among_the_globals_that_move():
    module = module_of("%1 = OpTypeVoid %2 = OpTypeBool %3 = OpTypeFloat 32")
    b = Unchecked(module)
    with b.before(module[1]):
        b.OpTypeVector(Id(2), 2), b.OpTypeStruct(Id(4))
    assert names(b.finish()) == "TypeVoid TypeBool TypeVector TypeStruct TypeFloat"


def test_a_line_does_not_open_a_block_again():
    b = Unchecked(module_of(LOOP), check=True)
    with b.after(b.finish().find(Op.Return)[0]):
        b.OpNoLine()
        with pytest.raises(spv.EditError, match="no block is open"):
            b.OpNop()


def test_a_promised_id_must_be_defined_whoever_uses_it():
    module = module_of(LOOP)
    b = Unchecked(module)
    spv.edit.replace_uses(module, 5, b.new_id("promised"))
    with pytest.raises(spv.EditError, match=r"'promised'.* never defined"):
        b.finish()


def test_code_goes_on_after_an_anchor_that_was_replaced():
    module = module_of(LOOP)
    b, anchor = Unchecked(module), module.definition(5)
    with b.after(anchor):
        module.replace(anchor, anchor.replace())
        b.OpNop()
    assert "Label Undef Nop Branch" in names(b.finish())
