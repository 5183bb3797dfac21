// Wave intrinsics in loops and branches.
[[vk::binding(0)]] RWStructuredBuffer<uint4> data;

[shader("compute")]
[numthreads(32, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    uint4 own = data[id.x];
    for (uint turn = 0; turn <= (own.x & 3); turn++) {
        if (((own.y + turn) & 1) != 0) own.z += WavePrefixCountBits((own.w & 1) != 0) + WaveActiveSum(own.y);
        else own.w ^= WaveReadLaneFirst(own.z) + WaveActiveMax(own.y);
    }
    own.x = WaveReadLaneAt(own.z, 3) + QuadReadAcrossX(own.w) + WaveActiveBallot(own.y > 1).x;
    own.y = WaveIsFirstLane() ? WaveGetLaneCount() : WaveGetLaneIndex();
    data[id.x] = own;
}
