#version 460
// expect: r[0] is
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require
layout(local_size_x = 16) in;
layout(buffer_reference) buffer Node;
layout(buffer_reference) buffer Node { Node next; float value; };
layout(binding = 0) buffer Out { Node first; float r[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    float sum = 0;
#ifndef NEW
    for (Node n = first; uvec2(n) != uvec2(0); n = n.next) sum += n.value;
#else
    sum = first.value + first.next.value;
#endif
    r[i] = sum;
}
