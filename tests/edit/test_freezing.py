import numpy
import pytest

import spvtables as spv
from spvtables import Op, edit
from tests.support import DATA, lines_of, module_of

CONSTANTS = """OpDecorate %10 SpecId 1 OpDecorate %10 RelaxedPrecision
OpDecorate %9 SpecId 2 %9 = OpDecorationGroup OpGroupDecorate %9 %11
%1 = OpTypeInt 32 1 %2 = OpTypeBool %3 = OpTypeVector %1 2
%10 = OpSpecConstant %1 6 %11 = OpSpecConstantFalse %2 %12 = OpConstant %1 2
%13 = OpSpecConstantComposite %3 %10 %12"""


def frozen(text, values=None):
    module = module_of(f"{CONSTANTS} {text}")
    edit.freeze_spec_constants(module, values)
    return module


def value(module, id):
    definition = module.definition(id)
    if definition.opcode == Op.ConstantComposite:
        return [value(module, each) for each in definition.operands]
    return definition.operands[0] if definition.opcode == Op.Constant else definition.name


def test_values_and_defaults():
    module = frozen("", {2: numpy.True_})
    assert [value(module, id) for id in (10, 11, 13)] == [6, "OpConstantTrue", [6, 2]]
    assert [each.decoration.name for id in (10, 11) for each in module.decorations(id)] == [
        "RelaxedPrecision"
    ]


@pytest.mark.parametrize(
    ("operation", "expected"),
    [
        ("%20 = OpSpecConstantOp %1 SDiv %10 %12", -3),
        ("%20 = OpSpecConstantOp %2 SLessThan %10 %12", "OpConstantTrue"),
        ("%20 = OpSpecConstantOp %2 IEqual %10 %12", "OpConstantFalse"),
        ("%20 = OpSpecConstantOp %3 IMul %13 %13", [49, 4]),
        ("%19 = OpSpecConstantOp %1 SNegate %10 %20 = OpSpecConstantComposite %3 %19 %10", [7, -7]),
        (
            "%4 = OpTypeStruct %3 %3 %19 = OpConstantNull %4"
            " %20 = OpSpecConstantOp %4 CompositeInsert %10 %19 1 0",
            ["OpConstantNull", [-7, 0]],
        ),
        ("%19 = OpConstant %1 0 %20 = OpSpecConstantOp %1 SDiv %10 %19", "OpSpecConstantOp"),
        (
            "%19 = OpSpecConstantOp %1 SDiv %10 %99 %20 = OpSpecConstantComposite %3 %19 %10",
            "OpSpecConstantComposite",
        ),
        (
            "%20 = OpSpecConstantComposite %3 %10 OpSpecConstantCompositeContinuedINTEL %10",
            "OpSpecConstantComposite",
        ),
    ],
)
def test_folding(operation, expected):
    module = frozen(operation, {1: -7})
    assert value(module, 20) == expected
    defined = {99}
    for each in module[module.index(module.definition(1)) :]:
        assert defined.issuperset(each.ids)
        defined.add(each.result_id)


def test_a_huge_result_stays_an_operation():
    module = frozen("""%4 = OpConstant %1 2000000000 %5 = OpTypeArray %1 %4 %6 = OpConstantNull %5
        %20 = OpSpecConstantOp %5 CompositeInsert %10 %6 1""")
    assert value(module, 20) == "OpSpecConstantOp"


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({1: 1, 7: 1}, "SpecId 7"),
        ({2: 2}, "is a boolean"),
        ({1: 0}, "would have 0 elements"),
        ({1: 2}, "lists 1 elements, but its array would have 2"),
    ],
)
def test_refusals(values, message):
    text = f"{CONSTANTS} %5 = OpTypeArray %1 %10 %6 = OpConstantComposite %5 %12"
    module = module_of(text)
    with pytest.raises(spv.EditError, match=message):
        edit.freeze_spec_constants(module, values)
    assert lines_of(module) == lines_of(module_of(text))
    edit.freeze_spec_constants(module, {1: 1})


def test_a_real_shader():
    module = spv.load(DATA / "shaders" / "flow.spv")
    edit.freeze_spec_constants(module, {0: 64})
    face = spv.reflect(module)
    assert (face.entry_points[0].local_size[0], face.spec_constants) == (64, [])
    assert "Spec" not in spv.disassemble(module)
    assert spv.validate(module).ok


@pytest.mark.parametrize(
    "size",
    [
        "OpDecorate %13 BuiltIn WorkgroupSize",
        'OpEntryPoint GLCompute %30 "a" OpExecutionModeId %30 LocalSizeId %10 %12 %12',
    ],
)
def test_an_empty_workgroup_is_refused(size):
    module = module_of(f"{size} {CONSTANTS}")
    with pytest.raises(spv.EditError, match="%10 would make a workgroup empty"):
        edit.freeze_spec_constants(module, {1: 0})
    edit.freeze_spec_constants(module, {1: 1})
