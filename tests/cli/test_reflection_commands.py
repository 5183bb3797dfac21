import json
import shutil
from pathlib import Path

import pytest

import spvtables as spv
from tests.support import DATA, EXAMPLE_SHADERS
from tests.support.shaders import PROGRAMS, STAGES, block, case, compiled

RESOURCES = DATA / "shaders" / "resources.spv"
LAYOUTS = PROGRAMS / "layouts.spv"
QUAD, TINT = EXAMPLE_SHADERS / "quad.spv", EXAMPLE_SHADERS / "tint.spv"


def rows_of(result):
    return [" ".join(line.split()) for line in result.out.decode().splitlines()]


def test_info(spvtables):
    result = spvtables("info", RESOURCES)
    rows = rows_of(result)
    slots = [row[:3] for row in rows if "_BUFFER " in row]
    assert slots == ["0 0", "0 1", "0 1", "2 3", "2 4"]
    assert "0 1 STORAGE_BUFFER 1 read-only reads weights Weights main -" in rows
    assert "64 48 warp mat2x3 - 16 row yes" in rows
    assert (result.status, result.err) == (0, "")
    assert "3-6 .frame mat4 -" in rows_of(spvtables("info", PROGRAMS / "block-locations.spv"))


def test_info_as_json(spvtables):
    summary = json.loads(spvtables("info", RESOURCES, "--json").out)
    pointer = summary["types"][str(summary["push_constants"][0]["type"])]["members"][0]["type"]
    node = summary["types"][str(summary["types"][str(pointer)]["element"])]
    assert (node["name"], node["members"][0]["type"]) == ("Node", pointer)
    assert (summary["header"]["version"], summary["opcodes"]["OpFunction"]) == ("1.5", 2)
    assert summary["resources"][0]["stages"] == ["FRAGMENT"]


def test_info_on_many_files(spvtables):
    Path("all").mkdir()
    shutil.copy(QUAD, "all")
    Path("all/bad.spv").write_bytes(b"nonsense")
    result = spvtables("info", "all", TINT, "--json")
    lines = [json.loads(line) for line in result.out.splitlines()]
    assert [(Path(each["path"]).name, each["entry_points"][0]["model"]) for each in lines] == [
        ("quad.spv", "Vertex"),
        ("tint.spv", "Fragment"),
    ]
    assert (result.status, result.err.count("bad.spv: error")) == (1, 1)
    assert f"==> {TINT} <==" in rows_of(spvtables("info", QUAD, TINT))


def test_info_warns_wherever_a_module_is_cut(spvtables):
    module = spv.load(TINT)
    while len(module):
        del module[-1]
        spv.save(module, "cut.spv")
        result = spvtables("info", "cut.spv")
        assert (result.status, "warning: the module seems cut short" in result.err) == (0, True)
        result = spvtables("layout", "cut.spv")
        assert (result.status, result.out) == (1, b"")
        assert "error: the module seems cut short" in result.err


def test_layout(spvtables):
    rows = rows_of(spvtables("layout", LAYOUTS))
    assert [row for row in rows if "bytes" in row] == [
        "Scene scene (set 0, binding 0): 240 bytes",
        "Packed packed_data (set 0, binding 1): 16 bytes, and 12 for each element",
        "Push push (push constants): 24 bytes",
        "Node (through a pointer): 12 bytes",
    ]
    assert {"16 12 4 eye vec3 - - -", "192 8 8 lights[0].on uvec2 - - -"} <= set(rows)
    (push,) = json.loads(spvtables("layout", LAYOUTS, "--json", "--block", "push").out)
    assert (push["size"], push["members"][0]["offset"]) == (24, 16)
    assert "did you mean" in spvtables("layout", LAYOUTS, "--block", "Sceen").err


def test_layout_as_c(spvtables):
    assert spvtables("layout", LAYOUTS, "--c", "--prefix", "x_", "-o", "a.h").status == 0
    header = Path("a.h").read_text()
    assert [header.count(f"}} x_{name};") for name in ("Scene", "Light", "Push", "Node")] == [1] * 4
    spv.save(block("a float"), "bad.spv")
    result = spvtables("layout", "bad.spv", "--c", "-o", "a.h")
    assert (result.status, Path("a.h").read_text()) == (1, header)
    assert "bad.spv: error: B: a: it has no Offset" in result.err


def test_pipeline(spvtables):
    result = spvtables("pipeline", QUAD, TINT)
    assert "0 1 UNIFORM_BUFFER 1 VERTEX, FRAGMENT reads tint Tint" in rows_of(result)
    assert (result.status, result.err) == (0, "")
    result = spvtables("pipeline", QUAD, RESOURCES)
    assert (result.status, "error[missing-output]: the fragment stage" in result.err) == (1, True)
    result = spvtables("pipeline", QUAD, RESOURCES, "--json", "--spec", "lamps=0x10", "--spec=8=.5")
    data = json.loads(result.out)
    assert (result.status, data["spec_data"]) == (1, "100000000000003f")
    assert [each["count"] for each in data["bindings"] if each["names"] == ["shadows"]] == [16]


