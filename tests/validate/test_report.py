import pickle
import struct

import pytest

import spvtables as spv
from spvtables._validate import registry
from tests.support import CLEAN, DATA
from tests.support.short_form import completed


def module(*lines, version="spv1.6"):
    return spv.decode(spv.assemble(completed(list(lines)), target_env=version))


def with_header_word(data, place, word):
    return data[: 4 * place] + struct.pack("<I", word) + data[4 * place + 4 :]


def rules(data, **options):
    return [problem.rule for problem in spv.validate(data, **options).problems]


MIXED = (
    'OpName %sum "sum"',
    'OpName %normal "normal"',
    '%file = OpString "blur.frag"',
    'OpSource GLSL 450 %file "void main() {\n#line 31\n  sum = color + normal;\n}"',
    "%normal = OpCopyObject %v3float %null_v3float",
    "OpLine %file 31 7",
    "%sum = OpFAdd %v4float %null_v4float %normal",
)


def test_a_problem_points_at_the_operand_its_definition_and_the_source():
    broken = module(*MIXED)
    (problem,) = spv.validate(broken).problems
    assert problem.instruction is broken.find(spv.Op.FAdd)[0] is broken[problem.index]
    assert problem.source == spv.SourceLocation("blur.frag", 31, 7, "  sum = color + normal;")
    assert str(problem).splitlines() == [
        "error[operand-type]: OpFAdd's operand 2 is a vec3, but its result is a vec4",
        "  19 | %sum = OpFAdd %v4float %9 %normal",
        "     |                           ^^^^^^^",
        "  17 | %normal = OpCopyObject %v3float %7",
        "  from blur.frag:31: sum = color + normal;",
    ]


def test_check_raises_and_everything_pickles():
    report = spv.validate(module(*MIXED))
    assert not report.ok and not report
    with pytest.raises(spv.SpirvError, match="operand 2 is a vec3") as raised:
        report.check()
    assert raised.value.problems == report.problems
    assert pickle.loads(pickle.dumps(report)) == report
    assert pickle.loads(pickle.dumps(raised.value)).problems == report.problems
    assert spv.validate(CLEAN).check() is None


def test_a_warning_fails_only_a_strict_check():
    report = spv.validate(with_header_word(CLEAN, 4, 1))
    assert report.ok and [each.rule for each in report.warnings] == ["header"]
    report.check()
    with pytest.raises(spv.ValidationError, match="reserved"):
        report.check(strict=True)


def test_independent_problems_come_together_and_consequences_do_not():
    broken = module(
        "%a = OpFNegate %int %float_1",
        "%follows = OpFAdd %float %a %a",
        "%b = OpFNegate %float %missing",
        "%again = OpFNegate %float %missing",
        "%c = OpIAdd %int %int_1 %true",
    )
    found = spv.validate(broken).problems
    assert [each.instruction.name for each in found] == ["OpFNegate", "OpFNegate", "OpIAdd"]


def test_instructions_that_are_alike_are_each_reported_up_to_the_limit():
    lines = [f"%a{n} = OpIAdd %int %int_1 %{'true' if n % 2 else 'int_1'}" for n in range(210)]
    report = spv.validate(module(*lines))
    assert (len(report.problems), report.omitted) == (100, 5)
    assert "5 more" in str(report)


@pytest.mark.parametrize(
    ("data", "rule"),
    [
        (b"", "unreadable"),
        (CLEAN[:-6], "unreadable"),
        (CLEAN + CLEAN, "unreadable"),
        (CLEAN + bytes(8), "unreadable"),
        (with_header_word(CLEAN, 1, 0x10700), "header"),
        (with_header_word(CLEAN, 1, 0x10001), "header"),
        (with_header_word(CLEAN, 3, 5), "id-bound"),
        (with_header_word(CLEAN, 3, 1 << 30), "limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_binary_gets_a_report(data, rule):
    assert rules(data) == [rule]


def test_the_environment_limits_the_version():
    assert rules(module(version="spv1.4"), target_env="vulkan1.1") == ["header"]
    assert rules(module(version="spv1.4"), target_env="vulkan1.1spv1.4") == []


def test_limits_whose_flags_the_reference_lacks():
    nested = module("%inner = OpTypeStruct %float", "%outer = OpTypeStruct %inner")
    assert (rules(nested, max_struct_depth=1), rules(nested, max_struct_depth=2)) == (["limit"], [])
    switch = module(
        "OpSelectionMerge %end None", "OpSwitch %int_1 %end 1 %end 2 %end", "%end = OpLabel"
    )
    assert rules(switch, max_switch_branches=1) == ["limit"]
    assert rules(switch, max_switch_branches=2) == []


def test_wrong_calls():
    with pytest.raises(spv.UnknownNameError, match=r"vulkan1\.3"):
        spv.validate(CLEAN, target_env="vulkan13")
    with pytest.raises(TypeError, match="max_id_bound"):
        spv.validate(CLEAN, max_id_bound="7")
    with pytest.raises(TypeError, match="load"):
        spv.validate("shader.spv")


def test_it_follows_edits_and_byte_order():
    edited = module("%a = OpFNegate %float %float_1")
    edited.header = edited.header.replace(byte_order="big")
    assert rules(spv.encode(edited)) == rules(edited) == []
    edited.remove(edited.find(spv.Op.Constant)[0])
    assert rules(edited) == ["undefined-id"]


@pytest.mark.parametrize("place", ["MODULE_CHECKS", "check_blocks"])
def test_a_check_that_cannot_finish_vouches_for_nothing(monkeypatch, no_check_crashes, place):
    def _faulty_check(v):
        return v.snapshot.words[1 << 30]

    registry.load_checks()
    faulty = [_faulty_check] if place.isupper() else _faulty_check
    monkeypatch.setattr(f"spvtables._validate.driver.{place}", faulty)
    with pytest.raises(AssertionError, match="crashed"):
        spv.validate(CLEAN)
    monkeypatch.setattr("spvtables._validate.driver._report_misstep", no_check_crashes)
    report = spv.validate(CLEAN)
    assert (report.ok, [each.rule for each in report.problems]) == (False, ["check-failed"])
    assert "IndexError" in report.problems[0].message


def test_a_memory_model_after_the_functions():
    report = spv.validate(spv.assemble((DATA / "edits/late-memory-model.spvasm").read_text()))
    assert {each.rule for each in report.problems} == {"section-order"}


def test_text_from_the_module_cannot_drive_a_terminal():
    lines = [line.replace("blur", "\x1b[2J").replace("color +", "\x07") for line in MIXED]
    text = str(
        spv.validate(
            module(*lines, "%s = OpTypeStruct", 'OpName %s "\x1b[0m"', "%t = OpFNegate %s %undef_s")
        )
    )
    assert "\\x1b[2J" in text and "\\x1b[0m" in text
    assert all(line.isprintable() for line in text.splitlines())


def test_a_module_keeps_its_analyses_after_it_is_validated():
    shader = module(*MIXED)
    first = rules(shader)
    assert first
    assert rules(shader) == first
