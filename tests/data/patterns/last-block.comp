#version 460
// gives: total. The workgroup that finishes last adds up what all have left.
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
    uint own = scanned(a[i]);
    if (lane == 63) {
        values[group] = own;
#if FAULT != 1
        memoryBarrierBuffer();
#endif
        is_last = atomicAdd(ticket, 1) == gl_NumWorkGroups.x - 1;
    }
    memoryBarrierBuffer();
    barrier();
    if (is_last) {
        own = scanned(lane < gl_NumWorkGroups.x ? values[lane] : 0);
        if (lane == 63) r[0] = own;
    }
}
