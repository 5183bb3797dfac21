#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x_id = 0, local_size_y = 2) in;
layout(constant_id = 1) const int rounds = 3;
layout(constant_id = 2) const bool negate = false;
layout(set = 1, binding = 2) buffer Data { double total; float16_t bias; int64_t cells[]; } data;
shared uint seen[rounds * 2];

int64_t mixed(int64_t value, int step) {
    switch (step) {
    case -1: return value;
    case 0: value += 5000000000l;
    case 1: value ^= 0x55; break;
    default: value = negate ? -value : value;
    }
    return value;
}

void main() {
    uint cell = gl_GlobalInvocationID.x;
    for (int step = -1; step < rounds; ++step) {
        if (data.cells[cell] == 0) continue;
        if (data.cells[cell] < 0) break;
        data.cells[cell] = mixed(data.cells[cell], step);
    }
    atomicAdd(seen[0], subgroupAdd(1u));
    barrier();
    data.total = sqrt(data.total) * 0.1lf + double(data.bias * 0.3hf);
}
