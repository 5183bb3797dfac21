#version 450

struct Light {
    vec3 position;
    vec3 color;
    float radius;
};

layout(set = 0, binding = 0) uniform Scene {
    vec3 eye;
    float exposure;
    int count;
    int mode;
    Light lights[8];
} scene;
layout(set = 0, binding = 1) uniform sampler2D albedo_map;
layout(set = 0, binding = 2) uniform sampler2D normal_map;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec4 result;

float falloff(float range, float radius) {
    float ratio = range / radius;
    float window = clamp(1.0 - ratio * ratio, 0.0, 1.0);
    return window * window / (range * range + 1.0);
}

float highlight(vec3 n, vec3 l, vec3 v) {
    vec3 h = normalize(l + v);
    return pow(max(dot(n, h), 0.0), 32.0);
}

vec3 tone_map(vec3 color) {
    switch (scene.mode) {
    case 0:
        color = color / (color + 1.0);
        break;
    case 1:
        color = 1.0 - exp(-color);
        break;
    default:
        color = min(color, 1.0);
    }
    return pow(color, vec3(0.45));
}

void main() {
    vec4 albedo = texture(albedo_map, uv);
    if (albedo.a < 0.1) {
        discard;
    }
    vec3 bump = texture(normal_map, uv).xyz * 2.0 - 1.0;
    vec3 n = normalize(normal + bump * 0.25);
    vec3 v = normalize(scene.eye - position);
    vec3 color = albedo.rgb * 0.03;
    for (int i = 0; i < scene.count; i++) {
        vec3 l = scene.lights[i].position - position;
        float range = length(l);
        if (range > scene.lights[i].radius) {
            continue;
        }
        l = l / range;
        float strength = falloff(range, scene.lights[i].radius);
        color += albedo.rgb * max(dot(n, l), 0.0) * strength;
        color += scene.lights[i].color * highlight(n, l, v) * strength;
    }
    if (dot(n, v) < 0.2) {
        color += bump * 0.05;
    }
    color *= scene.exposure;
    result = vec4(tone_map(color), albedo.a);
}
