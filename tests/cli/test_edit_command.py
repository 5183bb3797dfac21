import shutil

import pytest

import spvtables as spv
from tests.support import DATA, EXAMPLE_SHADERS

TINT, FLOW = EXAMPLE_SHADERS / "tint.spv", DATA / "shaders" / "flow.spv"
SOME, GROWN, VARIANT = (
    DATA / "edits" / f"{name}.spv"
    for name in ("freeze-some.comp", "grown-array.comp", "variant.frag")
)


@pytest.mark.parametrize(
    ("shader", "flags", "present", "absent"),
    [
        (
            TINT,
            ["--remap-binding", "0:0=0:1", "--remap-binding=0:1=0:0"],
            "%picture Binding 1",
            "%picture Binding 0",
        ),
        (
            TINT,
            ["--remap-binding", "0:0=0:1", "--allow-shared-slots"],
            "%picture Binding 1",
            "Binding 0",
        ),
        (TINT, ["--shift", "t:0=0x10", "--shift-set", "0=2"], "%picture Binding 18", "Binding 0"),
        (
            TINT,
            ["--shift", "Uniform-Buffer=7", "--move-set", "0=3"],
            "%tint Binding 8",
            "DescriptorSet 0",
        ),
        (TINT, ["--rename-entry-point", "main=a=b"], '%main "a=b"', 'Fragment %main "main"'),
        (TINT, ["--set-decoration", "%picture=Binding,9"], "%picture Binding 9", "Binding 0"),
        (
            TINT,
            ["--set-decoration", "Tint.0=BuiltIn,FragCoord", "--allow-invalid"],
            "%Tint 0 BuiltIn FragCoord",
            "Flat",
        ),
        (TINT, ["--set-decoration", "13=UserSemantic,A"], '%picture UserSemantic "A"', "Flat"),
        (
            TINT,
            ["--add", "%half = OpConstant %float 0.5", "--add", 'OpName %half "%h"'],
            "%_h = OpConstant %float 0.5",
            "Flat",
        ),
        (TINT, ["--replace-uses", "20=19", "--remove", "20"], "%19", "Sqrt"),
        (TINT, ["--split-block", "20", "--validate"], "OpBranch", "Flat"),
        (
            TINT,
            ["--add", "%f = OpTypeFloat 64", "--declare-missing"],
            "OpCapability Float64",
            "Flat",
        ),
        (
            TINT,
            ["--add", "%f = OpTypeBool", "--remove-unused", "--keep-resources"],
            "%tint",
            "Bool",
        ),
        (
            FLOW,
            [
                "--set-spec-constant",
                "1=51",
                "--set-spec-constant",
                "2=true",
                "--freeze-spec-constants",
            ],
            "OpConstant %int 51",
            "SpecId",
        ),
        (DATA / "shaders" / "resources.spv", ["--strip-nonsemantic"], "OpName", "NonSemantic"),
        (TINT, ["--add", "%f = OpTypeFloat 64"], "OpCapability Float64", "Flat"),
        (TINT, ["--replace-uses", "20=7", "--allow-invalid"], "%v4float\n", "Flat"),
        (SOME, ["--set-spec-constant", "FANCY=true"], "%FANCY = OpSpecConstantTrue", "False"),
        (
            SOME,
            ["--set-spec-constant", "1=true", "--freeze-spec-constants", "--only-given"],
            "SpecId 0",
            "SpecId 1",
        ),
        (VARIANT, ["--freeze-spec-constants", "--optimize"], "%base", "%detail"),
        (VARIANT, ["--freeze-spec-constants", "--optimize", "--keep-resources"], "%detail", "Bool"),
        (GROWN, ["--set-version", "1.5"], "StorageBuffer", "BufferBlock"),
        (GROWN, ["--set-version", "vulkan1.1spv1.4"], "Version: 1.4", "BufferBlock"),
        (
            GROWN,
            ["--set-spec-constant", "4=5", "--set-decoration", "Filter.1=Offset,20"],
            "t 5",
            "t 8",
        ),
        (TINT, ["--keep-entry-point", "main:fragment", "--add", "%b = OpTypeBool"], "main", "Bool"),
        (TINT, ["--keep-entry-point", "none", "--ignore-missing"], "OpEntryPoint", "Flat"),
        (TINT, ["--strip-debug", "--compact-ids"], "OpEntryPoint Fragment %2", "OpName"),
    ],
)
def test_each_edit(spvtables, shader, flags, present, absent):
    result = spvtables("edit", shader, *flags)
    assert (result.status, result.err) == (0, "")
    text = spv.disassemble(result.out)
    assert (present in text, absent in text) == (True, False)


