#version 460
// gives: reversed. Workgroups take tiles from a queue until it is empty.
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint a[]; };
layout(binding = 1) buffer Out { uint r[]; };
layout(binding = 2) coherent buffer State { uint ticket; uint flags[64]; uint values[]; };
uint lane = gl_LocalInvocationIndex, i = gl_GlobalInvocationID.x, group = gl_WorkGroupID.x;
shared uint job, tile[64];
void main() {
    for (;;) {
        if (lane == 0) job = atomicAdd(ticket, 1);
        barrier();
        uint own = job;
        if (own >= gl_NumWorkGroups.x) break;
        tile[lane] = a[own * 64 + lane];
        barrier();
#if FAULT != 1
        r[own * 64 + lane] = tile[63 - lane];
#else
        r[job * 64 + lane] = tile[63 - lane];
#endif
    }
}
