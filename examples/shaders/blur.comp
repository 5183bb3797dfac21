#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Samples { float samples[]; };
shared float tile[64];

// Averages each sample with the next. It is wrong on purpose, unless FIXED is defined.
void main() {
    uint at = gl_GlobalInvocationID.x, lane = gl_LocalInvocationID.x;
    tile[lane] = samples[at];
#ifdef FIXED
    barrier();
#endif
    samples[at] = (tile[lane] + tile[(lane + 1) % 64]) / 2;
}
