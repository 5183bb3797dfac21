#version 460
// gives: scan. Flags and fences, as GLSL had them before Vulkan's memory model.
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
shared uint before, ready;
void main() {
    uint own = scanned(a[i]);
    do {
        barrier();
        if (lane == 0) ready = group == 0 ? 1 : atomicOr(flags[group - 1], 0);
        memoryBarrierBuffer();
        barrier();
    } while (ready == 0);
    uint sum = group == 0 ? 0 : values[group - 1];
    if (lane == 63) {
        values[group] = sum + own;
#if FAULT != 1
        memoryBarrierBuffer();
#endif
        atomicExchange(flags[group], 1);
    }
    r[i] = sum + own;
}
