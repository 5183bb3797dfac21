"""The microscaling encodings. The expected values are those of the OCP's specification."""

import math

import pytest

import spvtables as spv
from spvtables import Op
from tests.support import module_of

E2M1, E2M3, E3M2 = "4 Float4E2M1EXT", "6 Float6E2M3EXT", "6 Float6E3M2EXT"
E4M3, E8M0, MXINT8 = "8 Float8E4M3EXT", "8 Float8UnsignedE8M0EXT", "8 MXInt8EXT"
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


@pytest.mark.parametrize("encoding", [E2M1, E2M3, E3M2, E4M3])
def test_every_value_is_read_as_it_is_written(encoding):
    module = every_pattern(encoding)
    assert spv.decode(spv.assemble(spv.disassemble(module)))[1:] == module[1:]
    for each in module[1:]:
        if not math.isnan(value := each.operands[0]):
            decimal = module_of(f"%1 = OpTypeFloat {encoding} %2 = OpConstant %1 {value}")
            assert decimal[1].words[3] == each.words[3], value


@pytest.mark.parametrize(
    ("encoding", "literal"),
    [(E2M1, "0x1p3"), (E2M1, "6.5"), (E2M3, "0x1p3"), (E3M2, "-0x1p9"), (E4M3, "449")],
)
def test_a_literal_that_is_too_large_is_refused(encoding, literal):
    with pytest.raises(spv.AssemblyError, match="too large"):
        spv.assemble(f"%1 = OpTypeFloat {encoding} %2 = OpConstant %1 {literal}")
