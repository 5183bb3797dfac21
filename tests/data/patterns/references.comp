#version 460
// gives: reversed. Buffers are reached only by their addresses.
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
layout(local_size_x = 64) in;
layout(buffer_reference, buffer_reference_align = 4) coherent buffer Word { uint value; };
layout(push_constant) uniform Push { Word a; uint64_t r; Word state; };
uint lane = gl_LocalInvocationIndex, i = gl_GlobalInvocationID.x, group = gl_WorkGroupID.x;
void main() {
    Word end = a + gl_NumWorkGroups.x * 64;
#if FAULT != 1
    state[i].value = (end - (gl_NumWorkGroups.x * 64 - i)).value;
#else
    state[i].value = (end - i).value;
#endif
    memoryBarrierBuffer();
#if FAULT != 2
    barrier();
#endif
    Word(r + 4 * i).value = state[i ^ 63].value;
}
