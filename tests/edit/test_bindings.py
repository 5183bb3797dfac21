import pytest

import spvtables as spv
from spvtables import Decoration, DescriptorType, Op, edit
from tests.support import lines_of, module_of


@pytest.fixture
def module():
    """As HLSL has them: each kind of register starts at 0."""
    b = spv.Builder(check=False)
    f32 = b.OpTypeFloat(32)
    b.uniform_buffer(f32, binding=0, name="b")
    b.image(f32, binding=0, name="t")
    b.sampler(binding=0, name="s")
    b.storage_buffer(f32, binding=0, name="u")
    b.storage_buffer(f32, set=1, binding=1, name="read", read_only=True)
    b.image(f32, set=1, binding=2, name="written", format=spv.ImageFormat.R32f)
    return b.finish()


def slots(module):
    return " ".join(f"{each.set}:{each.binding}" for each in spv.reflect(module).resources)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"shift_kinds": {"b": 1, "t": 10, "s": 20, "u": 30}}, "0:1 0:10 0:20 0:30 1:11 1:32"),
        ({"shift_kinds": {("t", 1): 10}}, "0:0 0:0 0:0 0:0 1:11 1:2"),
        ({"shift_kinds": {DescriptorType.SAMPLER: 5}}, "0:0 0:0 0:5 0:0 1:1 1:2"),
        ({"shift_sets": {1: -1, 7: 1}, "shift_kinds": {"u": 5}}, "0:0 0:0 0:0 0:5 1:0 1:6"),
        ({"move_sets": {0: 1, 1: 0}}, "1:0 1:0 1:0 1:0 0:1 0:2"),
        ({"mapping": {(1, 1): (1, 2)}, "shift_sets": {1: 4}}, "0:0 0:0 0:0 0:0 1:2 1:6"),
        ({"mapping": {(1, 1): (1, 2), (1, 2): (1, 1)}}, "0:0 0:0 0:0 0:0 1:2 1:1"),
    ],
)
def test_moves(module, options, expected):
    edit.remap_bindings(module, **options)
    assert slots(module) == expected


@pytest.mark.parametrize("mapping", [{(1, 1): (1, 2)}, {(1, 1): (3, 3), (1, 2): (3, 3)}])
def test_an_occupied_slot_is_refused_by_default(module, mapping):
    with pytest.raises(spv.EditError, match=r"\('(read|written)'\) and .* would both have set"):
        edit.remap_bindings(module, mapping)
    edit.remap_bindings(module, mapping, refuse_occupied=False)
    assert len(set(slots(module).split()[-2:])) == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"shift_sets": {1: -2}}, r"\('read'\) would get the binding -1"),
        ({"shift_sets": {1: 2**32 - 2}}, "unsigned 32-bit"),
        ({"shift_sets": {DescriptorType.SAMPLER: 1}}, "see shift_kinds"),
        ({"shift_kinds": {0: 1}}, "a kind is a DescriptorType"),
    ],
)
def test_refusals(module, options, message):
    before = slots(module)
    with pytest.raises(spv.EditError, match=message):
        edit.remap_bindings(module, **options)
    assert slots(module) == before


def test_a_moved_variable_always_gets_its_set():
    module = module_of("OpDecorate %1 Binding 0 %1 = OpVariable %2 Uniform")
    edit.remap_bindings(module, {(0, 0): (0, 5)})
    assert lines_of(module)[:2] == ["OpDecorate %1 Binding 5", "OpDecorate %1 DescriptorSet 0"]


def test_slots_follow_other_edits():
    module = module_of("""OpDecorate %9 Binding 0 %9 = OpDecorationGroup OpGroupDecorate %9 %1 %3
        %1 = OpVariable %2 Uniform %3 = OpVariable %2 Uniform""")
    edit.remap_bindings(module, {})
    edit.set_decoration(module, 9, Decoration.Binding, 4)
    edit.set_decoration(module, 9, Decoration.DescriptorSet, 1)
    assert module.index(module.find(Op.Decorate)[1]) < module.index(module.definition(9))
    module.remove(module.definition(3))
    edit.remap_bindings(module, {(1, 4): (2, 2)})
    assert [module.decorations(id)[0].operands for id in (1, 3)] == [(2,), (4,)]
    for gone in ((0, 0), (1, 4)):
        with pytest.raises(spv.EditError, match="no resource"):
            edit.remap_bindings(module, {gone: (0, 1)})


def test_a_long_group_is_cut_up_but_means_the_same():
    ids = range(10, 110)
    module = module_of(
        " ".join(f"OpDecorate %{id} Binding {id}" for id in ids)
        + " OpDecorate %9 DescriptorSet 1 %9 = OpDecorationGroup OpGroupDecorate %9 "
        + " ".join(f"%{id}" for id in ids)
        + " %2 = OpTypePointer Uniform %1 "
        + " ".join(f"%{id} = OpVariable %2 Uniform" for id in ids)
    )
    edit.remap_bindings(module, {(1, 50): (2, 50)})
    assert slots(module) == " ".join(f"{1 + (id == 50)}:{id}" for id in ids)
    assert max(len(each.operands) for each in module.find(Op.GroupDecorate)) < 10


def test_a_damaged_group_is_left_whole_or_not_at_all():
    module = module_of("""OpDecorate %9 Binding 0 OpUnknown(71, 4) 9 60000 1 %9 = OpDecorationGroup
        OpUnknown(74, 4) 9 1 0 %1 = OpVariable %2 Uniform""")
    edit.remap_bindings(module, {(0, 0): (0, 1)})
    assert [each.operands for each in module.decorations(1)] == [(0,), (1,), (1,)]
