#version 460
// gives: total. One invocation of each subgroup waits for its turn.
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint a[]; };
layout(binding = 1) buffer Out { uint r[]; };
uint lane = gl_LocalInvocationIndex, i = gl_GlobalInvocationID.x, group = gl_WorkGroupID.x;
shared uint next, serving, sum;
void main() {
    if (lane == 0) next = serving = sum = 0;
    barrier();
    uint own = subgroupAdd(a[i]);
    if (subgroupElect()) {
        uint turn = atomicAdd(next, 1);
        while (atomicLoad(serving, gl_ScopeWorkgroup, gl_StorageSemanticsShared, gl_SemanticsAcquire) != turn) {}
        sum += own;
#if FAULT != 1
        atomicAdd(serving, 1, gl_ScopeWorkgroup, gl_StorageSemanticsShared, gl_SemanticsRelease);
#else
        atomicAdd(serving, 1, gl_ScopeWorkgroup, gl_StorageSemanticsBuffer, gl_SemanticsRelease);
#endif
    }
    barrier();
    if (lane == 0) atomicAdd(r[0], sum);
}
