"""The microscaling encodings. The expected values are those of the OCP's specification."""

import math

import pytest

import spvtables as spv
from spvtables import Op
from spvtables._cli.main import main
from tests.support import module_of

E2M1, E2M3, E3M2 = "4 Float4E2M1EXT", "6 Float6E2M3EXT", "6 Float6E3M2EXT"
E8M0, MXINT8 = "8 Float8UnsignedE8M0EXT", "8 MXInt8EXT"
VALUES = {
    E2M1: dict(enumerate([0, 0.5, 1, 1.5, 2, 3, 4, 6, 0, -0.5])),
    E2M3: {1: 0.125, 7: 0.875, 8: 1, 0x1F: 7.5, 0x3F: -7.5},
    E3M2: {1: 0.0625, 3: 0.1875, 4: 0.25, 0x1F: 28},
    E8M0: {0: 2.0**-127, 0x7F: 1, 0xFE: 2.0**127},
    MXINT8: {1: 1 / 64, 0x40: 1, 0x7F: 127 / 64, 0x80: -2, 0xFF: -1 / 64},
}


def every_pattern(encoding):
    lines = (f"%c{bits} = OpConstant %1 !{bits}" for bits in range(1 << int(encoding[0])))
    return module_of(f"%1 = OpTypeFloat {encoding} {' '.join(lines)}")


def bits_of(encoding, value):
    module = module_of(f"%1 = OpTypeFloat {encoding}")
    return module.make(Op.Constant, [value], type_id=1, result_id=2).words[3]


@pytest.mark.parametrize("encoding", VALUES)
def test_every_pattern_is_a_float_that_gives_it_again(encoding):
    module = every_pattern(encoding)
    values = [each.operands[0] for each in module[1:]]
    assert {type(each) for each in values} == {float}
    assert {bits: values[bits] for bits in VALUES[encoding]} == VALUES[encoding]
    assert [bits_of(encoding, each) for each in values] == list(range(len(values)))
    data = spv.encode(module)
    assert spv.assemble(spv.disassemble(data, exact=True), exact=True) == data


@pytest.mark.parametrize(
    ("encoding", "value", "bits"),
    [(E2M1, 2.5, 4), (E2M1, 2.6, 5), (E8M0, 1.4, 0x7F), (E8M0, 1.5, 0x80), (MXINT8, 0.3, 19)],
)
def test_a_float_from_python_goes_to_the_nearest(encoding, value, bits):
    assert bits_of(encoding, value) == bits


@pytest.mark.parametrize(
    ("encoding", "value"),
    [
        *((encoding, math.inf) for encoding in VALUES),
        *((E2M1, 7), (E2M3, math.nan), (E8M0, 0), (E8M0, -1), (MXINT8, 2), (MXINT8, math.nan)),
    ],
)
def test_a_float_that_does_not_fit(encoding, value):
    with pytest.raises(spv.EncodeError, match="does not fit"):
        bits_of(encoding, value)


@pytest.mark.parametrize(
    ("literal", "warning"),
    [
        ("4", "becomes 6 in this encoding, as it does in spirv-as; a hex float is read correctly"),
        ("0x1p-1", "becomes 0 in this encoding, as it does in spirv-as; a decimal is read"),
        ("0x1p3", "it is too large"),
        *((harmless, None) for harmless in ("6", "0.5", "0x1p2", "1.2", "0x1p-9")),
    ],
)
def test_the_command_warns_of_a_misreading(literal, warning, tmp_path, capsys):
    source = tmp_path / "small.spvasm"
    source.write_text(f"%1 = OpTypeFloat {E2M1} %2 = OpConstant %1 {literal}")
    assert main(["as", str(source), "-o", str(tmp_path / "small.spv")]) == 0
    said = capsys.readouterr().err
    assert warning in said if warning else not said
