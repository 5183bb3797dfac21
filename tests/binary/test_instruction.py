import math
import pickle
import random

import pytest

import spvtables as spv
from spvtables import Decoration, Id, Instruction, MemoryAccess, Op, grammar
from spvtables.ext import glsl_std_450, opencl_std_100
from tests.support import DATA, drawing, module_of


def round_trip(module, info, drawn):
    operands = tuple(value for value, _ in drawn)
    ids = {
        "type_id": Id(1) if info.has_type else None,
        "result_id": Id(9) if info.has_result else None,
    }
    module.append(module.make(info.opcode, operands, **ids))
    back = spv.decode(spv.encode(module))[-1]
    del module[-1]
    assert (back.opcode, back.problem, back.type_id, back.result_id) == (
        info.opcode,
        None,
        *ids.values(),
    )
    assert [(type(each), each) for each in back.operands] == [
        (type(each), each) for each in operands
    ]
    return back


@pytest.mark.parametrize("seed", range(4))
def test_every_opcode_with_drawn_operands(seed):
    module, chance = module_of(drawing.PRELUDE.format("GLSL.std.450")), random.Random(seed)
    for info in grammar.instructions():
        assert round_trip(module, info, drawing.draw_instruction(info, chance)).info is info


@pytest.mark.parametrize("ext_set", grammar.ext_sets())
def test_every_extended_instruction(ext_set):
    module = module_of(drawing.PRELUDE.format(drawing.import_name(ext_set)))
    chance = random.Random(ext_set)
    for info in grammar.ext_instructions(ext_set):
        drawn = drawing.draw_extended(info, chance)
        assert round_trip(module, grammar.instruction("OpExtInst"), drawn).ext is info


def test_views():
    load = Instruction(Op.Load, (Id(3), MemoryAccess.Aligned, 3), type_id=Id(1), result_id=Id(2))
    assert load.words == (6 << 16 | 61, 1, 2, 3, 2, 3)
    assert (load.name, load.type, load.result, load.offset, load.ext) == (
        "OpLoad",
        1,
        2,
        None,
        None,
    )
    assert load.ids == (1, 3)
    assert load.map_ids(lambda id: id + 10).words[1:] == (11, 2, 13, 2, 3)
    assert [(each.kind, each.name, each.span) for each in load.fields] == [
        ("IdRef", "Pointer", range(3, 4)),
        ("MemoryAccess", "", range(4, 5)),
        ("LiteralInteger", "", range(5, 6)),
    ]
    assert repr(load) == "<Instruction %2 = OpLoad %1 %3 Aligned 3>"
    assert {load} == {Instruction.from_words(load.words)}
    with pytest.raises(AttributeError):
        load.operands = ()
    with pytest.raises(spv.SpirvError, match="no result id"):
        _ = Instruction(Op.Nop).result


def test_match():
    match Instruction(Op.Decorate, (Id(7), Decoration.Binding, 3)):
        case Instruction(Op.Decorate, (target, Decoration.Binding, slot)):
            pass
    assert (target, slot) == (7, 3)


