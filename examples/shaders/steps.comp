#version 450
layout(binding = 0) buffer Data { uint number; uint steps; };

uint next(uint n) {
    switch (n & 1) {
    case 0: return n / 2;
    default: return 3 * n + 1;
    }
}

void main() {
    while (number != 1) {
        if (steps == 1000) break;
        number = next(number);
        steps++;
    }
}
