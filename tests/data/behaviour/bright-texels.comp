#version 460
// expect: of made
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D given;
layout(binding = 1, rgba32f) uniform image2D made;

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
#ifndef NEW
    imageStore(made, at, min(texelFetch(given, at, 0), 1));
#else
    imageStore(made, at, texelFetch(given, at, 0));
#endif
}
