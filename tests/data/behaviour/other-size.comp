#version 460
// expect: of made
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D given;
layout(binding = 1, rgba32f) uniform image2D made;

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
#ifndef NEW
    imageStore(made, at, vec4(imageSize(made), 0, 0));
#else
    imageStore(made, at, vec4(textureSize(given, 0), 0, 0));
#endif
}
