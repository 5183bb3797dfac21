#version 460
// expect: fast = True
layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer In { int a[]; };
layout(binding = 1) buffer Out { int r[]; };
layout(constant_id = 3) const bool fast = false;

void main() {
    uint i = gl_GlobalInvocationID.x;
#ifndef NEW
    r[i] = fast ? 8 : 9;
#else
    r[i] = fast ? 7 : 9;
#endif
}
