#version 460
// gives: histogram. Invocations with equal keys meet, and one of them adds for all.
#extension GL_KHR_shader_subgroup_ballot : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint a[]; };
layout(binding = 1) buffer Out { uint r[]; };
uint lane = gl_LocalInvocationIndex, i = gl_GlobalInvocationID.x, group = gl_WorkGroupID.x;
void main() {
    uint key = a[i] % 8;
    for (;;) {
        if (key == subgroupBroadcastFirst(key)) {
            uint count = subgroupBallotBitCount(subgroupBallot(true));
#if FAULT != 1
            if (subgroupElect()) atomicAdd(r[key], count);
#else
            if (subgroupElect()) r[key] += count;
#endif
            break;
        }
    }
}
