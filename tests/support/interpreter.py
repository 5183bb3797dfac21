"""Runs a function of 32-bit integers, to show that built control flow does what it says."""

import operator

from spvtables import Op

MOST_STEPS = 20_000


def signed(value):
    return value - (value >> 31 << 32)


OPERATIONS = {
    Op.IAdd: operator.add,
    Op.IMul: operator.mul,
    Op.UMod: operator.mod,
    Op.Bitcast: int,
    Op.CopyObject: int,
    Op.IEqual: operator.eq,
    Op.ULessThan: operator.lt,
    Op.SLessThan: lambda left, right: signed(left) < signed(right),
    Op.SGreaterThan: lambda left, right: signed(left) > signed(right),
}


def run(module, function_id, *arguments):
    """What it returns. A value that is used before it is computed raises KeyError."""
    (function,) = [each for each in module.functions() if each.id == function_id]
    values = {each.result: each.operands[0] % 2**32 for each in module.find(Op.Constant)}
    values |= {each.result: True for each in module.find(Op.ConstantTrue)}
    values |= {each.result: False for each in module.find(Op.ConstantFalse)}
    values |= zip((each.result for each in function.parameters), arguments, strict=True)
    blocks = {block.id: block.instructions for block in function.blocks}
    memory, came_from, label = {}, None, function.blocks[0].id
    for _ in range(MOST_STEPS):
        # The phis of a block all read their values at once.
        values |= {
            phi.result: values[
                dict(zip(phi.operands[1::2], phi.operands[::2], strict=True))[came_from]
            ]
            for phi in blocks[label]
            if phi.opcode == Op.Phi
        }
        came_from = label
        for each in blocks[came_from]:
            match each.opcode, each.operands:
                case Op.Return, _:
                    return None
                case Op.ReturnValue, (value,):
                    return values[value]
                case Op.Unreachable, _:
                    raise AssertionError("reached OpUnreachable")
                case Op.Branch, (target,):
                    label = target
                case Op.BranchConditional, (condition, yes, no):
                    label = yes if values[condition] else no
                case Op.Switch, (selector, default, *cases):
                    targets = dict(zip(cases[::2], cases[1::2], strict=True))
                    label = targets.get(values[selector], default)
                case Op.Store, (pointer, value):
                    memory[pointer] = values[value]
                case Op.Load, (pointer,):
                    values[each.result] = memory[pointer]
                case Op.FunctionCall, (callee, *ids):
                    values[each.result] = run(module, callee, *map(values.get, ids))
                case opcode, ids if opcode in OPERATIONS:
                    values[each.result] = OPERATIONS[opcode](*(values[id] for id in ids)) % 2**32
    raise AssertionError("the function does not end")
