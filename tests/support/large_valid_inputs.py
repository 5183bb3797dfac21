"""Large modules that get far into the validator, because little or nothing is wrong with them."""

import spvtables as spv


def _module(head="", annotations="", declarations="", code="", functions="", interface=""):
    return spv.assemble(f"""
        OpCapability Shader OpCapability Int64 OpCapability VariablePointers
        OpMemoryModel Logical GLSL450
        OpEntryPoint Fragment %main "main" {interface} {head}
        OpExecutionMode %main OriginUpperLeft {annotations}
        %void = OpTypeVoid %fn = OpTypeFunction %void %bool = OpTypeBool %yes = OpConstantTrue %bool
        %int = OpTypeInt 32 1 %zero = OpConstant %int 0 %one = OpConstant %int 1
        %float = OpTypeFloat 32 %half = OpConstant %float 0.5
        {declarations}
        %main = OpFunction %void None %fn %b0 = OpLabel {code} OpReturn OpFunctionEnd {functions}
    """)


def _each(template, numbers):
    return "\n".join(template.format(n=n, before=n - 1, after=n + 1) for n in numbers)


def _buffer(type, annotations, declarations, code=""):
    return _module(
        interface="%buffer",
        annotations=f"""OpDecorate %block Block OpMemberDecorate %block 0 Offset 0
            OpDecorate %buffer DescriptorSet 0 OpDecorate %buffer Binding 0 {annotations}""",
        declarations=f"""{declarations} %block = OpTypeStruct {type}
            %pointer = OpTypePointer StorageBuffer %block
            %buffer = OpVariable %pointer StorageBuffer""",
        code=code,
    )


def chain_of_blocks(size):
    block = "OpBranch %b{n} %b{n} = OpLabel %v{n} = OpPhi %int %v{before} %b{before}"
    return _module(code="%v0 = OpCopyObject %int %one\n" + _each(block, range(1, size)))


def nested_loops(size):
    inwards = (
        "OpBranch %h{n} %h{n} = OpLabel OpLoopMerge %m{n} %c{n} None OpBranch %i{n} %i{n} = OpLabel"
    )
    outwards = "OpBranch %c{n} %c{n} = OpLabel OpBranchConditional %yes %h{n} %m{n} %m{n} = OpLabel"
    levels = range(size // 4)
    return _module(code=_each(inwards, levels) + "\n" + _each(outwards, reversed(levels)))


def ladder_of_breaks(size):
    rungs = _each("OpBranchConditional %yes %end %r{n} %r{n} = OpLabel", range(size))
    return _module(code=f"""OpSelectionMerge %end None OpSwitch %one %start %start = OpLabel
        {rungs} OpBranch %end %end = OpLabel""")


def switches_that_fall_through(size):
    def switch(first):
        cases = range(first, first + size // 10)
        return f"""OpSelectionMerge %k{cases.stop} None OpSwitch %one %k{cases.stop}
            {_each("{n} %k{n}", cases)} {_each("%k{n} = OpLabel OpBranch %k{after}", cases)}
            %k{cases.stop} = OpLabel"""

    return _module(code="\n".join(switch(first * size) for first in range(10)))


def entry_points_over_a_call_chain(size):
    function = "%f{n} = OpFunction %void None %fn %l{n} = OpLabel"
    call = " %r{n} = OpFunctionCall %void %f{after} OpReturn OpFunctionEnd"
    entry = """%e{n} = OpFunction %void None %fn %s{n} = OpLabel
        %q{n} = OpFunctionCall %void %f0 OpReturn OpFunctionEnd"""
    entries = range(size // 10)
    return _module(
        head=_each('OpEntryPoint Fragment %e{n} "e{n}" %state', entries),
        annotations=_each("OpExecutionMode %e{n} OriginUpperLeft", entries),
        declarations="%private = OpTypePointer Private %float %state = OpVariable %private Private",
        functions=f"""{_each(entry, entries)} {_each(function + call, range(size))}
            {function.format(n=size)} %d = OpDPdx %float %half OpStore %state %d
            OpReturn OpFunctionEnd""",
    )


def arrays_of_four_billion(size):
    arrays = _each("%a{n} = OpTypeArray %int %huge", range(size))
    return _buffer(
        "%a0",
        _each("OpDecorate %a{n} ArrayStride 4", range(size)),
        f"%long = OpTypeInt 64 0 %huge = OpConstant %long {2**32} {arrays}",
    )


def deep_block_layout(size):
    level = "%s{n} = OpTypeStruct %a{before} %a{n} = OpTypeArray %s{n} %one"
    return _buffer(
        f"%a{size - 1}",
        "OpDecorate %a0 ArrayStride 4\n"
        + _each("OpMemberDecorate %s{n} 0 Offset 0 OpDecorate %a{n} ArrayStride 4", range(1, size)),
        "%a0 = OpTypeArray %int %one\n" + _each(level, range(1, size)),
    )


def chain_of_pointers(size):
    step = "%p{n} = OpSelect %element %yes %p{before} %p0 OpStore %p{n} %one"
    return _buffer(
        "%int",
        "",
        "%element = OpTypePointer StorageBuffer %int",
        "%p0 = OpAccessChain %element %buffer %zero\n" + _each(step, range(1, size)),
    )


def many_inputs(size):
    return _module(
        interface=_each("%in{n}", range(size)),
        annotations=_each("OpDecorate %in{n} Location {n}", range(size)),
        declarations="%input = OpTypePointer Input %float\n"
        + _each("%in{n} = OpVariable %input Input", range(size)),
        code=_each("%x{n} = OpLoad %float %in{n}", range(size)),
    )


def many_problems(size):
    return _module(
        code=_each("%x{n} = OpIAdd %int %half %one %y{n} = OpNot %int %z{n}", range(size))
    )


# Each input's name -> how to make it, and its full size.
VALIDATED = {
    make.__name__: (make, size)
    for make, size in (
        (chain_of_blocks, 100_000),
        (nested_loops, 100_000),
        (ladder_of_breaks, 100_000),
        (switches_that_fall_through, 100_000),
        (entry_points_over_a_call_chain, 30_000),
        (arrays_of_four_billion, 50_000),
        (deep_block_layout, 30_000),
        (chain_of_pointers, 50_000),
        (many_inputs, 50_000),
        (many_problems, 50_000),
    )
}


def validate(data):
    """The limit on nesting is lifted, or it would end the checks early."""
    return spv.validate(data, target_env="vulkan1.3", max_control_flow_nesting_depth=1 << 30)
