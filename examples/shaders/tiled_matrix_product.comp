#version 450
// Multiply square matrices in tiles of 8. The same as ../tiled_matrix_product.py.

const uint TILE = 8, size = 24;  // The size is a multiple of the tile.
layout(local_size_x = TILE, local_size_y = TILE) in;
layout(binding = 0) buffer Left { float left[][size]; };
layout(binding = 1) buffer Right { float right[][size]; };
layout(binding = 2) buffer Product { float product[][size]; };
shared float left_tile[TILE][TILE], right_tile[TILE][TILE];

void main() {
    uint column = gl_GlobalInvocationID.x, row = gl_GlobalInvocationID.y;
    uint x = gl_LocalInvocationID.x, y = gl_LocalInvocationID.y;
    float total = 0;
    for (uint start = 0; start < size; start += TILE) {
        left_tile[y][x] = left[row][start + x];
        right_tile[y][x] = right[start + y][column];
        barrier();
        for (uint k = 0; k < TILE; k++)
            total += left_tile[y][k] * right_tile[k][x];
        barrier();
    }
    product[row][column] = total;
}
