#version 460
// gives: scan within a workgroup. Only some of its memory is ever set.
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint a[]; };
layout(binding = 1) buffer Out { uint r[]; };
uint lane = gl_LocalInvocationIndex, i = gl_GlobalInvocationID.x, group = gl_WorkGroupID.x;
shared uint totals[64];
void main() {
    uint own = subgroupInclusiveAdd(a[i]);
    if (lane == 63 || gl_SubgroupInvocationID == gl_SubgroupSize - 1) totals[gl_SubgroupID] = own;
    barrier();
    uint before = 0;
    for (uint at = 0; at < 64; at++) {
        uint total = totals[at];
#if FAULT != 1
        before += mix(0u, total, at < gl_SubgroupID);
#else
        before += mix(0u, total, at < gl_SubgroupID || at == 63);
#endif
    }
    r[i] = before + own;
}
