// Byte address buffers, casts of bits, atomics, and a table of constants.
[[vk::binding(0)]] ByteAddressBuffer source;
[[vk::binding(1)]] RWByteAddressBuffer target;
[[vk::binding(2)]] RWStructuredBuffer<uint> bins;
static const uint PRIMES[4] = {2, 3, 5, 7};
groupshared uint counts[16];

[shader("compute")]
[numthreads(8, 2, 1)]
void main(uint lane : SV_GroupIndex, uint3 group : SV_GroupID, uint3 id : SV_DispatchThreadID) {
    uint at = (group.y * 4 + group.x) * 16 + lane;
    counts[lane] = 0;
    GroupMemoryBarrierWithGroupSync();
    uint2 pair = source.Load2(at * 8);
    uint mixed = reversebits(pair.x * PRIMES[pair.y & 3]) + countbits(pair.y) + firstbithigh(pair.x | 1);
    InterlockedAdd(counts[mixed % 16], 1);
    switch (mixed & 3) {
    case 0: mixed = asuint(float(pair.x & 255) * 0.5); break;
    case 1:
    case 2: mixed = f32tof16(float(pair.y & 63)); break;
    default: mixed = uint(asint(pair.x) >> 3); break;
    }
    target.Store2(at * 8, uint2(mixed, id.x));
    GroupMemoryBarrierWithGroupSync();
    InterlockedAdd(bins[lane], counts[lane]);
}
