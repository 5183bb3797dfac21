#version 450
layout(location = 0) in vec3 position;
layout(location = 1) in vec2 corner;
layout(location = 0) out vec2 uv;
layout(binding = 1) uniform Tint { vec4 color; } tint;
layout(push_constant) uniform Push { mat4 transform; } push;
void main() {
  uv = corner;
  gl_Position = push.transform * vec4(position, tint.color.a);
}
