import json
from pathlib import Path

import pytest

import spvtables as spv
from tests.support import CLEAN

TEXT = """\
OpCapability Shader
OpCapability Linkage
OpMemoryModel Logical GLSL450
%real = OpTypeFloat 32
%one = OpConstant %real 1
%fn = OpTypeFunction %real
; A comment that mentions OpNop.
%f = OpFunction %real None %fn
%start = OpLabel
  %sum = OpFAdd %real %one %start
OpReturnValue %sum
OpFunctionEnd
"""
GOOD = TEXT.replace("%one %start", "%one %one")


def test_a_valid_module_passes_in_silence(spvtables):
    Path("a.spv").write_bytes(CLEAN)
    result = spvtables("val", "--target-env", "vulkan1.3", "--scalar-block-layout", "a.spv")
    assert (result.status, result.out, result.err) == (0, b"", "")


@pytest.mark.parametrize("saved", [TEXT, "\ufeff" + TEXT.replace("\n", "\r\n")])
def test_assembly_is_quoted_with_its_own_lines_and_names(spvtables, saved):
    Path("a.spvasm").write_bytes(saved.encode())
    result = spvtables("val", "a.spvasm")
    assert result.status == 1
    assert result.err.splitlines() == [
        "a.spvasm:10:28: error[not-a-value]: OpFAdd's operand 2 must be a value, but %start is an OpLabel",
        "  10 | %sum = OpFAdd %real %one %start",
        "     |                          ^^^^^^",
    ]


def test_assembly_gets_the_version_of_the_environment_unless_it_states_one(spvtables):
    Path("a.txt").write_text(GOOD)
    Path("b.spvasm").write_text("; Version: 1.5\n" + GOOD)
    assert spvtables("val", "--target-env", "spv1.2", "a.txt").status == 0
    assert "is SPIR-V 1.5" in spvtables("val", "--target-env", "spv1.2", "b.spvasm").err


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_folder_as_json(spvtables, jobs):
    Path("in").mkdir()
    Path("in/a.spv").write_bytes(spv.assemble(TEXT))
    Path("in/b.spv").write_bytes(CLEAN)
    Path("in/c.spv").write_bytes(b"\xff" * 9)
    Path("d.spvasm").write_text("OpCapability Shader\nOpBogus")
    result = spvtables("val", "--json", "--jobs", jobs, "in", "d.spvasm", "gone.spv")
    files = [json.loads(line) for line in result.out.splitlines()]
    assert (result.status, result.err) == (1, "")
    assert [each["ok"] for each in files] == [False, True, False, False, False]
    first = files[0]["problems"][0]
    assert (first["rule"], first["index"], first["word"]) == ("not-a-value", 8, 4)
    assert files[3]["problems"][0]["line"] == 2


def test_strict_fails_on_a_warning(spvtables):
    Path("a.spv").write_bytes(CLEAN[:16] + b"\1\0\0\0" + CLEAN[20:])
    loose, strict = spvtables("val", "a.spv"), spvtables("val", "--strict", "a.spv")
    assert (loose.status, strict.status) == (0, 1)
    assert loose.err.startswith("a.spv: warning[header]: ")


def test_a_limit_and_a_wrong_call(spvtables):
    Path("a.spv").write_bytes(CLEAN)
    assert "error[limit]" in spvtables("val", "--max-id-bound", "3", "a.spv").err
    assert spvtables("val", "--max-id-bound", "-3", "a.spv").status == 2
    assert spvtables("val", "--target-env", "metal", "a.spv").status == 2


def test_explain_knows_the_rules(spvtables):
    assert b"OpPhi chooses" in b" ".join(spvtables("explain", "dominance").out.split())
    assert b"\noperand-type\n" in spvtables("explain", "rules").out
    assert "did you mean operand-type" in spvtables("explain", "operand-typ").err


def test_explain_shows_signatures_and_stages(spvtables):
    assert b"signature     T:plain<float> <- T T\n" in spvtables("explain", "OpFAdd").out
    assert b"signature     T:float<16|32>[] <- T\n" in spvtables("explain", "Sin").out
    assert b"void <- @String @String?\n" in spvtables("explain", "OpenCL.DebugInfo.100.35").out
    assert b"stages        Geometry\n" in spvtables("explain", "OpEmitVertex").out
