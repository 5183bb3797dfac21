#version 460
// expect: items[0].m[2][1] is
layout(local_size_x = 16) in;
struct Item { int n; mat3x2 m; };
layout(binding = 0, row_major) buffer Items { Item items[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
#ifndef NEW
    items[i].m[2][1] = 5.0;
#else
    items[i].m[2][1] = 6.0;
#endif
}