@pytest.mark.parametrize(
    ("flags", "status", "message"),
    [
        ([], 2, "name an edit"),
        (["--remap-binding", "0=1"], 2, "expected SET:BINDING"),
        (["--move-set", "0"], 2, "expected an ="),
        (["--move-set", "0=-1"], 2, "unsigned"),
        (["--move-set", "0=1", "--move-set", "0=2"], 2, "two values"),
        (["--shift", "samplr=1"], 2, "did you mean sampler"),
        (["--set-spec-constant", "1=x"], 2, "true or false"),
        (["--set-decoration", "tint=Bindng,1"], 2, "did you mean Binding"),
        (["--keep-resources", "--compact-ids"], 2, "goes with"),
        (["--declare-missing", "--target-env", "metal"], 2, "metal"),
        (["--remap-binding", "0:0=0:1"], 1, "would both have set 0 and binding 1"),
        (["--remap-binding", "5:0=0:1"], 1, "no resource has set 5"),
        (["--remove", "pictur"], 1, "did you mean picture"),
        (["--remove", "picture"], 1, "still used"),
        (["--set-decoration", "tint=Binding,x"], 1, "expected a number"),
        (["--add", "OpNothing"], 1, "cannot add"),
        (["--add", 'OpName %nobody "a"'], 1, "no id 'nobody'"),
        (["--add", "%f = OpTypeFloat 32", "--validate"], 1, "not valid"),
        (["--replace-uses", "20=7"], 1, "--allow-invalid writes it"),
        (["--set-decoration", "Tint.0=Offset,2"], 1, "not valid for vulkan1.0"),
        (["--set-version", "1.4", "--target-env", "vulkan1.1"], 1, "not valid for vulkan1.1"),
        (["--set-version", "1.9"], 2, "expected 1.0 to 1.6"),
        (["--compact-ids", "--validate", "--allow-invalid"], 2, "not allowed with"),
        (["--freeze-spec-constants", "--only-given"], 2, "goes with"),
        (["--set-spec-constant", "fog=1"], 1, "no specialisation constant has the name 'fog'"),
        (["--keep-entry-point", "main:vertex"], 1, "no entry point"),
    ],
)
def test_refusals(spvtables, tmp_path, flags, status, message):
    result = spvtables("edit", TINT, "-o", "out.spv", *flags)
    assert (result.status, list(tmp_path.iterdir())) == (status, [])
    assert message in result.err


@pytest.mark.parametrize("more", [[], ["--freeze-spec-constants"], ["--validate"]])
def test_a_good_file_is_not_replaced_by_a_bad_one(spvtables, more):
    shutil.copy(GROWN, "a.spv")
    result = spvtables("edit", "a.spv", "--set-spec-constant", "TAPS=5", "-o", "a.spv", *more)
    assert (result.status, "member 1 of" in result.err) == (1, True)
    assert spv.load("a.spv") == spv.load(GROWN)


def test_an_invalid_input_is_edited_unless_validity_is_demanded(spvtables):
    module = spv.load(TINT)
    del module[0]
    spv.save(module, "a.spv")
    assert spvtables("edit", "a.spv", "--compact-ids").status == 0
    assert spvtables("edit", "a.spv", "--compact-ids", "--validate").status == 1
    assert spvtables("edit", "a.spv", "--declare-missing", "--validate").status == 0


def test_a_folder_in_place(spvtables, tmp_path):
    for each in (TINT, FLOW):
        shutil.copy(each, tmp_path)
    flags = ["edit", ".", "--out-dir", ".", "--set-spec-constant", "1=9"]
    assert "1 written, 1 failed" in spvtables(*flags).err
    assert (
        spvtables(
            *flags, "--ignore-missing", "--remap-binding", "0:1=4:4", "--rename-entry-point", "a=b"
        ).status
        == 0
    )
    assert spv.reflect(spv.load("tint.spv")).resources[1].set == 4
    assert 9 in [each.default for each in spv.reflect(spv.load("flow.spv")).spec_constants]
