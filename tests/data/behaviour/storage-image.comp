#version 460
// expect: channel 2 of picture at (0, 0)
layout(local_size_x = 16) in;
layout(binding = 0, rgba8) uniform image2D picture;

void main() {
    uint i = gl_GlobalInvocationID.x;
#ifndef NEW
    imageStore(picture, ivec2(i, 0), vec4(0, 0, 1, 1));
#else
    imageStore(picture, ivec2(i, 0), vec4(0, 0, 0, 1));
#endif
}
