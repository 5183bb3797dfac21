"""Modules with many parts that look exactly alike. Each takes the number of those parts."""

from spvtables import Op, assemble
from tests.support import binary

_TYPES = [(Op.TypeInt, 1, 32, 0), (Op.Constant, 1, 2, 7), (Op.TypeVoid, 3), (Op.TypeFunction, 4, 3)]


def _function(id, *code):
    return [(Op.Function, 3, id, 0, 4), (Op.Label, id + 1), *code, (Op.Return,), (Op.FunctionEnd,)]


def _functions(ids):
    return [each for id in ids for each in _function(id, (Op.IAdd, 1, id + 2, 2, 2))]


def uncalled_functions(size):
    return binary(*_TYPES, *_functions(range(10, 10 + 4 * size, 4)), bound=10 + 4 * size)


def called_functions(size):
    ids = range(10, 10 + 4 * size, 4)
    main = _function(5, *((Op.FunctionCall, 3, id + 3, id) for id in ids))
    return binary(*_TYPES, *_functions(ids), *main, bound=10 + 4 * size)


def chained_blocks(size):
    code = [
        each
        for id in range(10, 10 + 2 * size, 2)
        for each in ((Op.IAdd, 1, id, 2, 2), (Op.Branch, id + 1), (Op.Label, id + 1))
    ]
    return binary(*_TYPES, *_function(5, *code), bound=10 + 2 * size)


def twin_types(size):
    """Of every two structs, one has a second pointer to it, and nothing else tells them apart."""
    types = []
    for id in range(10, 10 + 5 * size, 5):
        types += [(Op.TypeStruct, id, 1), (Op.TypeStruct, id + 1, 1)]
        types += [(Op.TypePointer, id + at, 6, id + (at > 2)) for at in (2, 3, 4)]
    return binary(*_TYPES, *types, bound=10 + 5 * size)


def many_entry_points(size):
    """Every entry point calls one function, which writes to as many buffers."""
    numbers = range(size)
    text = "OpCapability Shader OpMemoryModel Logical GLSL450\n"
    text += "".join(f'OpEntryPoint GLCompute %e{n} "e{n}"\n' for n in numbers)
    text += "".join(f"OpExecutionMode %e{n} LocalSize 1 1 1\n" for n in numbers)
    text += "OpDecorate %block Block OpMemberDecorate %block 0 Offset 0\n"
    for n in numbers:
        text += f"OpDecorate %v{n} DescriptorSet 0 OpDecorate %v{n} Binding {n}\n"
    text += """%void = OpTypeVoid %fn = OpTypeFunction %void %uint = OpTypeInt 32 0
        %zero = OpConstant %uint 0 %block = OpTypeStruct %uint
        %whole = OpTypePointer StorageBuffer %block %part = OpTypePointer StorageBuffer %uint\n"""
    text += "".join(f"%v{n} = OpVariable %whole StorageBuffer\n" for n in numbers)
    text += "%work = OpFunction %void None %fn %start = OpLabel %sum = OpIAdd %uint %zero %zero\n"
    text += "".join(
        f"%p{n} = OpAccessChain %part %v{n} %zero OpStore %p{n} %sum\n" for n in numbers
    )
    for n in numbers:
        text += f"OpReturn OpFunctionEnd %e{n} = OpFunction %void None %fn %l{n} = OpLabel\n"
        text += f"%c{n} = OpFunctionCall %void %work\n"
    return assemble(text + "OpReturn OpFunctionEnd", target_env="spv1.3")


ALIKE = {
    each.__name__: each
    for each in (uncalled_functions, called_functions, chained_blocks, twin_types)
}
