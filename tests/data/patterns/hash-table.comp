#version 460
// gives: histogram. Slots are claimed by comparing and swapping.
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint a[]; };
layout(binding = 1) buffer Out { uint r[]; };
uint lane = gl_LocalInvocationIndex, i = gl_GlobalInvocationID.x, group = gl_WorkGroupID.x;
shared uint keys[16], counts[16];
void main() {
#if FAULT != 1
    if (lane < 16) { keys[lane] = ~0u; counts[lane] = 0; }
#else
    if (lane < 16) keys[lane] = ~0u;
#endif
    barrier();
    uint key = a[i] % 8, slot = key * 4 % 16;
    for (uint seen; (seen = atomicCompSwap(keys[slot], ~0u, key)) != ~0u && seen != key;) slot = (slot + 1) % 16;
    atomicAdd(counts[slot], 1);
#if FAULT != 2
    barrier();
#endif
    if (lane < 16 && keys[lane] != ~0u) atomicAdd(r[keys[lane]], counts[lane]);
}
