"""Multiply square matrices in tiles of 8. Usage: tiled_matrix_product.py SIZE OUTPUT"""

import sys

import spvtables as spv

TILE, size = 8, int(sys.argv[1])  # The size is a multiple of the tile.
b = spv.Builder()
left, right, product = (b.storage_buffer(b.array(b.f32, size), binding=n) for n in range(3))
left_tile, right_tile = (b.workgroup_memory(b.f32, TILE, TILE) for _ in range(2))

with b.compute(TILE, TILE):
    column, row = b.global_id.xy
    x, y = b.local_id.xy
    total = b.carry(0.0)
    with b.for_range(0, size, TILE) as start:
        left_tile[y, x] = left[row, start + x]
        right_tile[y, x] = right[start + y, column]
        b.barrier()
        with b.for_range(TILE) as k:
            total += left_tile[y, k] * right_tile[k, x]
        b.barrier()
    product[row, column] = total

spv.save(b.finish(), sys.argv[2])
