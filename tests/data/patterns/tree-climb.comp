#version 460
// gives: total. As in refitting a hierarchy, the second to reach a node goes on.
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint a[]; };
layout(binding = 1) buffer Out { uint r[]; };
layout(binding = 2) coherent buffer State { uint ticket; uint flags[64]; uint values[]; };
uint lane = gl_LocalInvocationIndex, i = gl_GlobalInvocationID.x, group = gl_WorkGroupID.x;
void main() {
    uint count = gl_NumWorkGroups.x * 64, node = count + i;
    values[node] = a[i];
    while (node > 1) {
#if FAULT != 1
        memoryBarrierBuffer();
#endif
        node /= 2;
        if (atomicAdd(values[2 * count + node], 1) == 0) return;
#if FAULT != 2
        memoryBarrierBuffer();
#endif
        values[node] = values[2 * node] + values[2 * node + 1];
    }
    r[0] = values[1];
}
