#version 450
// Count numbers from 0 to 1 in 64 bins. The same as ../histogram.py.

layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Samples { float samples[]; };
layout(binding = 1) buffer Counts { uint counts[]; };
shared uint bins[64];

void main() {
    uint own = gl_LocalInvocationIndex;
    bins[own] = 0;
    barrier();
    for (uint i = gl_GlobalInvocationID.x; i < samples.length(); i += gl_NumWorkGroups.x * 64)
        atomicAdd(bins[uint(clamp(samples[i] * 64, 0, 63))], 1);
    barrier();
    atomicAdd(counts[own], bins[own]);
}