@pytest.mark.parametrize(
    ("opcode", "operands", "message"),
    [
        (
            Op.Decorate,
            (Id(1), spv.BuiltIn.Position),
            "OpDecorate: operand 2 must be a value of Decoration",
        ),
        (Op.Decorate, (Id(1), Decoration.Binding), "operand 3 is missing.*Binding Point"),
        (Op.Decorate, (Id(1), Decoration.Binding, Id(3)), "operand 3 must be an unsigned"),
        (Op.Decorate, (Id(1), Decoration.Binding, -1), "operand 3 must be an unsigned"),
        (Op.Decorate, (Id(1), Decoration.Binding, 1.0), "operand 3 must be an unsigned"),
        (Op.Decorate, (Id(1), Decoration.Binding, 10**5000), "bits"),
        (Op.Decorate, (Id(1), Decoration.Flat, 3), "no more than 2"),
        (Op.Decorate, (Id(1), 60000), "unknown Decoration"),
        (Op.Branch, (Id(0),), "must be an id"),
        (Op.Branch, (Decoration.Binding,), "must be an id"),
        (Op.Name, (Id(1), "a\0b"), "NUL"),
        (Op.Name, (Id(1), b"a"), "must be a string"),
        (Op.Name, (Id(1), "a" * 300_000), "65,535"),
        (Op.Switch, (Id(1), Id(2), 3, Id(4)), r"module\.make"),
        (Op.Label, (), "needs a result_id"),
        (Decoration.Binding, (), "must be an Op"),
        (60000, (), "from_words"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_wrong_operands(opcode, operands, message):
    with pytest.raises(spv.EncodeError, match=message):
        Instruction(opcode, operands)


def test_a_set_is_looked_up_and_checked():
    module = module_of(drawing.PRELUDE.format("GLSL.std.450"))
    ids = {"type_id": Id(1), "result_id": Id(9)}
    call = module.make(Op.ExtInst, (Id(3), glsl_std_450.Op.Sqrt, Id(2)), **ids)
    assert (call.ext.name, call.ext.set) == ("Sqrt", "GLSL.std.450")
    with pytest.raises(spv.EncodeError, match="extended instruction"):
        module.make(Op.ExtInst, (Id(3), opencl_std_100.Op.sqrt, Id(2)), **ids)
    with pytest.raises(spv.EncodeError, match="make"):
        Instruction(Op.ExtInst, call.operands, **ids)


def test_context_survives_streaming_replace_and_pickling():
    data = (DATA / "edges" / "switch64.spv").read_bytes()
    (switch,) = (each for each in spv.iter_instructions(data) if each.opcode == Op.Switch)
    assert switch.operands[2::2] == (-3, 4294967296)
    switch = pickle.loads(pickle.dumps(switch))
    assert switch.replace(operands=(*switch.operands[:2], -1, Id(5))).words[3:] == (
        2**32 - 1,
        2**32 - 1,
        5,
    )
    with pytest.raises(spv.EncodeError, match="never guessed"):
        switch.replace(operands=(Id(99), *switch.operands[1:]))


@pytest.mark.parametrize(
    ("declaration", "value", "words"),
    [
        ("Int 8 1", -128, (0xFFFFFF80,)),
        ("Int 64 0", 2**40, (0, 256)),
        ("Int 128 1", -2, (2**32 - 2, *[2**32 - 1] * 3)),
        ("Float 16", 0.3, (0x34CD,)),
        ("Float 16", 2**-25, (0,)),
        ("Float 16", -math.inf, (0xFC00,)),
        ("Float 32", 1, (0x3F800000,)),
        ("Float 32", math.nan, (0x7FC00000,)),
        ("Float 64", -0.0, (0, 0x80000000)),
        ("Float 16 BFloat16KHR", 1.5, (0x3FC0,)),
        ("Float 8 Float8E4M3EXT", 448.0, (0x7E,)),
        ("Float 8 Float8E4M3EXT", math.nan, (0x7F,)),
        ("Float 8 Float8E5M2EXT", math.inf, (0x7C,)),
        ("Float 8", 0x35, (0x35,)),
        ("Int 8 1", 128, None),
        ("Int 32 0", -1, None),
        ("Int 32 0", 1.0, None),
        ("Float 16", 65520.0, None),
        ("Float 32", 10**400, None),
        ("Float 32", "1", None),
        ("Float 8 Float8E4M3EXT", math.inf, None),
    ],
)
def test_constants_are_encoded_by_their_type(declaration, value, words):
    module = module_of(f"%1 = OpType{declaration}")
    if words is None:
        with pytest.raises(spv.EncodeError, match="does not fit"):
            module.make(Op.Constant, (value,), type_id=1, result_id=2)
    else:
        assert module.make(Op.Constant, (value,), type_id=1, result_id=2).words[3:] == words


@pytest.mark.parametrize(
    ("declaration", "patterns"),
    [
        ("16", range(0, 1 << 16, 7)),
        ("8 Float8E4M3EXT", range(256)),
        ("8 Float8E5M2EXT", range(256)),
        ("32", [1, 0x7F800001, 0xFFC12345, 0x7F7FFFFF]),
    ],
)
def test_floats_keep_their_bits(declaration, patterns):
    lines = (f"%{2 + n} = OpConstant %1 !{bits}" for n, bits in enumerate(patterns))
    for constant in module_of("\n".join([f"%1 = OpTypeFloat {declaration}", *lines]))[1:]:
        assert constant.replace(operands=constant.operands) == constant


def test_edge_values():
    assert [
        each.operands[0] for each in spv.load(DATA / "edges/i8-negative.spv").find(Op.Constant)
    ] == [-128, 127]
    odd = spv.load(DATA / "edges/i16-not-extended.spv").find(Op.Constant)[0]
    assert (odd.operands, odd.replace(result_id=9).words[3]) == ((-2,), 0xFFFE)
    parts = spv.load(DATA / "edges/split-utf8.spv").find(Op.Source, Op.SourceContinued)
    assert (
        "".join(each.operands[-1] for each in parts).encode(errors="surrogateescape").decode()
        == "// \u6c34\n"
    )
