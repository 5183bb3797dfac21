import json
import shutil

import pytest

import spvtables as spv
from tests.support import EXAMPLE_SHADERS, ROOT
from tests.support.device_cases import BY_TITLE, LAVAPIPE

PHONE = ("--device", "targets.json:phone")
DESKTOP = ("--device", "targets.json:desktop")


@pytest.fixture(autouse=True)
def files(tmp_path):
    for path in (*ROOT.glob("examples/devices/*"), EXAMPLE_SHADERS / "tint.spv"):
        shutil.copy(path, tmp_path)


def test_several_devices_give_a_table(spvtables):
    result = spvtables("val", "tint.spv", "twice.spv", "gone.spv", *PHONE, *DESKTOP, "-j2")
    assert result.status == 1
    assert result.out.decode().splitlines() == [
        "shader     phone       desktop",
        "tint.spv   ok          ok",
        "twice.spv  3 problems  ok",
        "gone.spv   1 problem   1 problem",
    ]
    assert result.err.count("shaderFloat64") == result.err.count("gone.spv") == 1
    assert spvtables("val", ".", *DESKTOP) == type(result)(0, b"", "")


def test_json_has_a_line_for_each_device(spvtables):
    lines = spvtables("val", "twice.spv", *PHONE, *DESKTOP, "--json").out.splitlines()
    found = [(each["path"], each["device"], each["ok"]) for each in map(json.loads, lines)]
    assert found == [("twice.spv", "phone", False), ("twice.spv", "desktop", True)]


def test_devices_of_one_name_are_told_apart(spvtables, tmp_path):
    for name in ("old.json", "a:new.json"):
        shutil.copy(LAVAPIPE, tmp_path / name)
    result = spvtables("val", "tint.spv", "--device", "old.json", "--device", "a:new.json")
    assert result.out.split()[:3] == [b"shader", b"old.json", b"a:new.json"]


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["--device", "targets.json"], 1, "FILE:PROFILE: phone, desktop"),
        (["--device", "gone.json:phone"], 1, "gone.json: error: No such file"),
        (["--device", "tint.spv"], 1, "is not JSON"),
        ([*PHONE, "--target-env", "opencl2.0"], 2, "a device runs Vulkan"),
        (["--json", "--format", "sarif"], 2, "not allowed with"),
    ],
)
def test_a_wrong_device_gets_its_cause(spvtables, arguments, status, cause):
    result = spvtables("val", "tint.spv", *arguments)
    assert (result.status, cause in result.err) == (status, True), result.err


def test_text_is_assembled_for_the_device(spvtables, tmp_path):
    text = spv.disassemble(spv.load(tmp_path / "tint.spv")).partition("Schema: 0")[2]
    (tmp_path / "tint.spvasm").write_text(text)
    assert spvtables("val", "tint.spvasm", *PHONE).status == 0


def with_source_name(folder, name):
    text = spv.disassemble(spv.load(folder / "twice.spv"))
    text = text.replace('OpString "examples/devices/twice.comp"', f'OpString "{name}"')
    (folder / "out").mkdir()
    (folder / "out/twice.spv").write_bytes(spv.assemble(text, target_env="vulkan1.1"))


@pytest.mark.parametrize("command", ["val", "pipeline"])
@pytest.mark.parametrize("recorded", ["twice.comp", "../twice.comp", "{}/twice.comp"])
def test_an_annotation_stands_at_the_source_line(spvtables, tmp_path, command, recorded):
    with_source_name(tmp_path, recorded.format(tmp_path))
    result = spvtables(command, "out/twice.spv", *PHONE, "--format", "github")
    first, _, last = result.out.decode().splitlines()
    assert result.status == 1
    assert first.startswith("::error file=out/twice.spv,title=device-limit::")
    assert last.startswith("::error file=twice.comp,line=9,title=device-feature::")


def test_a_name_from_a_module_cannot_start_a_command(spvtables, tmp_path):
    with_source_name(tmp_path, "a,b%\n::stop-commands::\r")
    lines = spvtables("val", "out/twice.spv", *PHONE, "--format", "github").out.splitlines()
    assert len(lines) == 3
    assert lines[2].startswith(rb"::error file=a%2Cb%25%0A%3A%3Astop-commands%3A%3A\r,line=9,")


