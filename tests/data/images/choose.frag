#version 450
#extension GL_EXT_nonuniform_qualifier : require
// One binding holds flat textures and cubes. A negative choice leaves the texture out.
layout(binding = 0) uniform texture2D flats[];
layout(binding = 0) uniform textureCube cubes[];
layout(binding = 1) uniform sampler how;
layout(location = 0) flat in int choice;
layout(location = 0) out vec4 color;

void main() {
    color = textureLod(samplerCube(cubes[0], how), vec3(1, 0, 0), 0);
    if (choice >= 0)
        color += texture(sampler2D(flats[nonuniformEXT(choice)], how), vec2(0.375));
}
