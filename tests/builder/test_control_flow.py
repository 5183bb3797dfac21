import pytest

import spvtables as spv
from spvtables import Id, Op
from tests.support import DATA, module_of, programs
from tests.support.interpreter import run, signed


@pytest.fixture
def b():
    return programs.library(check=True)


@pytest.mark.parametrize("seed", range(25))
def test_a_random_program_computes_what_python_does(b, seed):
    program = programs.draw(seed)
    function = programs.Writer(b).function(program)
    module = b.finish(validate=True)
    assert not module.find(Op.Variable)
    for argument in range(6):
        assert run(module, function, argument) == programs.evaluate(program, argument)


@pytest.mark.parametrize(
    "bounds",
    [(4,), (0,), (2, 9, 3), (5, 2), (-2, 2), (5, -1, -1), (10, 0, -3), (1, 4, -1)],
    ids=str,
)
@pytest.mark.parametrize("first_as_id", [None, 0, 1])
def test_for_range_counts_as_range_does(b, bounds, first_as_id):
    i32 = b.OpTypeInt(32, 1)
    given = list(bounds)
    if first_as_id is not None:
        given[0] = b.constant(b.OpTypeInt(32, int(first_as_id or bounds[0] < 0)), bounds[0])
    with b.function(i32) as (function,):
        digits = b.carry(1, type=i32)
        with b.for_range(*given) as i:
            digits.value = digits * 10 + i32(i)
        b.return_(digits.value)
    expected = 1
    for number in range(*bounds):
        expected = 10 * expected + number
    assert signed(run(b.finish(validate=True), function)) == expected


def test_the_counter_takes_its_type_and_the_loop_its_hint(b):
    i32, u32, u64 = b.OpTypeInt(32, 1), b.OpTypeInt(32, 0), b.OpTypeInt(64, 0)
    counters = []
    with b.function(b.OpTypeVoid(), i32, u32) as (_, with_sign, without):
        for bounds, options in [
            ((3,), {}),
            ((0, with_sign), {}),
            ((without,), {}),
            ((b.u32(2), 9), {"type": i32}),
            ((3,), {"type": u64, "control": spv.LoopControl.Unroll}),
        ]:
            with b.for_range(*bounds, **options) as i:
                counters.append(i)
    module = b.finish(declare=True, validate=True)
    assert [module.type_of(each) for each in counters] == [u32, i32, u32, i32, u64]
    tests = module.find(Op.SLessThan, Op.ULessThan)
    assert "".join(each.name[2] for each in tests) == "USUSU"
    assert module.find(Op.LoopMerge)[-1].operands[2] is spv.LoopControl.Unroll


def test_the_other_conditions_of_while(b):
    u32, truth = b.OpTypeInt(32, 0), b.OpTypeBool()
    with b.function(u32, truth) as (function, wanted):
        rounds, again = b.carry(0, type=u32), b.variable(truth, True)

        def count():
            rounds.value = b.OpIAdd(u32, rounds.value, b.constant(u32, 1))

        with b.while_(again):
            count()
            b.store(again, b.OpULessThan(truth, rounds.value, b.constant(u32, 3)))
        more = b.carry(b.bool(False))
        with b.while_(more):
            count()
            more ^= b.bool(True)
        with b.while_(wanted):
            count()
            b.break_()
        with b.while_():
            count()
            b.return_(rounds.value)
    module = b.finish(validate=True)
    assert [run(module, function, each) for each in (False, True)] == [4, 5]


def test_a_phi_is_written_only_where_values_differ(b):
    u32 = b.OpTypeInt(32, 0)
    with b.function(u32, b.OpTypeBool()) as (function, condition):
        changed, same = b.carry(1, type=u32), b.carry(2, type=u32)
        with b.if_(condition, control=spv.SelectionControl.Flatten):
            changed.value = same.value
        with b.else_():
            changed.value = 7
        b.return_(b.OpIMul(u32, changed.value, same.value))
    module = b.finish(validate=True)
    assert (len(module.find(Op.Phi)), run(module, function, 1), run(module, function, 0)) == (
        1,
        4,
        14,
    )
    assert module.find(Op.SelectionMerge)[0].operands[1] is spv.SelectionControl.Flatten


def test_a_function_whose_branches_all_return_needs_no_more(b):
    u32 = b.OpTypeInt(32, 0)
    with b.function(u32, u32) as (function, x), b.switch(x):
        with b.case(1):
            with b.if_(b.bool(True)):
                b.return_(10)
            with b.else_():
                b.return_(11)
        with b.default():
            b.return_(12)
    module = b.finish(validate=True)
    assert [run(module, function, x) for x in (1, 2)] == [10, 12]
    assert len(module.find(Op.Unreachable)) == 1


