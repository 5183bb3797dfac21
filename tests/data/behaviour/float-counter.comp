#version 460
// expect: r[0] is
layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer In { vec4 a[]; };
layout(binding = 1) buffer Out { float r[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    float sum = 0;
#ifndef NEW
    for (float f = 0; f < 4; f++) sum += a[i].x;
#else
    for (float f = 0; f <= 4; f++) sum += a[i].x;
#endif
    r[i] = sum;
}
