import spvtables as spv
from spvtables import Decoration, Op, edit, grammar
from spvtables.ext import glsl_std_450


def shift_bindings(path: str) -> dict[int, int]:
    module = spv.load(path)
    slots: dict[int, int] = {}
    for inst in module:
        match inst:
            case spv.Instruction(Op.Decorate, (target, Decoration.Binding, slot)):
                slots[target] = slot + 1
                module.replace(inst, inst.replace(operands=(target, Decoration.Binding, slot + 1)))
    b = spv.Builder(module)
    for load in module.find(Op.Load):
        with b.after(load):
            root: spv.Value = b.ext(glsl_std_450.Op.Sqrt, load.type, load.result)
        edit.replace_uses(module, load.result, root, exclude=[root])
    print(grammar.instruction(module[0].opcode).name.upper(), spv.reflect(module).resources[0].set)
    spv.save(b.finish(), path)
    return slots