def test_a_phi_of_ones_own_can_be_extended(b):
    u32 = b.OpTypeInt(32, 0)
    function = b.OpFunction(u32, spv.FunctionControl.None_, b.OpTypeFunction(u32))
    entry, header, done = b.OpLabel(), b.new_id(), b.new_id()
    assert b.current_block == entry
    b.OpBranch(header)
    b.OpLabel(result_id=header)
    power = b.OpPhi(u32, b.constant(u32, 1), entry)
    doubled = b.OpIAdd(u32, power, power)
    b.extend_phi(power, doubled, b.current_block)
    more = b.OpULessThan(b.OpTypeBool(), doubled, b.constant(u32, 100))
    b.OpLoopMerge(done, header, spv.LoopControl.None_)
    b.OpBranchConditional(more, header, done)
    b.OpLabel(result_id=done)
    with b.if_(more):
        b.return_(0)
    b.return_(doubled)
    b.OpFunctionEnd()
    assert run(b.finish(validate=True), function) == 128


@pytest.mark.parametrize("outer_is_plain", [False, True])
def test_a_helper_can_start_while_a_function_is_open(b, outer_is_plain):
    u32 = b.OpTypeInt(32, 0)

    def body(x):
        with b.if_(b.bool(True)):
            with b.function(u32, u32, u32, name="product") as (product, left, right):
                b.return_(b.OpIMul(u32, left, right))
            b.return_(b.call(product, x, 6))
        b.return_(0)

    if outer_is_plain:
        signature = b.OpTypeFunction(u32, u32)
        b.OpLine(b.OpString("a"), 1, 1)
        outer = b.OpFunction(u32, spv.FunctionControl.None_, signature)
        x = b.OpFunctionParameter(u32)
        b.OpLabel()
        body(x)
        b.OpFunctionEnd()
    else:
        with b.function(u32, u32) as (outer, x):
            body(x)
    module = b.finish(validate=True)
    assert run(module, outer, 7) == 42
    assert {module.name_of(each.id) for each in module.functions()} == {None, "product"}
    assert (module.previous(module.definition(outer)).opcode == Op.Line) == outer_is_plain


PRELUDE = """OpCapability Shader OpCapability Linkage OpMemoryModel Logical GLSL450
%1 = OpTypeInt 32 0 %2 = OpTypeBool %3 = OpTypeFunction %1 %1 %4 = OpConstant %1 1
%5 = OpConstant %1 40 %6 = OpFunction %1 None %3 %7 = OpFunctionParameter %1
%10 = OpLabel OpBranch %11"""
# Each doubles its argument until it is 40 or more.
LOOPS = {
    "one block": """%11 = OpLabel %20 = OpPhi %1 %7 %10 %21 %11 %21 = OpIAdd %1 %20 %20
        %22 = OpULessThan %2 %21 %5 OpLoopMerge %14 %11 None OpBranchConditional %22 %11 %14
        %14 = OpLabel %23 = OpPhi %1 %21 %11 OpReturnValue %23""",
    "test in the header": """%11 = OpLabel %20 = OpPhi %1 %7 %10 %21 %13 %22 = OpULessThan %2 %20 %5
        OpLoopMerge %14 %13 None OpBranchConditional %22 %12 %14
        %12 = OpLabel OpBranch %13 %13 = OpLabel %21 = OpIAdd %1 %20 %20 OpBranch %11
        %14 = OpLabel %23 = OpPhi %1 %20 %11 OpReturnValue %23""",
    "test at the end": """%11 = OpLabel %20 = OpPhi %1 %7 %10 %21 %13
        OpLoopMerge %14 %13 None OpBranch %12 %12 = OpLabel OpBranch %13
        %13 = OpLabel %21 = OpIAdd %1 %20 %20 %22 = OpULessThan %2 %21 %5
        OpBranchConditional %22 %11 %14 %14 = OpLabel OpReturnValue %21""",
}


def decoded_loop(name):
    return module_of(f"{PRELUDE} {LOOPS[name]} OpFunctionEnd")


def places(name):
    """The position of each instruction of the function's blocks, but for the labels."""
    module = decoded_loop(name)
    blocks = module.functions()[0].blocks
    return [module.index(each) for block in blocks for each in block.instructions[1:]]


