#version 460
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_debug_printf : require
#extension GL_EXT_ray_query : require
layout(constant_id = 7) const int lamps = 4;
layout(constant_id = 8) const float gain = 1.5;
layout(buffer_reference) buffer Node;
layout(buffer_reference, std430) buffer Node { Node next; float weight; };

layout(set = 0, binding = 0) uniform Camera { mat4 view; layout(row_major) mat2x3 warp; vec3 eyes[2]; };
layout(set = 0, binding = 1) readonly buffer Weights { uint count; float items[]; } weights;
layout(set = 0, binding = 1) buffer Bytes { uint items[]; } bytes;
layout(set = 1, binding = 0) uniform sampler2D textures[];
layout(set = 2, binding = 0) uniform texture2D shadows[lamps];
layout(set = 2, binding = 1) uniform sampler nearest[2][3];
layout(set = 2, binding = 2, rgba8) uniform readonly image2D mask;
layout(set = 2, binding = 3) uniform samplerBuffer table;
layout(set = 2, binding = 4, r32f) uniform imageBuffer scratch;
layout(set = 2, binding = 5, input_attachment_index = 0) uniform subpassInput below;
layout(set = 2, binding = 6) uniform accelerationStructureEXT scene;
layout(push_constant) uniform Push { layout(offset = 16) Node first; uint pick; } push;

layout(location = 1, component = 2) in vec2 uv;
layout(location = 0) out vec4 color;

vec4 shade() {
    return textureLodOffset(sampler2D(shadows[1], nearest[1][2]), uv, 0.0, ivec2(1, -1));
}

void main() {
    debugPrintfEXT("pick %u at \"%f\"", push.pick, gl_FragCoord.x);
    color = view * texture(textures[nonuniformEXT(push.pick)], uv) * shade() * gain;
    color += imageLoad(mask, ivec2(0)) + texelFetch(table, 0) + subpassLoad(below);
    color.x += weights.items[0] + push.first.next.weight + warp[1].z + eyes[1].y;
    imageStore(scratch, 0, color);
}
