#version 460
// expect: out-of-bounds
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D given;
layout(binding = 1, rgba32f) uniform image2D made;

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
#ifndef NEW
    if (at.x < imageSize(made).x && at.y < imageSize(made).y) imageStore(made, at, vec4(1));
#else
    if (at.x <= imageSize(made).x && at.y < imageSize(made).y) imageStore(made, at, vec4(1));
#endif
}
