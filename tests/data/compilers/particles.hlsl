// Structured buffers, matrices of both orders, out parameters and many intrinsics.
struct Particle { float3 position; float age; float3 speed; uint flags; };
[[vk::binding(0)]] cbuffer Frame { row_major float4x4 turn; float3x3 skew; float3 wind; float step; };
[[vk::binding(1)]] StructuredBuffer<Particle> before;
[[vk::binding(2)]] RWStructuredBuffer<Particle> after;

bool bounce(inout float3 position, float3 speed, out float3 next) {
    next = speed;
    if (position.y >= 0.3) return false;
    position.y = abs(position.y);
    next = reflect(speed, float3(0, 1, 0)) * 0.8;
    return true;
}

[shader("compute")]
[numthreads(16, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    Particle p = before[id.x];
    p.speed += mul(skew, wind) * step + cross(p.speed, wind);
    p.position = mul(float4(p.position, 1), turn).xyz + lerp(p.speed, wind, saturate(p.age));
    float3 next;
    p.flags = (p.flags << 1) | (bounce(p.position, p.speed, next) ? 1 : 0);
    p.speed = next;
    p.age = frac(p.age + step) + fmod(p.age, 0.75) + rsqrt(1 + dot(next, next)) + exp2(-abs(step));
    after[id.x] = p;
}
