import math

import pytest

from spvtables._analysis.snapshot import Snapshot
from spvtables._analysis.values.composites import Composite
from spvtables._analysis.values.constants import Constants
from tests.support import module_of

PRELUDE = """
%bool = OpTypeBool %int = OpTypeInt 32 1 %uint = OpTypeInt 32 0 %i8 = OpTypeInt 8 1
%u64 = OpTypeInt 64 0 %float = OpTypeFloat 32 %half = OpTypeFloat 16
%ivec2 = OpTypeVector %int 2 %bvec2 = OpTypeVector %bool 2
%zero = OpConstant %int 0 %two = OpConstant %int 2 %minus7 = OpConstant %int -7
%minus1 = OpConstant %int -1 %least = OpConstant %int -2147483648 %n32 = OpConstant %int 32
%five = OpSpecConstant %int 5 OpDecorate %five SpecId 9 %huge = OpConstant %uint 4000000000
%odd = OpConstant %u64 0x1000001000000001
%yes = OpSpecConstantTrue %bool OpDecorate %yes SpecId 1 %no = OpConstantNull %bool
%third = OpConstant %float 0.333333343 %big = OpConstant %float -70000.5 %f0 = OpConstantNull %float
%pair = OpSpecConstantComposite %ivec2 %five %two %mask = OpSpecConstantComposite %bvec2 %no %yes
%same = OpConstantCompositeReplicateEXT %ivec2 %minus7 %null = OpConstantNull %ivec2
%undefined = OpUndef %ivec2 %long = OpTypeArray %ivec2 %huge %nulls = OpConstantNull %long
%size = OpConstantSizeOfEXT %int %int
"""


def value_of(text, given=None):
    value = Constants(Snapshot.of(module_of(f"{PRELUDE} {text}")), given).value(1)
    return [value.part(0), value.part(1)] if isinstance(value, Composite) else value


@pytest.mark.parametrize(
    ("operation", "expected"),
    [
        ("%int IAdd %five %minus7", -2),
        ("%uint ISub %two %five", 2**32 - 3),
        ("%int IMul %least %two", 0),
        ("%int SDiv %minus7 %two", -3),
        ("%int SRem %minus7 %two", -1),
        ("%int SMod %minus7 %two", 1),
        ("%uint UDiv %minus7 %two", 2**31 - 4),
        ("%uint UMod %minus7 %five", 4),
        ("%int SNegate %five", -5),
        ("%int Not %five", -6),
        ("%int BitwiseAnd %five %minus7", 1),
        ("%int BitwiseOr %five %two", 7),
        ("%int BitwiseXor %five %minus1", -6),
        ("%int ShiftLeftLogical %five %two", 20),
        ("%int ShiftRightLogical %minus7 %two", 2**30 - 2),
        ("%int ShiftRightArithmetic %minus7 %two", -2),
        ("%u64 SConvert %minus1", 2**64 - 1),
        ("%u64 UConvert %minus1", 2**32 - 1),
        ("%i8 SConvert %odd", 1),
        ("%bool SLessThan %minus7 %two", True),
        ("%bool ULessThan %minus7 %two", False),
        ("%bool SGreaterThanEqual %two %two", True),
        ("%bool INotEqual %two %two", False),
        ("%bool LogicalNot %no", True),
        ("%bool LogicalAnd %yes %no", False),
        ("%bool LogicalEqual %no %no", True),
        ("%int Select %no %size %five", 5),
        ("%float FAdd %third %big", -70000.1640625),
        ("%float FDiv %big %f0", -math.inf),
        ("%float FRem %big %big", -0.0),
        ("%float QuantizeToF16 %third", 0.333251953125),
        ("%half FConvert %big", -math.inf),
        ("%int ConvertFToS %big", -70000),
        ("%float ConvertUToF %odd", 2.0**60 + 2.0**37),
        ("%float ConvertSToF %minus7", -7.0),
        ("%int Bitcast %third", 0x3EAAAAAB),
        ("%u64 Bitcast %pair", 2 << 32 | 5),
        ("%ivec2 Bitcast %odd", [1, 0x10000010]),
        ("%ivec2 IMul %pair %same", [-35, -14]),
        ("%ivec2 Select %yes %pair %null", [5, 2]),
        ("%ivec2 Select %mask %pair %same", [-7, 2]),
        ("%ivec2 VectorShuffle %pair %same 0xFFFFFFFF 2", [None, -7]),
        ("%ivec2 VectorShuffle %undefined %pair 3 0", [2, None]),
        ("%ivec2 CompositeInsert %five %null 1", [0, 5]),
        ("%ivec2 CompositeInsert %five %undefined 0", [5, None]),
        ("%int CompositeExtract %nulls 3999999999 1", 0),
        ("%int CompositeExtract %same 1", -7),
        # Undefined, or up to the device.
        ("%int CompositeExtract %same 2", None),
        ("%int SDiv %five %zero", None),
        ("%int SDiv %least %minus1", None),
        ("%int ShiftLeftLogical %five %n32", None),
        ("%uint ConvertFToU %big", None),
        ("%int IAdd %size %five", None),
        ("%int IAdd %third %five", None),
        ("%int IAdd %1 %five", None),
    ],
)
def test_operation(operation, expected):
    assert repr(value_of(f"%1 = OpSpecConstantOp {operation}")) == repr(expected)


def test_an_insertion_into_a_long_array_keeps_the_rest():
    changed = "%2 = OpSpecConstantOp %long CompositeInsert %five %nulls 70000 1"
    extracted = f"{changed} %1 = OpSpecConstantOp %ivec2 CompositeExtract %2"
    assert (value_of(f"{extracted} 70000"), value_of(f"{extracted} 7")) == ([0, 5], [0, 0])


def test_given_values_replace_defaults():
    text = "%1 = OpSpecConstantOp %int Select %yes %two %five"
    assert (value_of(text), value_of(text, {1: False, 9: 64})) == (2, 64)


def test_a_long_chain_needs_no_recursion():
    steps = "".join(f"%{n} = OpSpecConstantOp %int IAdd %{n + 1} %two " for n in range(3000, 0, -1))
    assert value_of(f"%3001 = OpConstant %int 1 {steps}") == 6001
