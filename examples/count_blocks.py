"""Count how often each block of a shader runs, in a new buffer at binding 0 of the next set."""

import sys

import spvtables as spv
from spvtables import MemorySemantics, Scope

_, shader, output = sys.argv
module = spv.load(shader)
blocks = [block for function in module.functions() for block in function.blocks]
free_set = 1 + max((each.set for each in spv.reflect(module).resources), default=-1)
b = spv.Builder(module, check=True)
u32 = b.OpTypeInt(32, 0)
counts = b.storage_buffer([b.array(u32, len(blocks))], set=free_set, binding=0, name="counts")
for number, block in enumerate(blocks):
    with b.before(block.terminator):
        counter = b.access(counts, 0, number)
        b.OpAtomicIAdd(u32, counter, Scope.Device, MemorySemantics.None_, b.constant(u32, 1))
spv.save(b.finish(declare=True), output)
