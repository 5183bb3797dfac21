#version 450
layout(location = 0) in vec3 normal;
layout(location = 0) out vec4 color;

// Lights a surface from the front. It is wrong on purpose.
void main() {
    vec3 light = vec3(0, 0, 2);
    float facing = dot(normalize(normal), light);
    if (facing < 0)
        facing = 0;
    color = vec4(vec3(facing), 1);
}
