"""Each typical mistake raises at its own line or at `finish`, with a message that says what to do.

The line at fault ends in `# !`.
"""

import inspect
import pickle
import traceback
from types import SimpleNamespace

import pytest

import spvtables as spv
from spvtables import BuiltIn, Decoration, ExecutionModel
from spvtables.ext import glsl_std_450

AT_THE_CALL, AT_FINISH = [], []


def mistake(advice, where=AT_THE_CALL):
    return lambda make: where.append(pytest.param(make, advice, id=make.__name__)) or make


def build(make):
    b = spv.Builder(version=(1, 3))
    f32, u32 = b.OpTypeFloat(32), b.OpTypeInt(32, 0)
    vec3 = b.OpTypeVector(f32, 3)
    given = SimpleNamespace(f32=f32, u32=u32, vec3=vec3, truth=b.OpTypeBool())
    given.data = b.storage_buffer(f32, binding=0)
    given.settings = b.uniform_buffer({"scale": f32, "color": vec3}, binding=1)
    with b.entry_point(ExecutionModel.GLCompute) as given.main:
        given.x, given.n = b.load(given.data, 0, 0), b.load(
            b.built_in(BuiltIn.LocalInvocationIndex)
        )
        given.color = b.load(given.settings, "color")
        make(b, given)
    return b


def marked_line(make):
    lines, first = inspect.getsourcelines(make)
    return first + next(number for number, line in enumerate(lines) if line.endswith("# !\n"))


@mistake("for integers, use OpIAdd")
def float_operation_on_integers(b, g):
    b.OpFAdd(g.u32, g.n, g.n)  # !


@mistake("make it a storage_buffer")
def store_into_a_uniform_buffer(b, g):
    b.OpStore(b.access(b.access(g.settings, "color"), "x"), g.x)  # !


@mistake("leave out read_only=True")
def store_into_a_read_only_buffer(b, g):
    b.store(b.access(b.storage_buffer(g.f32, binding=2, read_only=True), 0, 0), g.x)  # !


@mistake("for floats, use OpFOrdLessThan")
def integer_comparison_of_floats(b, g):
    b.OpSLessThan(g.truth, g.x, g.x)  # !


@mistake("convert the operands to one type")
def float_times_integer(b, g):
    b.OpFMul(g.f32, g.x, g.n)  # !


@mistake("its result is a vec3; make a vector of the scalar with OpCompositeConstruct")
def vector_plus_scalar(b, g):
    b.OpFAdd(g.vec3, g.color, g.x)  # !


@mistake("must be a bool")
def comparison_with_the_operands_type(b, g):
    b.OpFOrdLessThan(g.f32, g.x, g.x)  # !


@mistake(r"with load\(\)")
def pointer_for_its_value(b, g):
    b.ext(glsl_std_450.Op.Sqrt, g.f32, b.access(g.data, 0, 0))  # !


@mistake(r"use constant\(\)")
def number_for_an_id(b, g):
    b.OpFMul(g.f32, g.x, 2.0)  # !


@mistake(r"use its \.result")
def instruction_for_its_id(b, g):
    b.load(spv.Instruction(spv.Op.Nop))  # !


@mistake(r"must be a type such as")
def value_for_a_type(b, g):
    b.variable(g.x)  # !


@mistake("must be a type such as")
def value_for_the_type_of_workgroup_memory(b, g):
    b.workgroup_memory(g.x)  # !


@mistake("must be a value")
def type_for_a_value(b, g):
    b.store(b.variable(g.f32), g.f32)  # !


@mistake("needs a value of type float, but .* has the type uint; convert it")
def store_of_another_type(b, g):
    b.store(b.access(g.data, 0, 0), g.n)  # !


@mistake(r"extract\(\)")
def access_into_a_value(b, g):
    b.access(g.color, 0)  # !


@mistake(r"write load\(")
def extract_from_a_pointer(b, g):
    b.extract(g.settings, 0)  # !


@mistake("a buffer's array is its member 0")
def buffer_indexed_without_its_member(b, g):
    b.access(g.data, g.n)  # !


@mistake("did you mean color")
def misspelt_member(b, g):
    b.access(g.settings, "colour")  # !


@mistake("from 0 to 2, not 3")
def index_past_the_end(b, g):
    b.access(g.settings, "color", 3)  # !


