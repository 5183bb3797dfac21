#version 450
// Running sums of each 256 numbers. The same as ../prefix_sum.py.

layout(local_size_x = 256) in;
layout(binding = 0) buffer Numbers { uint numbers[]; };
shared uint sums[256];

void main() {
    uint i = gl_LocalInvocationIndex, at = gl_GlobalInvocationID.x;
    uint total = numbers[at];
    for (uint level = 0; level < 8; level++) {
        sums[i] = total;
        barrier();
        if (i >= 1 << level)
            total += sums[i - (1 << level)];
        barrier();
    }
    numbers[at] = total;
}
