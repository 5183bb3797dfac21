#version 460
// expect: No difference
layout(local_size_x = 16) in;
layout(binding = 0) buffer Data { float v[]; };

void main() {
    uvec3 id = gl_GlobalInvocationID;
#ifndef NEW
    v[id.x] = 1 / sqrt(v[id.x]);
#else
    v[id.x] = inversesqrt(v[id.x]);
#endif
}
