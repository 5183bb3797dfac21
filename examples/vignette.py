"""A fragment shader that fades a picture to grey and to black. Usage: vignette.py OUTPUT"""

import sys

import spvtables as spv

b = spv.Builder()
picture = b.image(b.f32, binding=0, combined=True)
look = b.uniform_buffer({"centre": b.vec2, "radius": b.f32, "saturation": b.f32}, binding=1)
uv = b.input(b.vec2, location=0)
color = b.output(b.vec4, location=0)

with b.fragment():
    texel = b.texture(picture, uv)
    with b.if_(texel.a < 0.1):
        b.discard()
    grey = b.dot(texel.rgb, (0.2126, 0.7152, 0.0722))
    shade = 1 - b.smoothstep(0, look.radius, b.distance(uv, look.centre))
    color.value = b.vec4(b.mix(grey, texel.rgb, look.saturation) * shade, texel.a)

spv.save(b.finish(), sys.argv[1])
