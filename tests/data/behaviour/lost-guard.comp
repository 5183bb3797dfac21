#version 460
// expect: out-of-bounds
layout(local_size_x = 16) in;
layout(binding = 0) buffer Data { float v[]; };

void main() {
    uvec3 id = gl_GlobalInvocationID;
#ifndef NEW
    if (id.x < v.length()) v[id.x] *= 2;
#else
    if (id.x <= v.length()) v[id.x] *= 2;
#endif
}
