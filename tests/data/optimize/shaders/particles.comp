#version 450
layout(local_size_x = 16) in;
struct Particle { vec3 position; float life; vec3 velocity; uint seed; };
layout(binding = 0) buffer Particles { Particle particles[]; };
layout(binding = 1) uniform Settings { vec3 gravity; float step; vec3 source; float bounce; };

uint state;

float next() {
    state = state * 747796405u + 2891336453u;
    return float(state >> 8) / 16777216.0;
}

void restart(out Particle p) {
    p.position = source;
    p.life = 1.0 + next();
    p.velocity = vec3(next() - 0.5, 2.0, next() - 0.5);
    p.seed = state;
}

bool collide(inout vec3 position, inout vec3 velocity) {
    if (position.y >= 0.0) return false;
    position.y = -position.y;
    velocity.y *= -bounce;
    return true;
}

void main() {
    uint at = gl_GlobalInvocationID.x;
    if (at >= particles.length()) return;
    Particle p = particles[at];
    state = p.seed;
    p.life -= step;
    if (p.life <= 0.0) {
        restart(p);
    } else {
        p.velocity += gravity * step;
        p.position += p.velocity * step;
        if (collide(p.position, p.velocity)) p.life *= 0.5;
    }
    particles[at] = p;
}
