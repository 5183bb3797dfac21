"""Signatures at work, on the examples in tests/data/operations."""

import pytest

import spvtables as spv
from spvtables._binary.tables.sets import SETS_BY_MODULE, find_set
from spvtables._binary.tables.spellings import name_of
from spvtables._generated.signatures import TABLES
from tests.support import EXAMPLE_SHADERS, run_python
from tests.support.rule_cases import options_of
from tests.support.short_form import completed
from tests.support.sketch_variants import VERDICTS
from tests.support.sketches import Sketch, examples

# A sketch is one instruction in a function. These need more, and have stored cases or none.
WITHOUT_EXAMPLE = """
    OpGraphARM OpGraphConstantARM OpGraphEndARM OpGraphInputARM OpGraphSetOutputARM
    OpAliasDomainDeclINTEL OpAliasScopeDeclINTEL OpAliasScopeListDeclINTEL OpAsmINTEL OpAsmCallINTEL
    OpAsmTargetINTEL OpTaskSequenceCreateALTERA OpTypeVmeImageINTEL OpConstantPipeStorage
    OpCompositeConstructContinuedINTEL OpConstantCompositeContinuedINTEL
    OpSpecConstantCompositeContinuedINTEL DebugGraph DebugOperation DebugTensor DebugBreak
    DebugPrintf DebugSourceContinued DebugTypeInheritance
"""


def report_on(line):
    sketch = Sketch(line)
    return spv.validate(sketch.binary(), **options_of(sketch.validator_flags))


def said(line):
    report = report_on(line)
    return [each.message for each in report.problems], [each.message for each in report.warnings]


@pytest.mark.parametrize("table", examples())
def test_examples_pass_without_a_warning(table):
    assert {line: found for line in examples()[table] if any(found := said(line))} == {}


def test_every_signature_has_an_example():
    shown = set()
    for line in (line for lines in examples().values() for line in lines):
        set_name, _, name = line.split()[0].rpartition(":")
        shown.add((find_set(set_name).module, name) if set_name else ("", f"Op{name}"))
    signed = {
        (module, SETS_BY_MODULE[module].rows[number][0] if module else name_of("Op", number))
        for module, _, numbers in TABLES
        for number in numbers
    }
    assert {name for _, name in signed - shown} == set(WITHOUT_EXAMPLE.split())


@pytest.mark.parametrize("mark", "+-", ids=["valid", "invalid"])
def test_variants_get_the_stored_verdict(mark):
    lines = [each[2:] for each in VERDICTS.read_text().splitlines() if each[0] == mark]
    assert len(lines) > 300
    assert [line for line in lines if report_on(line).ok != (mark == "+")] == []


def test_a_line_that_is_not_enforced_only_warns():
    warning = "OpRoundFToTF32INTEL's float value is a vec3, but its result is a vec2"
    assert said("RoundFToTF32INTEL f32x2 <- f32x3 ; kernel") == ([], [warning])


def test_a_term_may_be_enforced_loosely_and_advised_strictly():
    problems, warnings = said("GroupNonUniformBallot u64x4 <- =3 bool")
    assert not problems
    assert warnings == [
        "OpGroupNonUniformBallot's result type is a u64vec4, but must be a 32-bit unsigned integer "
        "vector of 4 components"
    ]
    problems, warnings = said("GroupNonUniformBallot u32x3 <- =3 bool")
    assert (len(problems), warnings) == (1, [])


def test_a_specialised_size_fits_any_variable_but_no_stated_number():
    assert report_on("FConvert f32vs2 <- f16v3").ok
    assert not report_on("FConvert f32v2 <- f16v3").ok
    radii = "RayQueryGetIntersectionLSSRadiiNV Array(f32,{}) <- Pointer(#Private,RayQueryKHR) =1"
    assert report_on(radii.format("=2")).ok
    assert not report_on(radii.format("~2")).ok


def test_a_shader_loads_only_the_tables_that_it_needs():
    code = (
        "import sys, spvtables\n"
        f"assert spvtables.validate(spvtables.load({str(EXAMPLE_SHADERS / 'scale.spv')!r})).ok\n"
        "print(*(each.rpartition('.')[2] for each in sys.modules if '_generated.signatures.' in each))"
    )
    loaded = set(run_python("-c", code, text=True).stdout.split())
    assert "arithmetic" in loaded
    assert loaded <= {"arithmetic", "logic", "conversion", "composite"}


@pytest.mark.parametrize("pieces", [["ab\ncde\n"], ["ab\nc", "", "d", "e\n"], ["", "ab", "\ncde"]])
def test_a_line_of_source_may_be_split_between_strings(pieces):
    def is_valid(line, column):
        lines = ['%debug = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"']
        for number, piece in enumerate(pieces):
            use = "DebugSourceContinued" if number else "DebugSource %text0"
            lines.append(f'%text{number} = OpString "{piece}"')
            lines.append(f"%source{number} = OpExtInst %void %debug {use} %text{number} ; global")
        place = f"%uint_{line} %uint_{line} %uint_0 %uint_{column}"
        lines.append(f"%line = OpExtInst %void %debug DebugLine %source0 {place}")
        return spv.validate(spv.assemble(completed(lines))).ok

    places = [(line, column) for line in (1, 2, 3) for column in (3, 4, 5)]
    assert [each for each in places if is_valid(*each)] == [(1, 3), (2, 3), (2, 4)]
