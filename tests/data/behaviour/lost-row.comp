#version 460
// expect: groups = (2, 3, 1)
layout(local_size_x = 16) in;
layout(binding = 0) buffer Data { float v[]; };

void main() {
    uvec3 id = gl_GlobalInvocationID;
#ifndef NEW
    v[id.y * gl_NumWorkGroups.x * 16 + id.x] *= 2;
#else
    v[id.x] *= 2;
#endif
}
