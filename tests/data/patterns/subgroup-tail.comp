#version 460
// gives: total. A reduction inside each subgroup goes through workgroup memory.
#extension GL_KHR_shader_subgroup_basic : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint a[]; };
layout(binding = 1) buffer Out { uint r[]; };
uint lane = gl_LocalInvocationIndex, i = gl_GlobalInvocationID.x, group = gl_WorkGroupID.x;
shared uint tile[64];
void main() {
    tile[lane] = a[i];
    for (uint step = min(gl_SubgroupSize, 64) / 2; step > 0; step /= 2) {
#if FAULT != 1
        subgroupBarrier();
#endif
        if (gl_SubgroupInvocationID < step) tile[lane] += tile[lane + step];
    }
    if (subgroupElect()) atomicAdd(r[0], tile[lane]);
}
