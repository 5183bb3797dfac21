#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Numbers { uint numbers[]; };
layout(binding = 1) buffer Totals { uint largest; uint totals[]; };
shared uint tile[32];

uint read(uint at) { return at < numbers.length() ? numbers[at] : 0u; }

void main() {
    uint lane = gl_LocalInvocationID.x, at = gl_GlobalInvocationID.x;
    tile[lane] = read(at);
    barrier();
    for (uint step = 1u; step < 32u; step *= 2u) {
        uint before = lane >= step ? tile[lane - step] : 0u;
        barrier();
        tile[lane] += before;
        barrier();
    }
    if (at < numbers.length()) numbers[at] = tile[lane];
    if (lane == 31u) {
        totals[gl_WorkGroupID.x] = tile[lane];
        atomicMax(largest, tile[lane]);
    }
}
