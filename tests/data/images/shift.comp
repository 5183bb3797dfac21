#version 450
// Each invocation fills its own texel, and then copies its neighbour's into the next row.
layout(local_size_x = 4) in;
layout(constant_id = 0) const bool WAITS = true;
layout(constant_id = 1) const int STEP = 1;
layout(binding = 0, r32f) coherent uniform image2D rows;

void main() {
    int x = int(gl_LocalInvocationID.x);
    imageStore(rows, ivec2(x, 0), vec4(10 * x));
    if (WAITS) {
        memoryBarrierImage();
        barrier();
    }
    vec4 next = imageLoad(rows, ivec2((x + 1) % 4, 0));
    imageStore(rows, ivec2(x * STEP, 1), next);
}
