#version 460
// gives: scan. A single pass, in which a workgroup waits for the ones before it.
#extension GL_KHR_memory_scope_semantics : require
layout(local_size_x = 64) in;
#pragma use_vulkan_memory_model
layout(binding = 0) readonly buffer In { uint a[]; };
layout(binding = 1) buffer Out { uint r[]; };
layout(binding = 2) devicecoherent buffer State { uint ticket; uint flags[64]; uint values[]; };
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
shared uint part, before;
void publish(uint flag) {
#if FAULT != 1
    atomicStore(flags[part], flag, gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsRelease);
#else
    atomicStore(flags[part], flag, gl_ScopeDevice, 0, 0);
#endif
}
void main() {
    if (lane == 0) part = atomicAdd(ticket, 1);
    barrier();
    uint own = scanned(a[part * 64 + lane]);
    if (lane == 63) {
        values[2 * part] = own;
        publish(1);
        uint sum = 0;
        for (int at = int(part) - 1; at >= 0;) {
#if FAULT != 2
            uint flag = atomicLoad(flags[at], gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsAcquire);
#else
            uint flag = atomicLoad(flags[at], gl_ScopeDevice, 0, 0);
#endif
            if (flag == 0) continue;
            sum += values[2 * at + flag - 1];
            if (flag == 2) break;
            at--;
        }
        values[2 * part + 1] = sum + own;
        publish(2);
        before = sum;
    }
#if FAULT != 3
    barrier();
#endif
    r[part * 64 + lane] = before + own;
}