def by_hand(b):
    b.OpBranch(rest := b.new_id())
    b.OpLabel(result_id=rest)


def choice_by_hand(b):
    then, rest, always = b.new_id(), b.new_id(), b.constant(Id(2), True)
    b.OpSelectionMerge(rest, spv.SelectionControl.None_)
    b.OpBranchConditional(always, then, rest)
    b.OpLabel(result_id=then)
    b.OpBranch(rest)
    b.OpLabel(result_id=rest)


def structured(b):
    total = b.carry(Id(7))
    with b.if_(b.bool(True)), b.for_range(2) as i:
        total.value = b.OpIAdd(Id(1), total.value, i)
    b.OpCopyObject(Id(1), total.value)


def mixed(b):
    by_hand(b), structured(b), by_hand(b)


@pytest.mark.parametrize("name", LOOPS)
@pytest.mark.parametrize("insert", [by_hand, choice_by_hand, structured, mixed])
def test_control_flow_goes_anywhere_in_a_decoded_loop(name, insert):
    for chosen in [*([each] for each in places(name)), places(name)]:
        module = decoded_loop(name)
        b = spv.Builder(module)
        for anchor in [module[each] for each in chosen]:
            with b.before(anchor):
                insert(b)
        b.finish(validate=True)
        assert [run(module, 6, each) for each in (1, 3)] == [64, 48]


@pytest.mark.parametrize("name", LOOPS)
def test_an_early_return_from_a_loops_header(name):
    module = decoded_loop(name)
    b = spv.Builder(module)
    with b.after(module.definition(20)), b.if_(b.OpIEqual(Id(2), Id(20), b.constant(Id(1), 12))):
        b.return_(99)
    b.finish(validate=True)
    assert [run(module, 6, each) for each in (1, 3)] == [64, 99]


def test_break_and_continue_in_a_decoded_loop():
    text = f"{PRELUDE} {LOOPS['test in the header']} OpFunctionEnd"
    module = module_of(text.replace("%23 = OpPhi %1 %20 %11", "%23 = OpCopyObject %1 %20"))
    b = spv.Builder(module)
    with b.after(module.definition(12)):
        for value, jump in ((6, b.continue_), (6, b.break_), (12, b.break_)):
            with b.if_(b.OpIEqual(Id(2), Id(20), b.constant(Id(1), value))):
                jump()
    b.finish(validate=True)
    assert [run(module, 6, each) for each in (1, 3)] == [64, 12]


@pytest.mark.parametrize(
    ("label", "message"), [(12, "extend_phi"), (13, "continue block"), (14, "needs a loop")]
)
def test_a_break_that_cannot_be_made_right_is_refused(label, message):
    module = decoded_loop("test in the header")
    b = spv.Builder(module)
    always, before = b.bool(True), module.copy()
    with (
        b.after(module.definition(label)),
        pytest.raises(spv.EditError, match=message),
        b.if_(always),
    ):
        b.break_()
    assert module == before


def test_a_sampled_image_follows_its_uses_into_new_blocks():
    b = spv.Builder(version=(1, 3))
    f32 = b.OpTypeFloat(32)
    vec4, place = b.OpTypeVector(f32, 4), b.constant(b.OpTypeVector(f32, 2), (0, 0))
    picture, sampler = b.image(f32, binding=0), b.sampler(binding=1)
    with b.entry_point(spv.ExecutionModel.Fragment):
        image = b.load(picture)
        joined = b.OpSampledImage(b.OpTypeSampledImage(b.type_of(image)), image, b.load(sampler))
        with b.if_(b.bool(True)):
            b.OpImageSampleImplicitLod(vec4, joined, place)
        last = b.OpImageSampleImplicitLod(vec4, joined, place)
    module = b.finish(validate=True)
    with b.before(module.definition(last)):
        by_hand(b)
    for block in b.finish(validate=True).functions()[0].blocks:
        own = [each.result_id for each in block.instructions]
        samples = [each for each in block.instructions if each.opcode == Op.ImageSampleImplicitLod]
        assert all(each.operands[0] in own for each in samples)


def test_a_long_phi_follows_each_of_its_sources_that_is_split():
    module = spv.load(DATA / "edits" / "many-cases.spv")
    (phi,), b = module.find(Op.Phi), spv.Builder(module)
    for branch in module.find(Op.Branch):
        for _ in range(2):
            with b.before(branch), b.if_(b.local_index > 0):
                b.OpNop()
    (mended,) = b.finish().find(Op.Phi)
    assert len(set(mended.operands[1::2]) - set(phi.operands)) == 200
