#version 450
layout(local_size_x = 4) in;
struct Light { vec3 position; float power; };
layout(binding = 0) uniform Scene {
  float ambient;
  vec3 shift;
  layout(row_major) mat3 turn;
  Light lights[2];
} scene;
layout(binding = 1) buffer Points { vec4 points[]; };
void main() {
  vec3 point = scene.turn * points[gl_GlobalInvocationID.x].xyz + scene.shift;
  float brightness = scene.ambient;
  for (int i = 0; i < 2; i++) brightness += scene.lights[i].power * dot(scene.lights[i].position, point);
  points[gl_GlobalInvocationID.x] = vec4(point, brightness);
}
