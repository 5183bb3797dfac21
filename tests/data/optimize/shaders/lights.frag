#version 450
layout(constant_id = 0) const bool SHADOWS = true;
layout(constant_id = 1) const bool NORMAL_MAP = true;
layout(constant_id = 2) const int TONE_CURVE = 1;

struct Light { vec3 position; float radius; vec3 color; int kind; };
struct Surface { vec3 albedo; vec3 normal; float roughness; float metal; };

layout(binding = 0) uniform Scene { Light lights[4]; mat4 to_shadow; vec3 eye; int count; } scene;
layout(binding = 1) uniform sampler2D albedo_map;
layout(binding = 2) uniform sampler2D normal_map;
layout(binding = 3) uniform sampler2D shadow_map;
layout(location = 0) in vec3 world;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 tangent;
layout(location = 3) in vec2 uv;
layout(location = 0) out vec4 color;

float saturate(float x) { return clamp(x, 0.0, 1.0); }

float lit_share(vec3 at) {
    vec4 clip = scene.to_shadow * vec4(at, 1.0);
    vec3 spot = clip.xyz / clip.w * 0.5 + 0.5;
    float sum = 0.0;
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++)
            sum += step(spot.z, textureLod(shadow_map, spot.xy + vec2(x, y) / 512.0, 0.0).r);
    return sum / 9.0;
}

vec3 bent(vec3 n) {
    vec3 t = normalize(tangent.xyz);
    return normalize(mat3(t, cross(n, t) * tangent.w, n) * (texture(normal_map, uv).xyz * 2.0 - 1.0));
}

float falloff(Light light, float distance) {
    if (light.kind == 0) return 1.0;
    float share = saturate(1.0 - distance / light.radius);
    return share * share;
}

vec3 shade(Light light, Surface surface, vec3 view) {
    vec3 to_light = light.position - world;
    vec3 l = normalize(to_light), h = normalize(l + view);
    float facing = saturate(dot(surface.normal, l));
    if (facing <= 0.0) return vec3(0.0);
    float a = surface.roughness * surface.roughness;
    float d = saturate(dot(surface.normal, h));
    d = d * d * (a * a - 1.0) + 1.0;
    vec3 base = mix(vec3(0.04), surface.albedo, surface.metal);
    vec3 fresnel = base + (1.0 - base) * pow(1.0 - saturate(dot(h, view)), 5.0);
    vec3 diffuse = surface.albedo * (1.0 - surface.metal) * (1.0 - fresnel);
    return (diffuse + fresnel * a * a / (4.0 * d * d)) * light.color * facing * falloff(light, length(to_light));
}

void main() {
    vec4 texel = texture(albedo_map, uv);
    Surface surface;
    surface.albedo = texel.rgb;
    surface.normal = normalize(normal);
    surface.roughness = max(texel.a, 0.05);
    surface.metal = 0.0;
    if (NORMAL_MAP) surface.normal = bent(surface.normal);
    float lit = lit_share(world);
    vec3 view = normalize(scene.eye - world), sum = vec3(0.0);
    for (int i = 0; i < 4; i++) {
        if (i >= scene.count) break;
        sum += shade(scene.lights[i], surface, view) * (SHADOWS && i == 0 ? lit : 1.0);
    }
    switch (TONE_CURVE) {
        case 1: sum = sum / (sum + 1.0); break;
        case 2: sum = 1.0 - exp(-sum); break;
    }
    color.rgb = pow(sum, vec3(1.0 / 2.2));
    color.a = 1.0;
}
