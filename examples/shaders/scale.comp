#version 450
layout(local_size_x = 8) in;
layout(constant_id = 1) const float factor = 2.0;
layout(set = 0, binding = 0) buffer Numbers { float values[]; } numbers;

void main() {
    numbers.values[gl_GlobalInvocationID.x] *= factor;
}
