struct Lamp { float3 at; float glow[2]; };
struct Scene { float weights[3]; column_major float3x4 bones[2]; Lamp lamps[2]; float grid[2][3]; };
ConstantBuffer<Scene> scene;
RWStructuredBuffer<float4> o;
[shader("compute")] [numthreads(1, 1, 1)]
void main() { o[0] = float4(scene.weights[2], scene.bones[1][2][3], scene.lamps[1].glow[1], scene.grid[1][2]); }
