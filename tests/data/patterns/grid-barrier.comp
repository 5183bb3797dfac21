#version 460
// gives: total. All workgroups wait for each other, so all must be resident.
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint a[]; };
layout(binding = 1) buffer Out { uint r[]; };
layout(binding = 2) coherent buffer State { uint ticket; uint flags[64]; uint values[]; };
uint lane = gl_LocalInvocationIndex, i = gl_GlobalInvocationID.x, group = gl_WorkGroupID.x;
void main() {
    values[i] = a[i];
    memoryBarrierBuffer();
    barrier();
    if (lane == 0) {
        atomicAdd(ticket, 1);
#if FAULT != 1
        while (atomicAdd(ticket, 0) < gl_NumWorkGroups.x) {}
#endif
    }
    memoryBarrierBuffer();
    barrier();
    atomicAdd(r[0], values[gl_NumWorkGroups.x * 64 - 1 - i]);
}
