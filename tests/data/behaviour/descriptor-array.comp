#version 460
// expect: many[2].r[0] is
layout(local_size_x = 16) in;
layout(binding = 0) buffer Many { int r[]; } many[3];

void main() {
    uint i = gl_GlobalInvocationID.x;
#ifndef NEW
    many[2].r[i] = 8;
#else
    many[2].r[i] = 9;
#endif
}
