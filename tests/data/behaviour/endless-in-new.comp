#version 460
// expect: error[no-end]
layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer In { int a[]; };
layout(binding = 1) buffer Out { int r[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
#ifndef NEW
    for (int k = 0; k < 3; k++) r[i]++;
#else
    for (int k = 0; k < 3; k *= 1) r[i]++;
#endif
}
