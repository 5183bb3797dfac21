#version 460
// gives: total. Several invocations of a subgroup take a lock in a buffer.
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint a[]; };
layout(binding = 1) coherent buffer Out { uint r[]; };
layout(binding = 2) coherent buffer State { uint ticket; uint flags[64]; uint values[]; };
uint lane = gl_LocalInvocationIndex, i = gl_GlobalInvocationID.x, group = gl_WorkGroupID.x;
void main() {
    uint sum = 0;
    for (uint at = lane; at < 64; at += 4) sum += a[group * 64 + at];
    for (bool is_done = lane >= 4; !is_done;) {
        if (atomicCompSwap(ticket, 0, 1) == 0) {
#if FAULT != 1
            memoryBarrierBuffer();
#endif
            r[0] += sum;
#if FAULT != 2
            memoryBarrierBuffer();
#endif
            atomicExchange(ticket, 0);
            is_done = true;
        }
    }
}