@mistake("from 0 up, not -1")
def index_from_the_end(b, g):
    b.access(g.data, 0, -1)  # !


@mistake("leave out the index 0")
def index_into_a_scalar(b, g):
    b.access(g.settings, "scale", 0)  # !


@mistake("must be an integer, not a float; convert")
def float_index(b, g):
    b.access(g.data, 0, g.x)  # !


@mistake("give a sequence of its parts")
def scalar_for_a_vector_constant(b, g):
    b.constant(g.vec3, 1.0)  # !


@mistake("compare it with something")
def integer_condition(b, g):
    with b.if_(g.n):  # !
        pass


@mistake("b.any.. or b.all")
def vector_condition(b, g):
    with b.if_(b.OpFOrdEqual(b.OpTypeVector(g.truth, 3), g.color, g.color)):  # !
        pass


@mistake("must directly follow")
def code_between_if_and_else(b, g):
    with b.if_(b.bool(True)):
        pass
    b.barrier()
    with b.else_():  # !
        pass


@mistake("put another if_ inside the else_")
def second_else(b, g):
    with b.if_(b.bool(True)):
        pass
    with b.else_():
        pass
    with b.else_():  # !
        pass


@mistake(r"use return_\(\)")
def break_without_a_loop(b, g):
    with b.if_(b.bool(True)):
        b.break_()  # !


@mistake("nothing can follow a break_")
def code_after_break(b, g):
    with b.for_range(4):
        b.break_()
        b.barrier()  # !


@mistake("start the next one with OpLabel")
def code_after_return(b, g):
    b.return_()
    b.barrier()  # !


@mistake(r"write `with b.for_range")
def python_loop_over_for_range(b, g):
    for _ in b.for_range(4):  # !
        pass


@mistake("a bound must be an integer, not a float; convert")
def float_bound(b, g):
    with b.for_range(g.x):  # !
        pass


@mistake("use while_")
def float_step(b, g):
    with b.for_range(0, 1, 0.25):  # !
        pass


@mistake("must not be 0")
def step_of_nothing(b, g):
    with b.for_range(0, 4, 0):  # !
        pass


@mistake(r"while_\(lambda")
def condition_worked_out_once(b, g):
    with b.while_(b.OpFOrdLessThan(g.truth, g.x, g.x)):  # !
        pass


@mistake("nothing changes its condition")
def name_rebound_for_a_carried_value(b, g):
    n = b.carry(g.n)
    with b.while_(lambda: n < 10):  # !
        n = n + 1


@mistake("put code under")
def code_directly_in_a_switch(b, g):
    with b.switch(g.n):
        b.barrier()  # !


@mistake("already has a case for 1; leave one out")
def repeated_case(b, g):
    with b.switch(g.n), b.case(1, 1):  # !
        pass


@mistake("already has a default")
def repeated_default(b, g):
    with b.switch(g.n):
        for _ in range(2):
            with b.default():  # !
                pass


@mistake("directly inside")
def case_in_a_case(b, g):
    with b.switch(g.n), b.case(1), b.case(2):  # !
        pass


@mistake("takes plain ints")
def id_for_a_case(b, g):
    with b.switch(g.n), b.case(g.n):  # !
        pass


@mistake("selector must be an integer")
def switch_on_a_float(b, g):
    with b.switch(g.x):  # !
        pass


@mistake("make it before that block")
def carried_out_of_its_block(b, g):
    with b.if_(b.bool(True)):
        inner = b.carry(g.x)
    b.OpFNegate(g.f32, inner.value)  # !


@mistake("make it before that block")
def carried_into_another_function(b, g):
    outer = b.carry(g.x)
    with b.function(g.f32):
        b.return_(outer.value)  # !


@mistake("give type=")
def carried_number_without_a_type(b, g):
    b.carry(0)  # !


@mistake("return without a value")
def value_returned_from_main(b, g):
    b.return_(g.x)  # !


@mistake(r"write b.return_\(value\)")
def nothing_returned(b, g):
    with b.function(g.f32):
        b.OpReturn()  # !


@mistake(r"end it with b.return_\(value\)")
def missing_return(b, g):
    with b.function(g.f32):  # !
        pass


