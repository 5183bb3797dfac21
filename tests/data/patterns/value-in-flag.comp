#version 460
// gives: scan. The flags are atomic loads and stores that carry the value itself.
#extension GL_KHR_memory_scope_semantics : require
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
shared uint before;
void main() {
    uint own = scanned(a[i]);
    if (lane == 63) {
        uint seen = 1;
#if FAULT != 1
        while (group > 0 && (seen = atomicLoad(values[group - 1], gl_ScopeDevice, 0, 0)) == 0) {}
#else
        while (group > 0 && (seen = atomicLoad(values[group - 1], gl_ScopeWorkgroup, 0, 0)) == 0) {}
#endif
        atomicStore(values[group], seen + own, gl_ScopeDevice, 0, 0);
        before = seen - 1;
    }
    barrier();
    r[i] = before + own;
}
