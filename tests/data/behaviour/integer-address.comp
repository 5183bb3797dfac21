#version 460
// expect: .r[0] is 8
#extension GL_EXT_buffer_reference : require
#extension GL_ARB_gpu_shader_int64 : require
layout(local_size_x = 16) in;
layout(buffer_reference) buffer Out { int r[]; };
layout(push_constant) uniform Push { uint64_t address; };

void main() {
    uint i = gl_GlobalInvocationID.x;
#ifndef NEW
    Out(address).r[i] = 8;
#else
    Out(address).r[i] = 9;
#endif
}
