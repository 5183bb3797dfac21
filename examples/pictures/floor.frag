#version 450
// A floor in perspective, with a colour texture, a normal map and three point lights.

struct Light {
    vec3 position;
    vec3 color;
};

layout(binding = 0) uniform sampler2D albedo;
layout(binding = 1) uniform sampler2D normals;
layout(binding = 2) uniform Scene {
    Light lights[3];
    vec3 ambient;
} scene;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
    vec3 eye = vec3(0, 1, 0);
    vec3 ray = vec3(uv.x - 0.5, -0.04 - 0.6 * uv.y, 0.7);
    vec3 place = eye - ray / ray.y;
    vec3 surface = texture(albedo, place.xz / 2).rgb;
    vec3 normal = normalize(texture(normals, place.xz / 2).xzy * 2 - 1);
    vec3 view = normalize(eye - place);

    vec3 sum = scene.ambient * surface;
    for (int i = 0; i < 3; i++) {
        vec3 toward = scene.lights[i].position - place;
        vec3 direction = normalize(toward);
        float diffuse = max(dot(normal, direction), 0);
        float specular = pow(max(dot(normal, normalize(direction + view)), 0), 48);
        sum += scene.lights[i].color * (surface * diffuse + specular) / dot(toward, toward);
    }
    color = vec4(pow(sum / (1 + sum), vec3(1 / 2.2)), 1);
}
