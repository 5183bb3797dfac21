"""Count how often each block of a shader runs, in a new buffer at binding 0 of the next set."""

import sys

import spvtables as spv

_, shader, output = sys.argv
module = spv.load(shader)
blocks = [block for function in module.functions() for block in function.blocks]
free_set = 1 + max((each.set for each in spv.reflect(module).resources), default=-1)
b = spv.Builder(module)
counts = b.storage_buffer([b.array(b.u32, len(blocks))], set=free_set, binding=0, name="counts")
for number, block in enumerate(blocks):
    with b.before(block.terminator):
        b.atomic_add(counts[number], 1)
spv.save(b.finish(), output)
