// Interfaces, generics, optional values and derivatives that the compiler takes.
interface IShape { float area(); }
struct Disc : IShape { float radius; float area() { return 3.14159 * radius * radius; } }
struct Box : IShape { float2 sides; float area() { return sides.x * sides.y; } }
float twice<T : IShape>(T shape) { return 2 * shape.area(); }
struct Packed { uint low : 4; uint middle : 12; uint high : 16; }

float total<let N : int>(float parts[N]) {
    float sum = 0;
    [ForceUnroll] for (int at = 0; at < N; at++) sum += parts[at];
    return sum;
}
Optional<float> root(float x) { if (x < 0) return none; return sqrt(x); }

[Differentiable]
float energy(float x, float y) {
    float sum = 0;
    [MaxIters(3)] for (int at = 0; at < 3; at++) sum += x * y + sum * x;
    return sum;
}

[[vk::binding(0)]] RWStructuredBuffer<float4> data;
[[vk::binding(1)]] RWStructuredBuffer<Packed> words;

[shader("compute")]
[numthreads(16, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    float4 own = data[id.x];
    Disc disc = {own.y};
    Box box = {own.zw};
    var x = diffPair(own.x);
    var y = diffPair(own.y);
    bwd_diff(energy)(x, y, 1.0);
    float parts[3] = {own.x > 0.5 ? twice(disc) : twice(box), x.d, y.d};
    let found = root(own.z);
    data[id.x] = float4(total(parts), found.hasValue ? found.value : -1, x.d, y.d);
    Packed word;
    word.low = id.x;
    word.middle = 7;
    word.high = words[id.x].low;
    words[id.x] = word;
}
