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
    # Integer textures are left alone, as are sparse samples, which give a struct.
    type = ops.view(module.definition(sample.result_type))
    if isinstance(type, ops.TypeVector):
        type = ops.view(module.definition(type.component_type))
    if isinstance(type, ops.TypeFloat):
        with b.after(sample.instruction):
            scaled = b.value(sample.result_id) * factor
        edit.replace_uses(module, sample.result_id, scaled, exclude=[scaled])

spv.save(b.finish(), sys.argv[3])
