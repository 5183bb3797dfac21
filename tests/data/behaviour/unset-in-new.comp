#version 460
// expect: and undefined in the new
layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer In { vec4 a[]; };
layout(binding = 1) buffer Out { float r[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
#ifndef NEW
    r[i] = 0.0;
#else
    float x; r[i] = x;
#endif
}
