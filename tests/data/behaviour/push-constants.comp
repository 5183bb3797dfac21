#version 460
// expect: count = 
layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer In { int a[]; };
layout(binding = 1) buffer Out { int r[]; };
layout(push_constant) uniform Push { uint count; };

void main() {
    uint i = gl_GlobalInvocationID.x;
#ifndef NEW
    if (i < count) r[i] = 9;
#else
    if (i <= count) r[i] = 9;
#endif
}
