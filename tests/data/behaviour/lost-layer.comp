#version 460
// expect: groups = (2, 3, 2)
layout(local_size_x = 16) in;
layout(binding = 0) buffer Data { float v[]; };

void main() {
    uvec3 id = gl_GlobalInvocationID;
    uvec3 size = gl_NumWorkGroups * gl_WorkGroupSize;
#ifndef NEW
    v[(id.z * size.y + id.y) * size.x + id.x] *= 2;
#else
    v[id.y * size.x + id.x] *= 2;
#endif
}
