#version 450
#extension GL_GOOGLE_include_directive : require
#include "inc/light.glsl"
layout(location = 0) in float v;
layout(location = 0) out float c;
/*
#line 500
*/
void main() {
    float s = light(v) * 3.0;
#line 100
    s *= 4.0;
  # line 7 "made.glsl" // a comment
    s *= 5.0;
#line 20 2
    c = s * 6.0;
}
