#version 450
layout(binding = 0) uniform Camera { mat4 view; mat4 projection; } camera;
layout(binding = 1) uniform Pose { mat4 bones[32]; } pose;
layout(push_constant) uniform Model { mat4 place; vec4 scroll; } model;
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in uvec4 joints;
layout(location = 4) in vec4 weights;
layout(location = 0) out vec3 world;
layout(location = 1) out vec3 world_normal;
layout(location = 2) out vec2 moved_uv;

void add_bone(inout mat4 sum, mat4 bones[32], uint joint, float weight) {
    sum += bones[joint & 31u] * weight;
}

void main() {
    mat4 skin = mat4(0.0);
    for (int i = 0; i < 4; i++) add_bone(skin, pose.bones, joints[i], weights[i]);
    mat4 whole = model.place * skin;
    vec4 placed = whole * vec4(position, 1.0);
    world = placed.xyz / placed.w;
    world_normal = normalize(mat3(whole) * normal);
    moved_uv = uv * model.scroll.xy + model.scroll.zw;
    gl_Position = camera.projection * camera.view * placed;
    gl_Position.y = -gl_Position.y;
}