def test_sarif_is_one_log_for_all_inputs(spvtables, tmp_path):
    with_source_name(tmp_path, "my shader.comp")
    shutil.copy(EXAMPLE_SHADERS / "mistake.spvasm", tmp_path)
    inputs = ("out/twice.spv", "mistake.spvasm", "gone.spv")
    result = spvtables("val", *inputs, *PHONE, "--format", "sarif")
    log = json.loads(result.out)
    (run,) = log["runs"]
    places = {each["ruleId"]: each["locations"][0]["physicalLocation"] for each in run["results"]}
    assert (result.status, log["version"]) == (1, "2.1.0")
    assert [each["id"] for each in run["tool"]["driver"]["rules"]] == sorted(places)
    assert places["device-feature"] == {
        "artifactLocation": {"uri": "my%20shader.comp"},
        "region": {"startLine": 9},
    }
    assert places["operand-type"]["region"] == {"startLine": 24, "startColumn": 36}
    assert places["unreadable"] == {"artifactLocation": {"uri": "gone.spv"}}
    result = spvtables("val", "tint.spv", "--format", "sarif")
    assert (result.status, json.loads(result.out)["runs"][0]["results"]) == (0, [])


def test_a_pipeline_against_several_devices(spvtables):
    result = spvtables("pipeline", "twice.spv", *PHONE, *DESKTOP)
    assert result.status == 1 and result.out.endswith(b"  3 problems  ok\n")
    assert spvtables("pipeline", "twice.spv", *DESKTOP).status == 0


def test_needs_of_a_folder_say_which_shader_needs_what(spvtables, tmp_path):
    for number in range(6):
        (tmp_path / f"ray{number}.spv").write_bytes(BY_TITLE["rayQuery"].binary())
    result = spvtables("needs", ".", "-j2")
    text = result.out.decode().replace("./", "")
    assert (result.status, text.splitlines()[0]) == (0, "Vulkan 1.2")
    assert "  shaderFloat64 in VkPhysicalDeviceFeatures\n    twice.spv: the type float64" in text
    assert "  VK_KHR_deferred_host_operations, which the others depend on\n" in text
    assert "and 1 more" in text and "tint.spv" not in text
    text = spvtables("needs", ".", "--all").out.decode()
    assert "ray5.spv" in text and "maxBoundDescriptorSets >= 1" in text


def test_needs_as_json(spvtables):
    result = spvtables("needs", "tint.spv", "twice.spv", "gone.spv", "--json")
    found = json.loads(result.out)
    assert (result.status, found["version"], found["features"]) == (1, "1.1", ["shaderFloat64"])
    assert [each["version"] for each in found["shaders"]] == ["1.0", "1.1"]
    assert (found["needs"][-1]["path"], found["needs"][-1]["source"]["line"]) == ("twice.spv", 9)


def test_needs_take_a_constant_that_only_one_shader_has(spvtables, tmp_path):
    (tmp_path / "sized.spv").write_bytes(BY_TITLE["maxComputeWorkGroupSize[0]"].binary(1024))
    assert b"Size[0] >= 2000" in spvtables("needs", ".", "--spec", "0=2000").out
    result = spvtables("needs", ".", "--spec", "width=1")
    assert (result.status, "no specialisation constant 'width'" in result.err) == (1, True)


def test_needs_fail_for_what_vulkan_lacks(spvtables, tmp_path):
    kernel = spv.assemble("OpCapability Kernel OpMemoryModel Logical OpenCL")
    (tmp_path / "kernel.spv").write_bytes(kernel)
    result = spvtables("needs", "kernel.spv")
    assert (result.status, b"Not available in Vulkan" in result.out) == (1, True)


def test_needs_fails_if_the_application_s_version_is_too_low(spvtables):
    result = spvtables("needs", "twice.spv", "--target-env", "vulkan1.0")
    assert (result.status, "needs Vulkan 1.1, so vulkan1.0" in result.err) == (1, True)
    assert spvtables("needs", "twice.spv", "--target-env", "vulkan1.1").status == 0


@pytest.mark.parametrize("command", ["val", "pipeline"])
def test_a_log_is_written_even_if_the_device_is_missing(spvtables, command):
    result = spvtables(command, "tint.spv", "--device", "gone.json", "--format", "github")
    assert result.status == 1
    assert result.out.startswith(b"::error file=gone.json,title=unreadable::No such file")
