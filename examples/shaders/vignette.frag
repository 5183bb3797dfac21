#version 450
// A fragment shader that fades a picture to grey and to black. The same as ../vignette.py.

layout(binding = 0) uniform sampler2D picture;
layout(binding = 1) uniform Look { vec2 centre; float radius, saturation; } look;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
    vec4 texel = texture(picture, uv);
    if (texel.a < 0.1)
        discard;
    float grey = dot(texel.rgb, vec3(0.2126, 0.7152, 0.0722));
    float shade = 1 - smoothstep(0, look.radius, distance(uv, look.centre));
    color = vec4(mix(vec3(grey), texel.rgb, look.saturation) * shade, texel.a);
}
