"""Build a compute shader that multiplies two square matrices, a tile of 8 by 8 at a time.

Usage: tiled_matrix_product.py SIZE OUTPUT, where SIZE is a multiple of 8
"""

import sys

import spvtables as spv

TILE, size = 8, int(sys.argv[1])
b = spv.Builder(version=(1, 3), check=True)
f32, u32 = b.OpTypeFloat(32), b.OpTypeInt(32, 0)
# Each buffer is an array of rows.
left, right, product = (b.storage_buffer(b.array(f32, size), binding=n) for n in range(3))
left_tile, right_tile = (b.workgroup_memory(f32, TILE, TILE) for _ in range(2))

with b.entry_point(spv.ExecutionModel.GLCompute, local_size=(TILE, TILE)):
    column, row = (b.load(b.built_in(spv.BuiltIn.GlobalInvocationId), axis) for axis in "xy")
    x, y = (b.load(b.built_in(spv.BuiltIn.LocalInvocationId), axis) for axis in "xy")
    total = b.carry(0.0, type=f32)
    with b.for_range(0, size, TILE) as start:
        b.store(b.access(left_tile, y, x), b.load(left, 0, row, b.OpIAdd(u32, start, x)))
        b.store(b.access(right_tile, y, x), b.load(right, 0, b.OpIAdd(u32, start, y), column))
        b.barrier()
        with b.for_range(TILE) as k:
            term = b.OpFMul(f32, b.load(left_tile, y, k), b.load(right_tile, k, x))
            total.value = b.OpFAdd(f32, total.value, term)
        b.barrier()
    b.store(b.access(product, 0, row, column), total.value)

spv.save(b.finish(validate=True, target_env="vulkan1.1"), sys.argv[2])