@mistake(r"takes \(float\); give it 1 arguments, not 2")
def too_many_arguments(b, g):
    with b.function(g.f32, g.f32) as (same, x):
        b.return_(x)
    b.call(same, g.x, g.x)  # !


@mistake(r"build the new one in `with b.function")
def function_in_a_function(b, g):
    b.OpFunction(g.f32, spv.FunctionControl.None_, b.OpTypeFunction(g.f32))  # !


@mistake("use a 32-bit integer")
def bool_in_a_buffer(b, g):
    b.storage_buffer({"flag": g.truth}, binding=2)  # !


@mistake("use a 32-bit integer")
def bool_between_stages(b, g):
    b.output(b.struct([g.truth]), location=0)  # !


@mistake("cannot stand in a buffer; use numbers")
def sampler_in_a_buffer(b, g):
    b.uniform_buffer(b.OpTypeSampler(), binding=2)  # !


@mistake("use a storage_buffer")
def open_array_in_a_uniform_buffer(b, g):
    b.uniform_buffer(b.array(g.f32), binding=2)  # !


@mistake("must be the last member; move it")
def open_array_in_the_middle(b, g):
    b.storage_buffer([b.array(g.f32), g.u32], binding=2)  # !


@mistake('use "std140", "std430" or "scalar"')
def unknown_layout(b, g):
    b.storage_buffer(g.f32, binding=2, layout="packed")  # !


@mistake("a length of 1 or more")
def empty_array(b, g):
    b.workgroup_memory(g.f32, 0)  # !


@mistake("the type of one component")
def vector_for_an_images_scalar(b, g):
    b.image(g.vec3, binding=2)  # !


@mistake("give built_in the type")
def built_in_of_any_length(b, g):
    b.built_in(BuiltIn.ClipDistance)  # !


@mistake("one to three positive sizes")
def empty_workgroup(b, g):
    with b.entry_point(ExecutionModel.GLCompute, "other", local_size=(8, 0)):  # !
        pass


@mistake("use what a call of the Builder returned")
def text_for_an_id(b, g):
    b.OpFNegate(g.f32, "x")  # !


@mistake("give struct a dict")
def type_for_members(b, g):
    b.struct(g.f32)  # !


@mistake("at least one member")
def buffer_without_members(b, g):
    b.uniform_buffer({}, binding=2)  # !


@mistake("use default")
def case_without_a_value(b, g):
    with b.switch(g.n), b.case():  # !
        pass


@mistake("nothing can follow")
def code_after_leaving_a_case(b, g):
    with b.switch(g.n), b.case(1):
        b.break_()
        b.barrier()  # !


@mistake("boolean constant cannot be 2")
def number_for_a_bool(b, g):
    b.constant(g.truth, 2)  # !


@mistake("boolean constant cannot be 2")
def number_for_a_specialised_bool(b, g):
    b.spec_constant(g.truth, 2, spec_id=0)  # !


@mistake("not a type that is defined")
def constant_of_no_type(b, g):
    b.constant(b.new_id(), 2)  # !


@mistake("not the result of an OpPhi")
def value_extended_like_a_phi(b, g):
    b.extend_phi(g.x, g.x, b.current_block)  # !


@mistake("already has a value from")
def phi_extended_twice(b, g):
    b.extend_phi(b.OpPhi(g.f32, g.x, b.current_block), 1.0, b.current_block)  # !


@mistake("convert it with b.f32")
def phi_extended_with_another_type(b, g):
    b.extend_phi(b.OpPhi(g.f32, g.x, b.current_block), g.n, b.new_id())  # !


@mistake("such as ExecutionModel.GLCompute")
def name_for_a_stage(b, g):
    with b.entry_point("main"):  # !
        pass


@mistake("is no function; define it first")
def value_called(b, g):
    b.call(g.x)  # !


@mistake("leave out format=")
def storage_image_with_a_sampler(b, g):
    b.image(g.f32, binding=2, format=spv.ImageFormat.R32f, combined=True)  # !


@mistake("a member of BuiltIn")
def name_for_a_built_in(b, g):
    b.built_in("Position")  # !


@mistake("decorate a constant")
def workgroup_size_as_a_variable(b, g):
    b.built_in(BuiltIn.WorkgroupSize)  # !


