#version 460
// gives: reversed. Neighbours write the bytes and the components of one item.
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint a[]; };
layout(binding = 1) buffer Out { uint r[]; };
uint lane = gl_LocalInvocationIndex, i = gl_GlobalInvocationID.x, group = gl_WorkGroupID.x;
shared u8vec4 low[16];
shared uint8_t high[64];
void main() {
    low[lane / 4][lane % 4] = uint8_t(a[i]);
    high[lane] = uint8_t(a[i] >> 8);
#if FAULT != 1
    barrier();
#endif
    uint other = 63 - lane;
    r[i] = uint(low[other / 4][other % 4]) | uint(high[other]) << 8;
}
