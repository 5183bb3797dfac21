"""Reflection against SPIRV-Reflect's expected files; requirements and edits against spirv-val."""

import pytest
import yaml

import spvtables as spv
from spvtables import Op, edit
from tests.conformance import reference

EXPECTED = reference.inputs("*.spv.yaml")
MODULES = reference.inputs("*.spv") + reference.inputs("*.spvasm")
NO_LOCATION = 0xFFFFFFFF


def assert_same_members(ours, theirs):
    """SPIRV-Reflect expands pointers too, so only what lies in the block itself is compared."""
    while ours.kind in ("array", "runtime_array"):
        ours = ours.element
    if ours.kind != "struct":
        return
    for member, expected in zip(ours.members, theirs["members"] or [], strict=True):
        if expected == ["recursive"]:
            continue  # Its mark for a pointer to a block that it has already expanded.
        assert (member.name or None, member.offset or 0) == (
            expected["name"] or None,
            expected["offset"],
        )
        assert_same_members(member.type, expected)
        if member.type.kind in ("int", "float", "vector") and member.offset is not None:
            assert member.size == expected["size"]


@pytest.mark.parametrize("path", EXPECTED, ids=str)
def test_reflection(path):
    expected = yaml.load(
        path.read_text(), yaml.CSafeLoader if yaml.__with_libyaml__ else yaml.SafeLoader
    )["module"]
    face = spv.reflect(spv.load(path.with_suffix("")))

    entry = face.entry_points[0]
    assert (entry.name, entry.id) == (expected["entry_point_name"], expected["entry_point_id"])
    assert entry.model == expected["spirv_execution_model"]
    for ours, key in ((entry.inputs, "input_variables"), (entry.outputs, "output_variables")):
        assert {each.id: each.location for each in ours} == {
            each["spirv_id"]: None if each["location"] == NO_LOCATION else each["location"]
            for each in expected[key] or []
        }

    bindings = {each["spirv_id"]: each for each in expected["descriptor_bindings"] or []}
    for each in bindings.values():
        # SPIRV-Reflect overlooks the decoration that makes this a weight image.
        if (path.name, each["name"]) == ("weight_texture_qcom.spv.yaml", "kernelTex"):
            each["descriptor_type"] = spv.DescriptorType.SAMPLE_WEIGHT_IMAGE_QCOM
    assert {each.id: (each.set, each.binding, each.kind) for each in face.resources} == {
        id: (each["set"], each["binding"], each["descriptor_type"]) for id, each in bindings.items()
    }
    for resource in face.resources:
        assert_same_members(resource.type, bindings[resource.id]["block"])
        count = 1
        for length in bindings[resource.id]["array"]["dims"]:
            count *= length
        assert resource.count == (count or None)

    blocks = expected["push_constants"] or []
    assert len(face.push_constants) == len(blocks)
    for ours, theirs in zip(face.push_constants, blocks, strict=True):
        assert_same_members(ours.type, theirs)


@pytest.mark.parametrize("path", MODULES, ids=str)
def test_valid_modules_lack_nothing_and_stay_valid(path):
    data = reference.binary_of(path)
    if not data or not reference.is_valid(data):
        pytest.skip("spirv-val refuses it")
    module = spv.decode(data)
    # What spirv-val lets pass is missing all the same, and is a warning.
    warned = {each.index for each in spv.validate(module).warnings}
    missing = spv.requirements(module).missing
    assert [str(each) for each in missing if module.index(each.instruction) not in warned] == []
    assert [spv.encode(each) for each in spv.find_modules(b"\1\0\1" + data + b"\0\0\1\0.")] == [
        data
    ]

    slots = {each.id: (each.set, each.binding) for each in spv.reflect(module).resources}
    edit.remap_bindings(module, {slot: (slot[0] + 1, slot[1] + 7) for slot in slots.values()})
    assert {
        each.id: (each.set - 1, each.binding - 7) for each in spv.reflect(module).resources
    } == slots
    assert reference.is_valid(spv.encode(module)), "after remapping"
    edit.strip_debug(module)
    assert not module.find(Op.Name, Op.MemberName, Op.Line, Op.Source)
    assert not [each for each in module if each.ext and "DebugInfo" in each.ext.set]
    assert reference.is_valid(spv.encode(module)), "after stripping"
    edit.compact_ids(module)
    assert reference.is_valid(spv.encode(module)), "after compacting"
    assert module.header.bound == 1 + sum(each.result_id is not None for each in module)
