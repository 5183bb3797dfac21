#version 450
layout(push_constant) uniform Frame { vec2 size; float time; } frame;
layout(location = 0) out vec4 color;

float box(vec3 p, vec3 half_size) {
    vec3 q = abs(p) - half_size;
    return length(max(q, 0.0)) + min(max(q.x, max(q.y, q.z)), 0.0);
}

float scene(vec3 p) {
    float s = sin(frame.time), c = cos(frame.time);
    vec3 turned = p;
    turned.xz = mat2(c, -s, s, c) * p.xz;
    return min(box(turned, vec3(0.5)) - 0.1, p.y + 1.0);
}

vec3 normal_at(vec3 p) {
    vec2 e = vec2(0.001, 0.0);
    return normalize(vec3(scene(p + e.xyy), scene(p + e.yxy), scene(p + e.yyx)) - scene(p));
}

float march(vec3 from, vec3 way) {
    float travelled = 0.0;
    for (int i = 0; i < 48; i++) {
        float gap = scene(from + way * travelled);
        if (gap < 0.001) return travelled;
        travelled += gap;
        if (travelled > 20.0) break;
    }
    return -1.0;
}

void main() {
    vec2 spot = (2.0 * gl_FragCoord.xy - frame.size) / frame.size.y;
    vec3 eye = vec3(0.0, 0.5, -3.0), way = normalize(vec3(spot.x, -spot.y, 2.0));
    vec3 sum = vec3(0.5, 0.7, 0.9);
    float distance = march(eye, way);
    if (distance > 0.0) {
        vec3 at = eye + way * distance, n = normal_at(at), sun = normalize(vec3(1.0, 2.0, -1.0));
        float lit = march(at + n * 0.01, sun) < 0.0 ? 1.0 : 0.2;
        sum = vec3(0.8, 0.6, 0.4) * (0.1 + lit * max(dot(n, sun), 0.0));
    }
    color = vec4(sqrt(sum), 1.0);
}
