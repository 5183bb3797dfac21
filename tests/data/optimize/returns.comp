#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
// Functions that return from inside loops and switches, and change their caller's variables.
layout(local_size_x = 8) in;
layout(binding = 0) buffer Data { uint words[8]; };
uint steps;

uint search(uint key, inout uint sum) {
    for (uint i = 0; i < 4; i++) {
        for (uint j = 0; j < 3; j++) {
            sum += subgroupAdd(j + 1);
            switch ((key + i * j) % 7) {
            case 0: return i + j;
            case 1: continue;
            }
            steps++;
        }
        sum ^= subgroupAdd(i + 1);
        if (sum % 5 == 0) return 77;
    }
    return subgroupAdd(sum);
}

void classify(uint key, out uint kind) {
    kind = 1;
    switch (key % 3) {
    case 0:
        switch (key % 2) {
        case 0: kind = 5; return;
        }
        kind += subgroupAdd(2u);
    case 1: return;
    }
    kind = 9;
}

uint halve(inout uint value) {
    for (;;) {
        if (value < 10) return value + 1;
        value /= 2;
    }
}

void main() {
    uint key = words[gl_LocalInvocationIndex] + gl_LocalInvocationIndex, sum = 0, kind;
    steps = 0;
    uint found = search(key, sum);
    classify(key, kind);
    found += halve(key);
    words[gl_LocalInvocationIndex] = found + 3 * sum + 101 * kind + 1009 * steps + key;
}
