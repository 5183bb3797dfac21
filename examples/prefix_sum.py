"""Running sums of each 256 numbers. Usage: prefix_sum.py OUTPUT"""

import sys

import spvtables as spv

b = spv.Builder()
numbers = b.storage_buffer(b.u32, binding=0)
sums = b.workgroup_memory(b.u32, 256)

with b.compute(256):
    i, at = b.local_index, b.global_id.x
    total = b.carry(numbers[at])
    with b.for_range(8) as level:
        sums[i] = total
        b.barrier()
        with b.if_(i >= 1 << level):
            total += sums[i - (1 << level)]
        b.barrier()
    numbers[at] = total

spv.save(b.finish(), sys.argv[1])
