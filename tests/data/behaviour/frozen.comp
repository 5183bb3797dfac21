#version 460
// expect: No difference
layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer In { int a[]; };
layout(binding = 1) buffer Out { int r[]; };
#ifndef NEW
layout(constant_id = 3) const int n = 5;
#else
const int n = 5;
#endif

void main() {
    uint i = gl_GlobalInvocationID.x;
#ifndef NEW
    r[i] = n;
#else
    r[i] = n;
#endif
}
