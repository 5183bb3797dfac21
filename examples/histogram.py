"""Count numbers from 0 to 1 in 64 bins. Usage: histogram.py OUTPUT"""

import sys

import spvtables as spv

b = spv.Builder()
samples = b.storage_buffer(b.f32, binding=0, read_only=True)
counts = b.storage_buffer(b.u32, binding=1)
bins = b.workgroup_memory(b.u32, 64)

with b.compute(64):
    own = b.local_index
    bins[own] = 0
    b.barrier()
    with b.for_range(b.global_id.x, b.array_length(samples), b.num_workgroups.x * 64) as i:
        b.atomic_add(bins[b.u32(b.clamp(samples[i] * 64, 0, 63))], 1)
    b.barrier()
    b.atomic_add(counts[own], bins[own])

spv.save(b.finish(), sys.argv[1])