def test_pipeline_chooses_entry_points(spvtables):
    spv.save(case("same-name.spvasm"), "a.spv")
    for choice, bindings in (("main", [0, 1]), ("fragment", [1])):
        data = json.loads(spvtables("pipeline", f"a.spv:{choice}", "--json").out)
        assert [each["binding"] for each in data["bindings"]] == bindings


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ([f"{QUAD}:other"], 1, "quad.spv: error: there is no entry point 'other'"),
        ([QUAD, "none.spv"], 1, "none.spv: error"),
        ([QUAD, "--spec", "3=1"], 1, "there is no specialisation constant 3"),
        ([QUAD, "--spec", "3"], 2, "expected ID=VALUE"),
    ],
)
def test_pipeline_refuses(spvtables, arguments, status, message):
    result = spvtables("pipeline", *arguments)
    assert (result.status, result.out, message in result.err) == (status, b"", True)


def test_pipeline_as_c(spvtables):
    assert spvtables("pipeline", QUAD, TINT, "--c", "--prefix", "q_", "-o", "a.h").status == 0
    header = Path("a.h").read_text()
    assert header.count("} q_Tint;") == header.count("} q_Push;") == 1
    for macro in ("TINT_SET 0", "TINT_BINDING 1", "IN_CORNER_LOCATION 1", "PUSH_VERTEX_SIZE 64"):
        assert f"#define Q_{macro}\n" in header
    result = spvtables(
        "pipeline", STAGES / "slot.vert.spv", STAGES / "stale.frag.spv", "--c", "-o", "a.h"
    )
    assert (result.status, Path("a.h").read_text()) == (1, header)
    assert b"#define LAMPS_SPEC_ID " in spvtables("pipeline", RESOURCES, "--c").out


def test_pipeline_on_a_module_that_is_cut_short(spvtables):
    module = spv.load(TINT)
    while len(module):
        del module[-1]
        spv.save(module, "cut.spv")
        assert spvtables("pipeline", "cut.spv").status == 1


def test_pipeline_takes_a_list_for_an_array_of_data(spvtables):
    Path("a.spv").write_bytes(spv.assemble((DATA / "edits" / "data.spvasm").read_text()))
    result = spvtables("pipeline", "a.spv", "--json", "--spec", "table=[1, 0x20]")
    assert json.loads(result.out)["spec_data"] == "0100000020000000"


@pytest.mark.parametrize("name", ["mat.comp", "mat.hlsl"])
def test_majorness_is_that_of_the_source(spvtables, name):
    """Both languages store by columns unless told otherwise, which SPIR-V calls RowMajor for HLSL."""
    assert "0 64 0 m mat4 16 column" in rows_of(spvtables("layout", STAGES / f"{name}.spv"))
    assert "0 64 m mat4 16 column yes" in rows_of(spvtables("info", STAGES / f"{name}.spv"))


def test_a_stripped_module_tells_its_language_by_its_compiler(spvtables):
    module = compiled("wrapped.slang")
    spv.edit.strip_debug(module)
    spv.save(module, "a.spv")
    majors = [
        [row.split()[-1] for row in rows_of(spvtables("layout", each)) if "mat3x4[2] 48" in row]
        for each in ("a.spv", STAGES / "wrapped.slang.spv")
    ]
    assert majors == [["row"], ["row"]]


def test_layout_spells_a_block_out_once(spvtables):
    rows = rows_of(spvtables("layout", STAGES / "many-variables.spv"))
    assert sum(row.startswith("396 4 ") for row in rows) == 1
    assert sum(row.startswith("the same members as") for row in rows) == 99
    first, *rest = json.loads(spvtables("layout", STAGES / "many-variables.spv", "--json").out)
    assert {each["same_as"] for each in rest} == {0} and rest[0]["members"] == first["members"]


def test_info_lists_a_few_of_many_entry_points(spvtables):
    path = STAGES / "many-entry-points.spv"
    assert sum(row.endswith("e6, e7, ...") for row in rows_of(spvtables("info", path))) == 200


def test_info_lists_imports_and_exports(spvtables):
    text = """OpCapability Shader OpCapability Linkage OpMemoryModel Logical GLSL450
        OpDecorate %f LinkageAttributes "halve" Import  %float = OpTypeFloat 32
        %fn = OpTypeFunction %float %float
        %f = OpFunction %float None %fn  %x = OpFunctionParameter %float  OpFunctionEnd"""
    Path("a.spv").write_bytes(spv.assemble(text))
    rows = rows_of(spvtables("info", "a.spv"))
    assert "Imports" in rows and "halve float(float)" in rows and "Exports" not in rows


def test_pipeline_annotates_the_line_that_reads(spvtables):
    reader = """OpEntryPoint Fragment %main "main" %a  %file = OpString "fog.frag"
        OpDecorate %a Location 9  %void = OpTypeVoid  %fn = OpTypeFunction %void
        %float = OpTypeFloat 32  %in = OpTypePointer Input %float  %a = OpVariable %in Input
        %main = OpFunction %void None %fn  %start = OpLabel
        OpLine %file 7 0  %x = OpLoad %float %a  OpReturn  OpFunctionEnd"""
    Path("a.spv").write_bytes(spv.assemble(reader))
    result = spvtables("pipeline", "a.spv", QUAD, "--format", "github")
    assert result.out.startswith(b"::error file=fog.frag,line=7,title=missing-output::the fragment")
    assert (result.status, result.out.endswith(b"(in a.spv)\n")) == (1, True)
    assert "\n  fog.frag:7" in spvtables("pipeline", QUAD, "a.spv").err
    for other, rules in ((TINT, []), ("a.spv", ["missing-output"]), ("none.spv", ["unreadable"])):
        result = spvtables("pipeline", QUAD, other, "--format", "sarif")
        (run,) = json.loads(result.out)["runs"]
        assert ([each["ruleId"] for each in run["results"]], result.status) == (rules, len(rules))
