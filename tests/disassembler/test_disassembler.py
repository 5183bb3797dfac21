import pytest

import spvtables as spv
from spvtables import Decoration, Op
from tests.support import DATA, binary
from tests.support.expected import PRINTED


def lines(data, **options):
    return spv.disassemble(data, header=False, indent=False, **options).splitlines()


def names(text):
    return [line.split()[0] for line in lines(spv.assemble(text)) if " = " in line]


def edge(name):
    return (DATA / "edges" / f"{name}.spv").read_bytes()


@pytest.mark.parametrize(
    ("declaration", "words", "text"),
    [
        ("Float 32", "!0x3dcccccd", "0.100000001"),
        ("Float 32", "!0x80000000", "-0"),
        ("Float 32", "!1", "0x1p-149"),
        ("Float 32", "!0x7f800001", "0x1.000002p+128"),
        ("Float 64", "!0x9999999a !0x3fb99999", "0.10000000000000001"),
        ("Float 16", "!0x34cc", "0x1.33p-2"),
        ("Float 16 BFloat16KHR", "!0xff80", "-0x1p+128"),
        ("Float 8 Float8E4M3EXT", "!0x7f", "0x1.ep+8"),
        ("Float 8", "!0x35", "!0x00000035"),
        ("Int 16 1", "!0xfffe", "65534"),
        ("Int 64 1", "!0 !0x80000000", "-9223372036854775808"),
        ("Int 128 0", "!1 !0 !0 !2", "!0x00000001 !0x00000000 !0x00000000 !0x00000002"),
    ],
)
def test_numbers(declaration, words, text):
    data = spv.assemble(f"%1 = OpType{declaration}\n%2 = OpConstant %1 {words}")
    assert lines(data, friendly_names=False)[1] == f"%2 = OpConstant %1 {text}"


def test_friendly_names_and_their_collisions():
    labels = " ".join(f"%{id} = OpLabel" for id in "abcde")
    named = 'OpName %a "x" OpName %b "x_0" OpName %c "x" OpName %d "" OpName %e "\u00e9.1" OpName %a "y"'
    assert names(f"{named} {labels}") == ["%x", "%x_0", "%x_1", "%_", "%___1"]
    assert names('OpName %a "2" %b = OpLabel %a = OpLabel') == ["%2_0", "%2"]
    assert names('%a = OpLabel OpName %a "late"') == ["%1"]
    assert names(f'OpName %a "{"x" * 257}" %a = OpLabel') == ["%1"]


@pytest.mark.parametrize(
    "name", ["unknown-opcode", "unknown-enumerant", "unknown-extinst-set", "extra-operand"]
)
def test_unknown_content(name):
    with pytest.raises(spv.DecodeError, match="--handle-unknown-opcodes"):
        spv.disassemble(edge(name))
    printed = lines(edge(name), handle_unknown_opcodes=True, friendly_names=False)
    assert len(printed) == len(spv.decode(edge(name)))
    assert spv.assemble("\n".join(printed), preserve_numeric_ids=True)[20:] == edge(name)[20:]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (
            binary((Op.Nop,), (Op.Branch, 0), bound=2),
            "instruction 1 at byte 24: OpBranch has the id 0",
        ),
        (binary((Op.Label, 0)), "id 0"),
        (binary((Op.Label, 1), (Op.Label, 1)), "%1 is defined more than once"),
        (binary(version=0x10700), "1.7"),
    ],
    ids=range(4),
)
def test_what_the_reference_refuses(data, message):
    with pytest.raises(spv.DecodeError, match=message):
        spv.disassemble(data, handle_unknown_opcodes=True)


@pytest.mark.parametrize("text", PRINTED)
def test_odd_instructions(text):
    assert lines(spv.assemble(text), handle_unknown_opcodes=True)[-1] == PRINTED[text]


def test_ids_above_the_bound():
    assert lines(binary((Op.TypeBool, 7), (Op.Undef, 7, 8), bound=2))[1] == "%8 = OpUndef %bool"


def test_where_the_reference_fails():
    assert 'OpExtInstImport "GLSL.std.450"' in spv.disassemble(edge("big-endian-import"))
    assert lines(edge("trailing-zeros"))[-1] == "%float = OpTypeFloat 32"
    decorations = binary(
        (Op.Decorate, 1, Decoration.InitModeALTERA, 0),
        (Op.Decorate, 1, Decoration.FPMaxErrorDecorationINTEL, 0x3FC00000),
    )
    assert [line.split()[-1] for line in lines(decorations)] == [
        "InitOnDeviceReprogramALTERA",
        "1.5",
    ]
    unfinished = spv.assemble("%f = OpFunction %t None %u %a = OpLabel OpBranch %none %b = OpLabel")
    assert list(filter(None, lines(unfinished, nested_indent=True, reorder_blocks=True)))[1:] == [
        "%4 = OpLabel",
        "  OpBranch %5",
        "%6 = OpLabel",
    ]
