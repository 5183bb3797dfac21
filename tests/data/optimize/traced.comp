#version 450
layout(constant_id = 0) const bool EXTRA = false;
layout(binding = 0) buffer Data { uint data[]; };
layout(binding = 1) buffer Extra { uint extra; };

uint doubled(uint number) {
    uint twice = number * 2u;
    return twice;
}

uint outer(uint number) {
    return doubled(number) + 5u;
}

void main() {
    uint total = data[0];
    uint idle = total * 77u;
    if (total > 3u)
        total = outer(total);
    if (EXTRA)
        total += extra;
    data[1] = total;
}
