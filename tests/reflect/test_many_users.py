"""Many entry points over many variables."""

import copy
import pickle
import tracemalloc
from dataclasses import replace

import pytest

import spvtables as spv
from tests.support.alike import many_entry_points
from tests.support.shaders import block, shader, variable


def test_every_pair_is_listed_when_it_is_asked_for():
    module = spv.decode(many_entry_points(70))
    face, names = spv.reflect(module), [f"e{n}" for n in range(70)]
    del module[:]
    for each in (pickle.loads(pickle.dumps(face)), copy.deepcopy(face), face):
        assert each.resources[5].entry_points == replace(each.resources[6]).entry_points == names
        assert each.entry_points[69].uses == tuple(sorted(one.id for one in each.resources))
    face.resources[0].entry_points.clear()
    assert face.resources[1].entry_points == names


def test_memory_grows_with_the_module():
    def peak(size):
        module = spv.decode(many_entry_points(size))
        tracemalloc.start()
        try:
            assert len(spv.pipeline(module).bindings) == size
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(1)
    assert peak(500) < 6 * peak(100)


def test_each_entry_point_has_its_own_workgroup_memory():
    others = [
        f'OpEntryPoint GLCompute %main "{name}" {ids}' for name, ids in (("a", "%x"), ("b", ""))
    ]
    module = shader(
        *others, variable("x", "Workgroup", "float"), variable("y", "Workgroup", "vec4")
    )
    assert [each.workgroup_memory for each in spv.reflect(module).entry_points] == [32, 4, 0]


@pytest.mark.parametrize(
    ("decoration", "field"), [("NonWritable", "read_only"), ("NonReadable", "write_only")]
)
def test_a_buffer_is_restricted_only_if_every_member_is(decoration, field):
    for second, expected in ((f", {decoration}", True), ("", False)):
        module = block(f"a float, Offset 0, {decoration}", f"b float, Offset 4{second}")
        assert getattr(spv.reflect(module).resources[0], field) is expected
