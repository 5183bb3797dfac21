"""Loops of small edits on a valid module, for a test and for the benchmark."""

import spvtables as spv
from spvtables import Decoration, Op, edit


def many(count):
    """That many members, resources, inputs, specialisation constants, values and blocks."""

    def each(line):
        return "\n".join(line.format(n=n, next=n + 1, offset=4 * n) for n in range(count))

    text = f"""OpCapability Shader OpMemoryModel Logical GLSL450
        OpEntryPoint Vertex %main "main" {each("%in{n}")}
        OpDecorate %block Block {each("OpMemberDecorate %block {n} Offset {offset}")}
        {each("OpDecorate %v{n} DescriptorSet 0 OpDecorate %v{n} Binding {n}")}
        {each("OpDecorate %c{n} SpecId {n} OpDecorate %in{n} Location {n}")}
        %void = OpTypeVoid %fn = OpTypeFunction %void %int = OpTypeInt 32 0
        %block = OpTypeStruct {each("%int")} %buffer = OpTypePointer StorageBuffer %block
        %input = OpTypePointer Input %int %private = OpTypePointer Private %int
        {each("%v{n} = OpVariable %buffer StorageBuffer %in{n} = OpVariable %input Input")}
        {each("%c{n} = OpSpecConstant %int 0")}
        %main = OpFunction %void None %fn %b0 = OpLabel
        {each("%x{n} = OpNot %int %c{n} %y{n} = OpIAdd %int %x{n} %x{n} OpBranch %b{next} %b{next} = OpLabel")}
        OpReturn OpFunctionEnd"""
    return spv.decode(spv.assemble(text, target_env="spv1.3"))


def _variables(module, storage):
    return [each.result for each in module.find(Op.Variable) if each.operands[0] == storage]


def _offsets(module):
    block = module.find(Op.TypeStruct)[0]
    for member in reversed(range(len(block.operands))):
        edit.set_decoration(module, block.result, Decoration.Offset, 8 * member, member=member)


def _bindings(module):
    for number, variable in enumerate(_variables(module, spv.StorageClass.StorageBuffer)):
        edit.set_decoration(module, variable, Decoration.Binding, number + 1)
        edit.set_decoration(module, variable, Decoration.NonWritable)


def _locations(module):
    inputs = _variables(module, spv.StorageClass.Input)
    for number, variable in enumerate(inputs):
        edit.set_decoration(module, variable, Decoration.Location, len(inputs) + number)


def _additions(module):
    number_type, pointer = module.find(Op.TypeInt)[0].result, module.find(Op.TypePointer)[2].result
    for number in range(len(module.find(Op.Not))):
        length, array, variable = (module.new_id() for _ in range(3))
        for opcode, operands, type_id, result_id in (
            (Op.Constant, [number + 1], number_type, length),
            (Op.TypeArray, [number_type, length], None, array),
            (Op.Variable, [spv.StorageClass.Private], pointer, variable),
            (Op.Name, [variable, "name"], None, None),
        ):
            new = module.make(opcode, operands, type_id=type_id, result_id=result_id)
            edit.add_instruction(module, new)


def _replacements(module):
    values = module.find(Op.Not)
    for later, earlier in zip(values[1::2], values[::2], strict=True):
        edit.replace_uses(module, later.result, earlier.result)
        edit.remove(module, later)


def _constants(module):
    for spec_id in range(len(module.find(Op.Not))):
        edit.set_spec_constant(module, spec_id, 1)


LOOPS = {
    "`set_decoration` of offsets": _offsets,
    "`set_decoration` of bindings": _bindings,
    "`set_decoration` of locations": _locations,
    "`add_instruction`": _additions,
    "`replace_uses` and `remove`": _replacements,
    "`set_spec_constant`": _constants,
}
