#version 450
#extension GL_EXT_nonuniform_qualifier : require
// Each vote names an image and a texel, and gets the count that came before it.
layout(local_size_x = 4) in;
layout(binding = 0, r32ui) uniform uimage1D counts[];
layout(binding = 1) buffer Votes { ivec2 votes[]; };

void main() {
    ivec2 vote = votes[gl_GlobalInvocationID.x];
    votes[gl_GlobalInvocationID.x].y = int(imageAtomicAdd(counts[nonuniformEXT(vote.x)], vote.y, 1));
}
