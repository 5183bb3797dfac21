#version 460
// gives: sorted. A workgroup works in a buffer, where barrier() alone orders nothing.
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint a[]; };
layout(binding = 1) coherent buffer Out { uint r[]; };
uint lane = gl_LocalInvocationIndex, i = gl_GlobalInvocationID.x, group = gl_WorkGroupID.x;
void main() {
    r[i] = a[i];
    for (uint k = 2; k <= 64; k *= 2)
        for (uint j = k / 2; j > 0; j /= 2) {
#if FAULT != 1
            groupMemoryBarrier();
#endif
#if FAULT != 2
            barrier();
#endif
            if ((i ^ j) > i && (r[i] > r[i ^ j]) == ((lane & k) == 0)) {
                uint kept = r[i];
                r[i] = r[i ^ j];
                r[i ^ j] = kept;
            }
        }
}
