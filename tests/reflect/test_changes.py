import pytest

import spvtables as spv
from spvtables import edit
from tests.support import SHADERS
from tests.support.shaders import block, block_type, case, shader, struct, variable

XY = ("x float, Offset 0", "y float, Offset 4")


@pytest.mark.parametrize("path", SHADERS, ids=lambda path: path.name)
def test_ids_and_names_are_no_change(path):
    module = spv.load(path)
    before = spv.reflect(module)
    edit.strip_debug(module)
    edit.compact_ids(module)
    assert spv.layout_changes(before, spv.reflect(module)) == []
    assert spv.same_layout(spv.reflect(module), before)


def test_equality_sees_an_offset():
    old, new = block(*XY), block(XY[0], "y float, Offset 8")
    assert spv.reflect(old) == spv.reflect(old.copy()) != spv.reflect(new)
    assert not spv.same_layout(spv.reflect(old), spv.reflect(new))


@pytest.mark.parametrize(
    ("members", "expected"),
    [
        (("u float, Offset 0", "v float, Offset 4"), []),
        (XY[::-1], []),
        (
            ("y float, Offset 0", "x float, Offset 4"),
            ["B: y: offset changed from 4 to 0", "B: x: offset changed from 0 to 4"],
        ),
        ((XY[0], "y int, Offset 4"), ["B: y: the type changed from float to int"]),
        ((*XY, "z vec2, Offset 8"), ["B: z was added: vec2 at offset 8"]),
        (XY[1:], ["B: x was removed: float at offset 0"]),
    ],
)
def test_members(members, expected):
    assert spv.layout_changes(block_type(*XY), block_type(*members)) == expected


def test_a_change_behind_a_pointer_that_points_to_itself():
    module = case("layouts.spv")
    before = spv.reflect(module)
    packed = next(each for each in before.resources if each.binding == 1)
    node = packed.type.members[0].type.element
    edit.set_decoration(module, node.id, spv.Decoration.Offset, 12, member=1)
    assert spv.layout_changes(before, spv.reflect(module)) == [
        "'packed_data' (set 0, binding 1): head.value: offset changed from 8 to 12"
    ]
    assert before != spv.reflect(module)


def test_bindings_inputs_and_entry_points():
    old = shader(
        variable("moved", "UniformConstant", "sampler", "Binding 0"),
        variable("other", "UniformConstant", "texture", "Binding 1"),
        variable("uv", "Input", "vec2", "Location 0"),
        stage="Vertex",
    )
    new = shader(
        variable("moved", "UniformConstant", "sampler", "Binding 2"),
        variable("uv", "Input", "ivec2", "Location 0"),
        variable("out", "Output", "float", "Location 1", "Component 2"),
        'OpEntryPoint Fragment %main "extra"',
        stage="Vertex",
    )
    assert spv.layout_changes(spv.reflect(old), spv.reflect(new)) == [
        "vertex entry point 'main': input 'uv' (location 0): the type changed from vec2 to ivec2",
        "vertex entry point 'main': output 'out' (location 1, component 2) was added: float",
        "fragment entry point 'extra' was added",
        "'other' (set 0, binding 1) was removed: SAMPLED_IMAGE texture2D",
        "'moved' moved from set 0, binding 0 to set 0, binding 2",
    ]


def test_it_takes_two_of_a_kind():
    with pytest.raises(TypeError, match="not Module and Interface"):
        spv.same_layout(block(*XY), spv.reflect(block(*XY)))


@pytest.mark.parametrize("form", [lambda module: module, spv.pipeline])
def test_modules_and_pipelines(form):
    def pushed(*members):
        return form(shader(struct("Push", *members), variable("push", "PushConstant", "Push")))

    assert spv.same_layout(pushed(*XY), pushed(*XY))
    assert spv.layout_changes(pushed(*XY), pushed(XY[0], "y float, Offset 8")) == [
        "'push' (push constants): y: offset changed from 4 to 8"
    ]
