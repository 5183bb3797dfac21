#version 460
// gives: sorted. Each workgroup sorts its own keys, and ranks them with ballots.
#extension GL_KHR_shader_subgroup_ballot : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint a[]; };
layout(binding = 1) buffer Out { uint r[]; };
uint lane = gl_LocalInvocationIndex, i = gl_GlobalInvocationID.x, group = gl_WorkGroupID.x;
shared uint keys[64], counts[4][64];
void main() {
    uint key = a[i];
    for (int shift = 0; shift < 10; shift += 2) {
        for (uint digit = 0; digit < 4; digit++) counts[digit][lane] = 0;
#if FAULT != 1
        barrier();
#endif
        uint digit = key >> shift & 3;
        uvec4 peers = subgroupBallot(true);
        for (int bit = 0; bit < 2; bit++) {
            bool is_set = (digit >> bit & 1) != 0;
            uvec4 others = subgroupBallot(is_set);
            peers &= is_set ? others : ~others;
        }
        uint place = subgroupBallotExclusiveBitCount(peers);
        if (place == 0) counts[digit][gl_SubgroupID] = subgroupBallotBitCount(peers);
#if FAULT != 2
        barrier();
#endif
        for (uint d = 0; d <= digit; d++)
            for (uint s = 0; s < (d < digit ? gl_NumSubgroups : gl_SubgroupID); s++) place += counts[d][s];
        keys[place] = key;
#if FAULT != 3
        barrier();
#endif
        key = keys[lane];
    }
    r[i] = key;
}