@mistake("copy its elements")
def whole_array_of_a_specialised_length(b, g):
    array = b.array(g.f32, b.spec_constant(g.u32, 2, spec_id=0))
    b.load(b.uniform_buffer(array, binding=2), 0)  # !


@mistake("use the Op methods")
def untyped_pointer(b, g):
    b.load(b.OpUndef(b.OpTypeUntypedPointerKHR(spv.StorageClass.Uniform)))  # !


@mistake("load\\(\\) it first")
def pointer_for_a_condition(b, g):
    with b.if_(b.variable(g.truth)):  # !
        pass


@mistake("of one type, not a uint and a uint64_t; convert it with b.u32")
def bounds_of_two_widths(b, g):
    with b.for_range(g.n, b.u64(g.n)):  # !
        pass


@mistake(r"write `with b.if_", AT_FINISH)
def if_without_with(b, g):
    b.if_(b.bool(True))  # !


@mistake("'later'.* define it by passing it as result_id=", AT_FINISH)
def id_never_defined(b, g):
    b.OpFNegate(g.f32, b.new_id("later"))  # !


@mistake("it needs a branch or a return", AT_FINISH)
def label_without_a_branch_before_it(b, g):
    b.OpLabel()  # !


@mistake("has ended.* b.carry")
def value_used_after_its_branch(b, g):
    with b.if_(b.bool(True)):
        negated = b.OpFNegate(g.f32, g.x)
    b.OpFNegate(g.f32, negated)  # !


@mistake("Fragment", AT_FINISH)
def discard_in_a_compute_shader(b, g):
    b.OpKill()  # !


@mistake("Binding is for an OpVariable")
def binding_on_a_value(b, g):
    b.OpDecorate(g.x, Decoration.Binding, 1)  # !


@pytest.mark.parametrize(("make", "advice"), AT_THE_CALL)
def test_a_mistake_raises_at_its_own_line(make, advice):
    with pytest.raises(spv.EditError, match=advice) as caught:
        build(make)
    frames = traceback.extract_tb(caught.tb)
    assert [each.lineno for each in frames if each.name == make.__name__] == [marked_line(make)]


@pytest.mark.parametrize(("make", "advice"), AT_FINISH)
def test_finish_names_the_line_of_a_mistake(make, advice):
    b = build(make)
    with pytest.raises(spv.EditError, match=advice) as caught:
        b.finish(validate=True, target_env="vulkan1.1")
    assert f"{__file__}:{marked_line(make)}" in str(caught.value)


def test_without_check_the_validator_finds_the_line():
    b = spv.Builder(check=False)
    u32 = b.OpTypeInt(32, 0)
    with b.entry_point(ExecutionModel.GLCompute):
        b.OpFNegate(u32, b.constant(u32, 1))
        line = inspect.currentframe().f_lineno - 1
    before = spv.encode(b.finish(declare=False, validate=False))
    with pytest.raises(spv.ValidationError) as caught:
        b.finish(validate=True)
    error = pickle.loads(pickle.dumps(caught.value))
    assert isinstance(error, spv.BuildError)
    assert (error.lines, error.problems[0].instruction.name) == (
        [f"{__file__}:{line}"],
        "OpFNegate",
    )
    assert spv.encode(b.finish(declare=False, validate=False)) == before


def test_an_entry_point_keeps_its_line_when_its_interface_grows():
    def twice(b, g):
        with b.entry_point(ExecutionModel.GLCompute):  # !
            b.load(b.built_in(BuiltIn.LocalInvocationIndex))

    with pytest.raises(spv.BuildError) as caught:
        build(twice).finish(validate=True)
    assert caught.value.lines == [f"{__file__}:{marked_line(twice)}"]


def test_misuse_of_the_builder_itself():
    b = spv.Builder()
    with pytest.raises(spv.EditError, match=r"with b\.entry_point"), b.if_(b.bool(True)):
        pass
    with pytest.raises(TypeError, match="with validate=False"):
        b.finish(validate=False, scalar_block_layout=True)
    block = b.function(b.OpTypeVoid())
    with block, pytest.raises(spv.EditError, match="still open"):
        b.finish()
    with pytest.raises(spv.EditError, match="only once"), block:
        pass
    assert len(b.finish().functions()) == 1
