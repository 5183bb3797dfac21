#version 450
layout(local_size_x = 512) in;
layout(binding = 0) buffer Numbers {
    float numbers[];
};

void main() {
    uint at = gl_GlobalInvocationID.x;
    double twice = double(numbers[at]) * 2.0lf;
    numbers[at] = float(twice);
}
