"""Softmax of each row, by one subgroup. Usage: softmax.py OUTPUT"""

import sys

import spvtables as spv

b = spv.Builder()
scores = b.storage_buffer(b.f32, binding=0, read_only=True)
result = b.storage_buffer(b.f32, binding=1)
shape = b.push_constants({"width": b.u32})

with b.compute(64), b.if_(b.subgroup_id == 0):
    start = b.workgroup_id.x * shape.width
    row = start + b.subgroup_index, start + shape.width, b.subgroup_size
    top = b.carry(scores[start])
    with b.for_range(*row) as i:
        top.value = b.max(top, scores[i])
    peak = b.subgroup_max(top)
    part = b.carry(0.0)
    with b.for_range(*row) as i:
        part += b.exp(scores[i] - peak)
    total = b.subgroup_add(part)
    with b.for_range(*row) as i:
        result[i] = b.exp(scores[i] - peak) / total

spv.save(b.finish(), sys.argv[1])
