import dataclasses
import enum
import pickle

import pytest

import spvtables as spv
from spvtables import Decoration, ImageOperands, Op, grammar
from spvtables._binary.tables.descriptions import descriptors_of
from spvtables._binary.tables.spellings import meanings
from spvtables._generated.descriptors import MODULES
from spvtables.ext import debuginfo, glsl_std_450, opencl_debuginfo_100
from tests.support.drawing import PAIRS


def test_enums():
    assert isinstance(Op.TypeInt, enum.IntEnum) and Op.TypeInt == 21
    assert Op.DecorateStringGOOGLE is Op.DecorateString
    assert (spv.Dim.Dim2D, spv.FunctionControl.None_, glsl_std_450.Op.Sqrt) == (1, 0, 31)
    assert isinstance(ImageOperands.Bias | ImageOperands.Lod, enum.IntFlag)
    assert ImageOperands(1 << 30 | 1).value == 1 << 30 | 1
    assert debuginfo.DebugOperation is not opencl_debuginfo_100.DebugOperation
    assert pickle.loads(pickle.dumps(glsl_std_450.Op.Sqrt)) is glsl_std_450.Op.Sqrt


def test_instruction():
    info = grammar.instruction("OpLoad")
    assert (
        info
        is grammar.instruction(61)
        is grammar.instruction(Op.Load)
        is grammar.instruction("Load")
    )
    assert (info.opcode, info.category, info.has_type, info.has_result) == (
        Op.Load,
        "Memory",
        True,
        True,
    )
    assert info.operands[2:] == (
        grammar.OperandInfo("IdRef", "", "Pointer"),
        grammar.OperandInfo("MemoryAccess", "?"),
    )
    assert grammar.instruction("OpSDotKHR").aliases == ("OpSDotKHR",)
    assert (
        grammar.instruction("OpLessOrGreater").last_version,
        grammar.instruction("OpTraceRayKHR").version,
    ) == ((1, 5), None)
    assert grammar.instruction(0).name == "OpNop"
    with pytest.raises(dataclasses.FrozenInstanceError):
        info.name = "other"


def test_enumerants_and_sets():
    assert grammar.enumerant("Decoration", "Binding").parameters[0].kind == "LiteralInteger"
    assert grammar.enumerant(spv.Dim, "2D").value is spv.Dim.Dim2D
    assert (
        grammar.enumerant("DebugOperation", "Plus", ext_set="DebugInfo").value
        is debuginfo.DebugOperation.Plus
    )
    assert grammar.ext_instruction("GLSL.std.450", 31).name == "Sqrt"
    assert (
        grammar.ext_instruction("NonSemantic.Shader.DebugInfo.100", 109).name
        == "DebugTypeVectorIdEXT"
    )
    assert grammar.ext_instruction("OpenCL.DebugInfo.100", "DebugModuleINTEL").capabilities == (
        "DebugInfoModuleINTEL",
    )


def test_masks():
    assert grammar.parse_mask("ImageOperands", "Bias|ConstOffset") is ImageOperands(9)
    kinds = [each.kind for each in grammar.mask_operands("MemoryAccess", 0xB)]
    assert kinds == ["LiteralInteger", "IdScope"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: grammar.instruction("OpLod"), "did you mean OpLoad"),
        (lambda: grammar.instruction(Decoration.Binding), "belongs to Decoration"),
        (lambda: grammar.instruction(glsl_std_450.Op.Sqrt), "belongs to glsl_std_450.Op"),
        (lambda: grammar.instruction(60000), "unknown instruction 60000"),
        (lambda: grammar.enumerant("Decoratio", 1), "did you mean Decoration"),
        (lambda: grammar.enumerant("DebugOperation", 1), "ext_set="),
        (lambda: grammar.ext_instruction("GLSL.std", 1), r"GLSL\.std\.450"),
        (lambda: grammar.parse_mask("ImageOperands", "Bias|Lodd"), "did you mean Lod"),
        (lambda: grammar.parse_mask("Decoration", "Flat"), "not a mask"),
        (lambda: grammar.mask_operands("ImageOperands", 1 << 30), "unknown ImageOperands"),
        (lambda: grammar.mask_operands("ImageOperands", spv.MemoryAccess.Aligned), "belongs to"),
    ],
)
def test_failed_look_ups(call, message):
    with pytest.raises(spv.UnknownNameError, match=message):
        call()
    assert issubclass(spv.UnknownNameError, LookupError)


@pytest.mark.parametrize("table", MODULES)
def test_the_constant_tables_equal_the_descriptors(table):
    described = {}
    for name, info in descriptors_of(table).items():
        if isinstance(name, str):
            is_enumerant = isinstance(info, grammar.EnumerantInfo)
            operands = info.parameters if is_enumerant else info.operands
            lead = sum(each.kind in ("IdResultType", "IdResult") for each in operands)
            slots = [
                (PAIRS.get(each.kind, (each.kind,)), each.quantifier, each.name)
                for each in operands[lead:]
            ]
            described[name] = (info.value if is_enumerant else info.opcode, lead, slots)
    constants = {
        name: (
            number,
            lead,
            [
                (
                    (s.spelling, s.partner.spelling) if s.partner else (s.spelling,),
                    s.quantifier,
                    s.name,
                )
                for s in slots
            ],
        )
        for name, (number, lead, slots) in meanings(table).items()
    }
    assert constants == described
