#version 460
// gives: total. One invocation signals for what its whole workgroup wrote.
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint a[]; };
layout(binding = 1) buffer Out { uint r[]; };
layout(binding = 2) coherent buffer State { uint ticket; uint flags[64]; uint values[]; };
uint lane = gl_LocalInvocationIndex, i = gl_GlobalInvocationID.x, group = gl_WorkGroupID.x;
shared uint tile[64];
uint scanned(uint x) {
    tile[lane] = x;
    for (uint step = 1; step < 64; step *= 2) {
        barrier();
        uint left = lane >= step ? tile[lane - step] : 0;
        barrier();
        tile[lane] += left;
    }
    barrier();
    return tile[lane];
}
shared bool is_last;
void main() {
    values[i] = a[i];
    memoryBarrierBuffer();
#if FAULT != 1
    barrier();
#endif
    if (lane == 0) is_last = atomicAdd(ticket, 1) == gl_NumWorkGroups.x - 1;
    memoryBarrierBuffer();
    barrier();
    if (!is_last) return;
    uint sum = 0;
    for (uint at = 0; at < gl_NumWorkGroups.x; at++) sum += values[at * 64 + 63 - lane];
    sum = scanned(sum);
    if (lane == 63) r[0] = sum;
}
