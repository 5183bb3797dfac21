from typing import assert_type

import numpy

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


def build(size: numpy.int64) -> spv.Module:
    b = spv.Builder()
    data = b.storage_buffer(b.array(b.vec4, size), binding=numpy.int32(0))
    with b.function(b.f32, b.f32) as (twice, x):
        b.return_(assert_type(2 * x, spv.Value))
    with b.compute(size):
        total = b.carry(0.0)
        with b.for_range(size) as i, b.if_((i > size) & ~(i == b.global_id.x)):
            total += b.call(twice, data[0, size].x) * numpy.float32(2)
            data[i][0].xy = b.max(b.vec2(total, 1), (0, 0))
        assert_type(total, spv.Carried)
        last = assert_type(b.OpFNegate(b.f32, total), spv.Value)
        assert_type(b.subgroup_add(-last)[size].type, spv.TypeId)
        assert_type(last.id, spv.Id)
    edit.set_decoration(b.finish(), last, Decoration.RelaxedPrecision)
    b.finish().definition(last)
    return b.finish()
