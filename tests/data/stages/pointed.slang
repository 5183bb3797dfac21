struct Pose { column_major float3x4 by_columns; row_major float3x4 by_rows; };
struct Push { Pose* pose; };
[vk::push_constant] ConstantBuffer<Push> push;
RWStructuredBuffer<float4> o;
[shader("compute")] [numthreads(1, 1, 1)]
void main() { o[0] = push.pose.by_columns[1]; o[1] = push.pose.by_rows[1]; }
