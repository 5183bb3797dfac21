"""Build a compute shader that replaces each number n in a buffer by sqrt(1 + 2 + ... + n).

Usage: build_compute.py OUTPUT
"""

import sys

import spvtables as spv
from spvtables import Decoration, StorageClass
from spvtables.ext import glsl_std_450

b = spv.Builder(version=(1, 3))
b.OpCapability(spv.Capability.Shader)
b.OpMemoryModel(spv.AddressingModel.Logical, spv.MemoryModel.GLSL450)
void, f32, u32 = b.OpTypeVoid(), b.OpTypeFloat(32), b.OpTypeInt(32, 0)

floats = b.OpTypeRuntimeArray(f32)
block = b.OpTypeStruct(floats)
buffer = b.OpVariable(
    b.OpTypePointer(StorageClass.StorageBuffer, block), StorageClass.StorageBuffer
)
b.OpDecorate(floats, Decoration.ArrayStride, 4)
b.OpDecorate(block, Decoration.Block)
b.OpMemberDecorate(block, 0, Decoration.Offset, 0)
b.OpDecorate(buffer, Decoration.DescriptorSet, 0)
b.OpDecorate(buffer, Decoration.Binding, 0)

uvec3 = b.OpTypeVector(u32, 3)
invocation = b.OpVariable(b.OpTypePointer(StorageClass.Input, uvec3), StorageClass.Input)
b.OpDecorate(invocation, Decoration.BuiltIn, spv.BuiltIn.GlobalInvocationId)

main = b.OpFunction(void, spv.FunctionControl.None_, b.OpTypeFunction(void))
b.OpEntryPoint(spv.ExecutionModel.GLCompute, main, "main", invocation)
b.OpExecutionMode(main, spv.ExecutionMode.LocalSize, 8, 1, 1)

entry = b.OpLabel()
index = b.OpCompositeExtract(u32, b.OpLoad(uvec3, invocation), 0)
to_float = b.OpTypePointer(StorageClass.StorageBuffer, f32)
cell = b.OpAccessChain(to_float, buffer, b.constant(u32, 0), index)
limit = b.OpLoad(f32, cell)
header, body, done = b.new_id("header"), b.new_id("body"), b.new_id("done")
next_term, next_total = b.new_id("next_term"), b.new_id("next_total")
b.OpBranch(header)

b.OpLabel(result_id=header)
term = b.OpPhi(f32, b.constant(f32, 1), entry, next_term, body)
total = b.OpPhi(f32, b.constant(f32, 0), entry, next_total, body)
more = b.OpFOrdLessThanEqual(b.OpTypeBool(), term, limit)
b.OpLoopMerge(done, body, spv.LoopControl.None_)
b.OpBranchConditional(more, body, done)

b.OpLabel(result_id=body)
b.OpFAdd(f32, total, term, result_id=next_total)
b.OpFAdd(f32, term, b.constant(f32, 1), result_id=next_term)
b.OpBranch(header)

b.OpLabel(result_id=done)
b.OpStore(cell, b.ext(glsl_std_450.Op.Sqrt, f32, total))
b.OpReturn()
b.OpFunctionEnd()
spv.save(b.finish(), sys.argv[1])
