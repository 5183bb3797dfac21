#version 460
// expect: Nothing to compare
layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer In { vec4 a[]; };
layout(binding = 1) buffer Out { float r[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
#ifndef NEW
    float x; r[i] = x;
#else
    r[i] = 7.0;
#endif
}
