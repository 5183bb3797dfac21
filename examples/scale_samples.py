"""Multiply the result of every texture sample by a constant.

Usage: scale_samples.py SHADER FACTOR OUTPUT
"""

import sys

import spvtables as spv
from spvtables import edit, grammar, ops

module = spv.load(sys.argv[1])
factor = float(sys.argv[2])
b = spv.Builder(module)

for sample in ops.find(module, grammar.group("samples")):
    # A depth comparison gives a float, any other sample a vector.
    match ops.view(module.definition(sample.result_type)):
        case ops.TypeVector(component_type=scalar):
            multiply = b.OpVectorTimesScalar
        case _:
            scalar, multiply = sample.result_type, b.OpFMul
    # Integer textures are left alone, as are sparse samples, which give a struct.
    if isinstance(ops.view(module.definition(scalar)), ops.TypeFloat):
        with b.after(sample.instruction):
            scaled = multiply(sample.result_type, sample.result_id, b.constant(scalar, factor))
        edit.replace_uses(module, sample.result_id, scaled, exclude=[scaled])

spv.save(b.finish(), sys.argv[3])
