"""The table of semantics against values that are worked out by hand, and how it is read."""

import math
import shutil

import pytest

from codegen.errors import CodegenError
from codegen.facts.semantics import jobs
from codegen.load import load
from spvtables._analysis.values.float_controls import ROUNDING, FloatControls
from spvtables._analysis.values.library import Operation
from spvtables._analysis.values.number_library import NumberLibrary
from spvtables._analysis.values.semantics import traits_of
from spvtables._generated.semantics import LINES
from tests.support import ROOT

I8, U8, I32, U32 = (("uint" if at % 2 else "int", 8 if at < 2 else 32, None) for at in range(4))
F16, F32 = ("float", 16, None), ("float", 32, None)


def computed(name, type, *operands, result=None, **controls):
    operation = Operation(
        name, (type,) * len(operands), (result or type,), None, False, FloatControls(**controls)
    )
    return NumberLibrary(operation).apply(operands)


@pytest.mark.parametrize(
    ("name", "type", "operands", "expected"),
    [
        ("IAdd", I8, (127, 1), -128),
        ("SDiv", U8, (249, 2), 253),
        ("SDiv", I8, (-128, -1), None),
        ("SRem", I32, (-7, 3), -1),
        ("SMod", I32, (-7, 3), 2),
        ("UMod", I8, (-1, 10), 5),
        ("ShiftRightArithmetic", U8, (128, 7), 255),
        ("ShiftLeftLogical", U32, (1, 32), None),
        ("BitFieldSExtract", I32, (0xF0, 4, 4), -1),
        ("BitFieldInsert", U32, (0xFFFF, 0x12, 4, 8), 0xF12F),
        ("BitFieldUExtract", U32, (5, 30, 3), None),
        ("GLSL.FindSMsb", I32, (-1,), -1),
        ("GLSL.FindILsb", I32, (24,), 3),
        ("FAdd", F16, (2048.0, 1.0), 2048.0),
        ("FMod", F32, (-1.0, 3.0), 2.0),
        ("FRem", F32, (-1.0, 3.0), -1.0),
        ("FmaKHR", F16, (1 + 2**-10, 1 - 2**-10, -1.0), -(2.0**-20)),
        ("GLSL.NMin", F32, (math.nan, 1.0), 1.0),
        ("GLSL.FMax", F32, (-0.0, 0.0), 0.0),
        ("GLSL.SmoothStep", F32, (0.0, 4.0, 1.0), 0.15625),
        ("GLSL.Distance", F32, ((1.0, 1.0), (4.0, 5.0)), 5.0),
        ("IAdd", U32, ((1, None), (2, 3)), (3, None)),
    ],
)
def test_values(name, type, operands, expected):
    assert repr(computed(name, type, *operands)) == repr(expected)


@pytest.mark.parametrize(
    ("mode", "up", "down"), [("RTE", 1, 1), ("RTZ", 0, 0), ("RTP", 1, 0), ("RTN", 0, 1)]
)
def test_rounding_modes(mode, up, down):
    for sign, steps in ((1, up), (-1, down)):
        near, far = (
            computed("FConvert", F32, sign * x, result=F16, rounding=ROUNDING[mode])
            for x in (1.0009, 7e4)
        )
        assert (near, far) == (sign * (1 + steps / 1024), sign * (math.inf if steps else 65504))


def test_traits():
    assert traits_of("IAdd")[:4] == (True, True, True, False)
    assert traits_of("GLSL.Sqrt")[:4] == (True, False, False, True)
    assert [traits_of(name).neighbours for name in ("DPdx", "ImageSampleExplicitLod")] == [
        True,
        False,
    ]
    assert (traits_of("AtomicLoad").reads, traits_of("AtomicLoad").writes) == (True, False)


@pytest.fixture(scope="module")
def grammar():
    return load(ROOT / "grammar")[0]


def test_every_pure_operation_of_glsl_has_a_line(grammar):
    lacking = {
        each.name
        for each in grammar.tables["glsl_std_450.Op"].entries
        if f"GLSL.{each.name}" not in LINES
    }
    through_pointers = {
        "Modf",
        "Frexp",
        *(f"InterpolateAt{x}" for x in ("Centroid", "Sample", "Offset")),
    }
    assert lacking == through_pointers | {"IMix"}  # That one is reserved, and has no meaning.


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("IAdd(a, b) = a + b", "has a line already"),
        ("Load(a) = a +", "invalid syntax"),
        ("Load(a) = open(a)", "open is no operand"),
        ("Load(a) = a.real", "not allowed"),
        ("Load(a) = 'text'", "not allowed"),
        ("Load(a: complex) = a", "is not one of"),
        ("Load(a) = a ; quick", "not a trait"),
    ],
)
def test_a_wrong_line_is_named(grammar, tmp_path, line, message):
    shutil.copy(ROOT / "grammar" / "semantics.txt", tmp_path)
    with (tmp_path / "semantics.txt").open("a") as file:
        file.write(f"{line}\n")
    with pytest.raises(CodegenError, match=rf"semantics.txt:\d+: .*{message}"):
        *_, (_, _, _, variables) = jobs(grammar, tmp_path)
        variables["spell"](last := variables["table"].lines[-1], last.value)
