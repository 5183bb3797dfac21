#version 450
// Softmax of each row, by one subgroup. The same as ../softmax.py.
#extension GL_KHR_shader_subgroup_arithmetic : require

layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Scores { float scores[]; };
layout(binding = 1) buffer Result { float result[]; };
layout(push_constant) uniform Shape { uint width; } shape;

void main() {
    if (gl_SubgroupID != 0) return;
    uint start = gl_WorkGroupID.x * shape.width;
    uint first = start + gl_SubgroupInvocationID, end = start + shape.width;
    float top = scores[start];
    for (uint i = first; i < end; i += gl_SubgroupSize)
        top = max(top, scores[i]);
    float peak = subgroupMax(top);
    float part = 0;
    for (uint i = first; i < end; i += gl_SubgroupSize)
        part += exp(scores[i] - peak);
    float total = subgroupAdd(part);
    for (uint i = first; i < end; i += gl_SubgroupSize)
        result[i] = exp(scores[i] - peak) / total;
}
