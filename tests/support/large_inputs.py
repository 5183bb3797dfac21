"""Inputs that punish recursion, quadratic time, or trust in a number. Each takes a size."""

import spvtables as spv
from spvtables import Decoration, Op, StorageClass
from tests.support import binary

_INT = [(Op.TypeInt, 1, 32, 0), (Op.Constant, 1, 2, 2)]
_FUNCTION = [(Op.TypeVoid, 3), (Op.TypeFunction, 4, 3), (Op.Function, 3, 5, 0, 4)]
_NAME = 0x61


def _module(*instructions, bound):
    return binary((Op.Capability, spv.Capability.Shader), *instructions, bound=bound)


def _buffer(type_id):
    pointer, variable = type_id + 1, type_id + 2
    return [
        (Op.TypePointer, pointer, StorageClass.StorageBuffer, type_id),
        (Op.Variable, pointer, variable, StorageClass.StorageBuffer),
    ]


def _bound_buffer(annotations, types, last):
    binding = (Op.Decorate, last + 2, Decoration.Binding, 0)
    return _module(binding, *annotations, *_INT, *types, *_buffer(last), bound=last + 3)


def nested_types(size):
    arrays = [(Op.TypeArray, id, id - 1 if id > 10 else 1, 2) for id in range(10, 10 + size)]
    return _bound_buffer([], arrays, 9 + size)


def doubling_structs(size):
    ids = range(10, 10 + size)
    offsets = [(Op.MemberDecorate, id, n, Decoration.Offset, 4 * n) for id in ids for n in (0, 1)]
    structs = [(Op.TypeStruct, id, *[id - 1 if id > 10 else 1] * 2) for id in ids]
    return _bound_buffer(offsets, structs, 9 + size)


def cycle_of_types(size):
    kinds = (Op.TypeStruct, Op.TypeRuntimeArray)
    ring = [(kinds[n % 2], 10 + n, 10 + (n - 1) % size) for n in range(size)]
    return _bound_buffer([], ring, 9 + size)


def nested_blocks(size):
    code = []
    for label in range(10, 10 + size):
        merge = (Op.SelectionMerge, label + size + 1, 0)
        code += [(Op.Label, label), merge, (Op.BranchConditional, 2, label + 1, label + size + 1)]
    code += [(Op.Label, 10 + size), (Op.Return,)]
    for label in range(10 + 2 * size, 10 + size, -1):
        code += [(Op.Label, label), (Op.Return,)]
    return _module(*_INT, *_FUNCTION, *code, (Op.FunctionEnd,), bound=11 + 2 * size)


def equal_names(size):
    ids = range(10, 10 + size)
    names = [(Op.Name, id, _NAME) for id in ids]
    return _module(*names, *_INT, *((Op.Undef, 1, id) for id in ids), bound=10 + size)


def many_switches(size):
    code = []
    for label in range(10, 10 + 2 * size, 2):
        code += [
            (Op.Label, label),
            (Op.Undef, 1, label + 1),
            (Op.Switch, label + 1, label + 2, 7, label + 2),
        ]
    end = [(Op.Label, 10 + 2 * size), (Op.Return,), (Op.FunctionEnd,)]
    return _module(*_INT, *_FUNCTION, *code, *end, bound=11 + 2 * size)


def many_decorations(size):
    decorations = [(Op.Decorate, 12, Decoration.Binding, 0)] * size
    return _bound_buffer(decorations, [(Op.TypeStruct, 10, 1)], 10)


def variables_sharing_a_struct(size):
    ids = range(20, 20 + size)
    bindings = [(Op.Decorate, id, Decoration.Binding, id) for id in ids]
    offsets = [(Op.MemberDecorate, 10, n, Decoration.Offset, 4 * n) for n in range(size)]
    types = [(Op.TypeStruct, 10, *[1] * size), (Op.TypePointer, 11, StorageClass.Uniform, 10)]
    variables = [(Op.Variable, 11, id, StorageClass.Uniform) for id in ids]
    return _module(*bindings, *offsets, *_INT, *types, *variables, bound=20 + size)


def entry_points_over_a_chain(size):
    entries, code = [], []
    for id in range(20, 20 + 3 * size, 3):
        entries.append((Op.EntryPoint, spv.ExecutionModel.MissKHR, id, _NAME))
        last = id == 17 + 3 * size
        deed = (Op.Load, 10, id + 2, 12) if last else (Op.FunctionCall, 3, id + 2, id + 3)
        code += [
            (Op.Function, 3, id, 0, 4),
            (Op.Label, id + 1),
            deed,
            (Op.Return,),
            (Op.FunctionEnd,),
        ]
    binding = (Op.Decorate, 12, Decoration.Binding, 0)
    types = [*_INT, *_FUNCTION[:2], (Op.TypeStruct, 10, 1), *_buffer(10)]
    return _module(*entries, binding, *types, *code, bound=20 + 3 * size)


def huge_numbers(size):
    top = 0xFFFFFFFF
    return _module(
        (Op.TypeInt, top, top, 0), (Op.Name, top - 1, _NAME), *[(Op.Nop,)] * size, bound=top
    )


def _constant(declaration, literal):
    return f"%1 = {declaration}\n%2 = OpConstant %1 {literal}\n"


# name -> (maker, the size that the manual's figures are for)
BINARIES = {
    each.__name__: (each, size)
    for each, size in (
        (nested_types, 10_000),
        (doubling_structs, 10_000),
        (cycle_of_types, 10_000),
        (nested_blocks, 10_000),
        (equal_names, 100_000),
        (many_switches, 100_000),
        (many_decorations, 100_000),
        (variables_sharing_a_struct, 10_000),
        (entry_points_over_a_chain, 10_000),
        (huge_numbers, 100_000),
    )
}
TEXTS = {
    "long_line": (lambda size: "OpNop " * (size // 6), 10_000_000),
    "long_token": (lambda size: "Op" + "A" * size, 10_000_000),
    "long_comment": (lambda size: f";{'x' * size}\nOpNop", 10_000_000),
    "long_operand_list": (lambda size: "%1 = OpTypeStruct" + " %2" * (size // 3), 10_000_000),
    "long_mask": (lambda size: "OpStore %1 %2 " + "None|" * (size // 5) + "None", 10_000_000),
    "unclosed_string": (lambda size: 'OpSourceExtension "' + "a\n" * (size // 2), 10_000_000),
    "many_escapes": (lambda size: 'OpSourceExtension "' + '\\"' * (size // 2), 10_000_000),
    "long_integer": (lambda size: _constant("OpTypeInt 64 0", "9" * size), 1_000_000),
    "long_hex_integer": (lambda size: _constant("OpTypeInt 64 0", "0x" + "f" * size), 1_000_000),
    "long_float": (lambda size: _constant("OpTypeFloat 32", f"16777217.{'0' * size}1"), 1_000_000),
    "long_hex_float": (
        lambda size: _constant("OpTypeFloat 16", f"0x1.{'f' * size}p{'1' * size}"),
        1_000_000,
    ),
    "long_id": (lambda size: f"%{'1' * size} = OpLabel", 1_000_000),
}
