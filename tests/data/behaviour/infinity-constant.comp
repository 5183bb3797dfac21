#version 460
// expect: is inf in the old module
layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer In { vec4 a[]; };
layout(binding = 1) buffer Out { float r[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
#ifndef NEW
    r[i] = uintBitsToFloat(0x7f800000u);
#else
    r[i] = 0.0;
#endif
}
