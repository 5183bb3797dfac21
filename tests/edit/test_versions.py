"""`set_version`. The cases of tests/data/edits/versions.txt are also held against spirv-val."""

import pytest

import spvtables as spv
from spvtables import Op, edit
from tests.support import EXAMPLE_SHADERS, SHADERS
from tests.support.named_ids import named
from tests.support.random_edits import vulkan_for
from tests.support.version_cases import CASES


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.title)
def test_a_case(case):
    module = case.module()
    assert spv.validate(module).problems == []
    if case.refusal:
        with pytest.raises(spv.EditError, match=case.refusal):
            edit.set_version(module, case.new)
        assert module == case.module()
        return
    edit.set_version(module, case.new)
    text = spv.disassemble(module, indent=False)
    assert [each for each in case.present + case.absent if each in text] == case.present, text
    assert (module.header.version, spv.validate(module).problems) == (case.new, [])


@pytest.mark.parametrize(
    "path", [e for e in SHADERS if "examples" in e.parts], ids=lambda e: e.name
)
def test_there_and_back(path):
    module, original = spv.load(path), spv.load(path)
    for version in ((1, 6), (1, 4), (1, 3), (1, 5), original.header.version):
        edit.set_version(module, version)
        assert spv.validate(module, target_env=vulkan_for(version)[1]).problems == []
        assert spv.layout_changes(spv.reflect(original), spv.reflect(module)) == []


def test_the_results_stay_the_same():
    numpy = pytest.importorskip("numpy")
    case = next(each for each in CASES if each.title == "composites are selected by parts")
    results = []
    for version in ((1, 4), (1, 0), (1, 6)):
        edit.set_version(module := case.module(), version)
        given = numpy.array([1, 2, 3, 4, 5, 6, 7, 8], numpy.uint32)
        results.append(spv.run(module, {(0, 0): given}, groups=(1, 1, 1))[0, 0].tolist())
    assert results == [[5, 6, 7, 8, 5, 6, 7, 8]] * 3


def test_a_header_that_was_set_by_hand_is_no_obstacle():
    module = spv.load(EXAMPLE_SHADERS / "scale.spv")
    module.header = module.header.replace(version=(1, 5))
    assert not spv.validate(module).ok
    edit.set_version(module, (1, 4))
    assert spv.validate(module).ok


def test_a_broken_module_is_not_rewritten():
    module, _ = named("%x = OpFAdd %float %int_1 %nothing")
    with pytest.raises(spv.EditError, match=r"too broken.*no instruction defines"):
        edit.set_version(module, (1, 0))
    module, _ = named("%x = OpCopyLogical %float %int_1", (1, 4))
    with pytest.raises(spv.EditError, match=r"too broken.*OpCopyLogical"):
        edit.set_version(module, (1, 0))


def test_a_module_with_another_mistake_is_moved():
    module, _ = named("%x = OpFAdd %float %int_1 %int_1")
    edit.set_version(module, (1, 0))
    assert (module.header.version, len(module.find(Op.FAdd))) == ((1, 0), 1)


@pytest.mark.parametrize("version", [(1, 7), (2, 0), "1.3", 1.3, (1,)])
def test_a_version_that_there_is_not(version):
    with pytest.raises(spv.EditOperandError, match=r"a pair from \(1, 0\)"):
        edit.set_version(spv.load(EXAMPLE_SHADERS / "tint.spv"), version)


def test_an_id_that_was_handed_out_stays_free():
    module = spv.load(EXAMPLE_SHADERS / "scale.spv")
    promised = module.new_id()
    edit.set_version(module, (1, 4))
    assert (module.definition(promised), bool(module.find(Op.TypePointer))) == (None, True)
