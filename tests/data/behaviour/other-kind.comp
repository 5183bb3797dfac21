#version 460
// expect: at (0, 0) is a
layout(local_size_x = 16) in;
#ifndef NEW
layout(binding = 0) buffer Out { int r[]; };
#else
layout(binding = 0, r32i) uniform iimageBuffer r;
#endif

void main() {
    uint i = gl_GlobalInvocationID.x;
#ifndef NEW
    r[i] = 1;
#else
    imageStore(r, int(i), ivec4(1));
#endif
}
