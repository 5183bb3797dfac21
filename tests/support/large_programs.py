"""Valid compute shaders of any size, in the shapes on which an optimiser tends to be quadratic."""

import spvtables as spv


def _module(variables="", code="", functions="", declarations=""):
    text = f"""
        OpCapability Shader OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main" OpExecutionMode %main LocalSize 1 1 1
        OpDecorate %Data Block OpMemberDecorate %Data 0 Offset 0
        OpDecorate %data DescriptorSet 0 OpDecorate %data Binding 0
        %void = OpTypeVoid %bool = OpTypeBool %uint = OpTypeInt 32 0
        %zero = OpConstant %uint 0 %one = OpConstant %uint 1 %Data = OpTypeStruct %uint
        %to_data = OpTypePointer StorageBuffer %Data %to_word = OpTypePointer StorageBuffer %uint
        %to_uint = OpTypePointer Function %uint %data = OpVariable %to_data StorageBuffer
        %action = OpTypeFunction %void %formula = OpTypeFunction %uint %uint {declarations}
        %main = OpFunction %void None %action %entry = OpLabel
        %sum = OpVariable %to_uint Function %one {variables}
        %word = OpAccessChain %to_word %data %zero %x = OpLoad %uint %word
        {code} %total = OpLoad %uint %sum OpStore %word %total OpReturn OpFunctionEnd {functions}
    """
    return spv.assemble(text, target_env="spv1.3")


def _each(template, size):
    return "\n".join(template.format(n=n, next=n + 1) for n in range(size))


_ADD = "%old{n} = OpLoad %uint %sum %new{n} = OpIAdd %uint %old{n} %x OpStore %sum %new{n} "
_IF = """%now{n} = OpLoad %uint %sum %test{n} = OpULessThan %bool %now{n} %x
    OpSelectionMerge %end{n} None OpBranchConditional %test{n} %then{n} %end{n} %then{n} = OpLabel
"""
_END_IF = " OpBranch %end{n} %end{n} = OpLabel "
_FUNCTION = """%f{n} = OpFunction %uint None %formula %a{n} = OpFunctionParameter %uint
    %start{n} = OpLabel %stop{n} = OpIEqual %bool %a{n} %one
    OpSelectionMerge %on{n} None OpBranchConditional %stop{n} %early{n} %on{n}
    %early{n} = OpLabel OpReturnValue %zero %on{n} = OpLabel %b{n} = OpIMul %uint %a{n} %a{n}
"""


def variables_across_branches(size):
    """Each variable is written in its own `if`, and all are read at the end."""
    writes = _each(_IF + _ADD + "OpStore %v{n} %new{n} OpStore %word %x" + _END_IF, size)
    reads = _each("%r{n} = OpLoad %uint %v{n} OpStore %word %r{n}", size)
    return _module(_each("%v{n} = OpVariable %to_uint Function %zero", size), writes + reads)


def small_branches(size):
    return _module(code=_each(_IF + _ADD + _END_IF, size))


def decisions_that_decide_the_next(size):
    branch = _IF.replace("%x", "%limit") + _ADD.replace("%x", "%one") + _END_IF
    return _module(code=_each(branch, size), declarations=f"%limit = OpConstant %uint {size // 2}")


def calls_in_one_block(size):
    call = """%old{n} = OpLoad %uint %sum %new{n} = OpFunctionCall %uint %f{n} %old{n}
        OpStore %sum %new{n}"""
    functions = _each(_FUNCTION + "OpReturnValue %b{n} OpFunctionEnd", size)
    return _module(code="OpStore %sum %x " + _each(call, size), functions=functions)


def _chain(size, body):
    last = f"""%f{size} = OpFunction %uint None %formula %last = OpFunctionParameter %uint
        %only = OpLabel OpReturnValue %last OpFunctionEnd"""
    function = """%f{n} = OpFunction %uint None %formula %a{n} = OpFunctionParameter %uint
        %start{n} = OpLabel %b{n} = OpFunctionCall %uint %f{next} %a{n}"""
    return _module(
        code="%r = OpFunctionCall %uint %f0 %x OpStore %sum %r",
        functions=_each(f"{function} {body} OpReturnValue %c{{n}} OpFunctionEnd", size)
        + " "
        + last,
    )


def chain_of_calls(size):
    return _chain(size, "%c{n} = OpIMul %uint %b{n} %a{n}")


def calls_that_double(size):
    """Inlining all of it would give 2 ** size instructions."""
    return _chain(
        size, "%d{n} = OpIMul %uint %b{n} %a{n} %c{n} = OpFunctionCall %uint %f{next} %d{n}"
    )


def cases_of_a_switch(size):
    cases = _each("%case{n} = OpLabel " + _ADD + "OpStore %word %new{n} OpBranch %end", size)
    head = f"OpSelectionMerge %end None OpSwitch %x %end {_each('{n} %case{n}', size)}"
    return _module(code=f"{head} {cases} %end = OpLabel")


def breaks_from_a_loop(size):
    breaks = _each(_ADD + _IF + "OpBranch %out %end{n} = OpLabel", size)
    return _module(
        code=f"""OpBranch %head %head = OpLabel OpLoopMerge %out %again None OpBranch %body
        %body = OpLabel {breaks} OpBranch %again %again = OpLabel
        %more = OpIEqual %bool %new0 %zero OpBranchConditional %more %head %out %out = OpLabel"""
    )


PROGRAMS = [
    variables_across_branches,
    small_branches,
    decisions_that_decide_the_next,
    calls_in_one_block,
    chain_of_calls,
    calls_that_double,
    cases_of_a_switch,
    breaks_from_a_loop,
]
