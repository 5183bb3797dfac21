#version 150
void main() {
    gl_PointSize *= 2.0;
#line 50
    gl_PointSize *= 3.0;
}
