#version 460
// gives: total. Shuffles read past the subgroup, but only where nobody looks.
#extension GL_KHR_shader_subgroup_shuffle_relative : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint a[]; };
layout(binding = 1) buffer Out { uint r[]; };
uint lane = gl_LocalInvocationIndex, i = gl_GlobalInvocationID.x, group = gl_WorkGroupID.x;
void main() {
    uint sum = a[i];
    for (uint step = min(gl_SubgroupSize, 64) / 2; step > 0; step /= 2) sum += subgroupShuffleDown(sum, step);
#if FAULT != 1
    if (gl_SubgroupInvocationID == 0) atomicAdd(r[0], sum);
#else
    if (gl_SubgroupInvocationID == 1) atomicAdd(r[0], sum);
#endif
}
