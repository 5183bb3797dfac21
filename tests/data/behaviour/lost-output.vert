#version 460
// expect: and missing in the new
layout(location = 0) in mat2 m;
#ifndef NEW
struct Pair { vec2 a; int n[2]; };
layout(location = 0) out Both { Pair pair; } both;
void main() { both.pair = Pair(m[1], int[](1, 2)); }
#else
void main() {}
#endif
