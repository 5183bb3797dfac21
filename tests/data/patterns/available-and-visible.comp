#version 460
// gives: reversed. Plain non-private accesses, which a barrier passes on.
#extension GL_KHR_memory_scope_semantics : require
layout(local_size_x = 64) in;
#pragma use_vulkan_memory_model
layout(binding = 0) readonly buffer In { uint a[]; };
layout(binding = 1) buffer Out { uint r[]; };
#if FAULT != 1
layout(binding = 2) nonprivate buffer State { uint ticket; uint flags[64]; uint values[]; };
#else
layout(binding = 2) buffer State { uint ticket; uint flags[64]; uint values[]; };
#endif
uint lane = gl_LocalInvocationIndex, i = gl_GlobalInvocationID.x, group = gl_WorkGroupID.x;
const int BOTH = gl_SemanticsMakeAvailable | gl_SemanticsMakeVisible;
void main() {
    values[i] = a[i];
#if FAULT != 2
    controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, gl_StorageSemanticsBuffer, gl_SemanticsAcquireRelease | BOTH);
#else
    controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, gl_StorageSemanticsBuffer, gl_SemanticsAcquireRelease);
#endif
    barrier();
    r[i] = values[i ^ 63];
}
