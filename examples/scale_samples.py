"""Multiply the result of every texture sample by a constant.

Usage: scale_samples.py SHADER FACTOR OUTPUT
"""

import sys

import spvtables as spv
from spvtables import Op, edit

module = spv.load(sys.argv[1])
factor = float(sys.argv[2])
b = spv.Builder(module)

for sample in module.find(*(op for op in Op if op.name.startswith("ImageSample"))):
    # A depth comparison gives a float, any other sample a vector; integer textures are left alone.
    match module.definition(sample.type):
        case spv.Instruction(Op.TypeVector, (scalar, _)):
            multiply = b.OpVectorTimesScalar
        case _:
            scalar, multiply = sample.type, b.OpFMul
    match module.definition(scalar):
        case spv.Instruction(Op.TypeFloat):
            with b.after(sample):
                scaled = multiply(sample.type, sample.result, b.constant(scalar, factor))
            edit.replace_uses(module, sample.result, scaled, exclude=[scaled])

spv.save(b.finish(), sys.argv[3])
