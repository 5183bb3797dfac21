"""Stages that read one buffer, and the type and the header that serve them all."""

import pickle
import random
import struct as packing

import pytest

import spvtables as spv
from spvtables._reflect.pipeline import clashes
from tests.support.shaders import array, compiled, shader, struct, variable

TYPES = " ".join(
    [
        array("floats", "float", None, 4),
        array("uints", "uint", None, 4),
        array("two", "float", "n2", 4),
        array("three", "float", "n3", 4),
        array("spread", "float", "n2", 16),
        struct("Pair", "x float, Offset 0", "y float, Offset 4"),
        struct("Mixed", "x float, Offset 0", "y int, Offset 4"),
        array("pairs", "Pair", None, 8),
        array("mixed", "Mixed", None, 8),
        *(array(f"cube{n + 1}", f"cube{n}" if n else "Mixed", "n3", 8 * 3**n) for n in range(16)),
        "%many = OpConstant %uint 100000000",
        array("long", "float", "many", 4),
        struct("_Array_std430_Mixed2", "data duo, Offset 0").replace(
            "%_Array_std430_Mixed2", "%wrapped"
        ),
    ]
).replace("%wrapped = ", array("duo", "Mixed", "n2", 8) + " %wrapped = ")


def reader(model, members, *paths, storage="StorageBuffer", more=("Binding 0",), name="B"):
    """`members` are as in "a float 0; b vec2 8", and each of the `paths` is a list of indices."""
    described = []
    for each in members.split("; "):
        head, *decorations = each.split(", ")
        described.append(", ".join(["{} {}, Offset {}".format(*head.split()), *decorations]))
    code = "".join(
        f"%p{n} = OpAccessChain %v_ptr %v {' '.join(f'%n{i}' for i in path)} %x{n} = OpLoad %float %p{n} "
        for n, path in enumerate(paths or [()])
    )
    block = variable("v", storage, name, *more)
    return shader(TYPES, struct(name, *described), block, stage=model, code=code)


def said(*modules):
    layout = spv.pipeline(modules)
    return [each.rule for each in layout.problems + layout.warnings]


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("a float 0", "b float 0", []),
        ("a float 0", "a int 0", ["member-type"]),
        ("a vec4 0", "a float 0", ["member-type"]),
        ("a vec2 0", "a vec2 4", ["member-type"]),
        ("a vec2 0", "a int 8", []),
        ("a two 0", "a three 0", []),
        ("a two 0", "a Pair 0", []),
        ("a two 0", "a Mixed 0", ["member-type"]),
        ("a spread 0", "b int 4", []),
        ("a spread 0", "b int 16", ["member-type"]),
        ("a floats 0", "a pairs 0", []),
        ("a floats 0", "a mixed 0", ["member-type"]),
        ("a floats 0", "a uints 0", ["member-type"]),
        ("a floats 16", "a uint 4000", ["member-type"]),
        ("a long 0; b int 400000000", "a long 0; b uint 400000000", ["member-type"]),
        ("a cube16 0", "a cube16 0", []),
        ("a cube16 0", "a mixed 0", []),
        ("a cube16 0", "a mixed 4", ["member-type"]),
        ("a duo 0", "a wrapped 0", []),
        ("m mat2 0, MatrixStride 8", "m mat2 0, MatrixStride 8", []),
        ("m mat2 0, MatrixStride 8", "m mat2 0, MatrixStride 16", ["member-type"]),
        ("m mat2 0, MatrixStride 8", "m mat2 0, MatrixStride 8, RowMajor", ["member-type"]),
        ("a float 0; b float 4", "b float 0; a float 4", ["member-order"]),
    ],
)
def test_two_views(first, second, expected):
    assert said(reader("Vertex", first), reader("Fragment", second)) == expected
    assert said(reader("Vertex", second), reader("Fragment", first)) == expected


@pytest.mark.parametrize(
    ("members", "path", "expected"),
    [
        ("a Mixed 0", (0, 0), []),
        ("a Mixed 0", (0, 1), ["member-type"]),
        ("a wrapped 0", (0, 0, 1, 0), []),
        ("a wrapped 0", (0, 0, 1, 1), ["member-type"]),
        ("a int 0; b float 4", (1,), []),
    ],
)
def test_only_what_is_used_counts(members, path, expected):
    assert said(reader("Vertex", "a floats 0"), reader("Fragment", members, path)) == expected


def test_a_comparison_that_is_given_up_says_so(monkeypatch):
    monkeypatch.setattr(clashes, "_MOST_STEPS", 3)
    assert said(reader("Vertex", "a mixed 0"), reader("Fragment", "a mixed 0")) == ["unchecked"]


def test_random_blocks_against_every_number():
    """The comparison skips what repeats, and must find just what a list of all numbers shows."""

    def drawn(chance, lines, depth=0):
        name, kind = f"t{len(lines)}_{depth}", chance.random()
        if depth > 2 or (depth and kind < 0.3):
            scalar = "int" if chance.random() < 0.08 else "float"
            return scalar, {0: scalar}
        lines.append("")
        if depth and kind < 0.7:
            (element, numbers), count = drawn(chance, lines, depth + 1), chance.randint(1, 3)
            stride = max(numbers) + 4 * chance.randint(1, 3)
            lines.append(array(name, element, f"n{count}", stride))
            return name, {
                n * stride + at: each for n in range(count) for at, each in numbers.items()
            }
        members, found = [], {}
        for _ in range(chance.randint(1, 3)):
            type, numbers = drawn(chance, lines, depth + 1)
            offset = max(found, default=-4) + 4 * chance.randint(1, 2)
            members.append(f"{type}, Offset {offset}")
            found |= {offset + at: each for at, each in numbers.items()}
        lines.append(struct(name, *members))
        return name, found

    chance, outcomes = random.Random(0), set()
    for _ in range(120):
        modules, views = [], []
        for model in ("Vertex", "Fragment"):
            name, numbers = drawn(chance, lines := [])
            block = variable("v", "StorageBuffer", name, "Binding 0")
            modules.append(shader(*lines, block, stage=model, code=f"%x = OpLoad %{name} %v"))
            views.append(numbers)
        differs = any(views[1].get(at, each) != each for at, each in views[0].items())
        assert said(*modules) == ["member-type"] * differs
        outcomes.add(differs)
    assert outcomes == {False, True}


def test_banks_of_push_constants_are_apart():
    def pushed(model, type, decoration):
        return reader(model, f"a {type} 0", storage="PushConstant", more=[decoration])

    first = pushed("Vertex", "float", "BankNV 0")
    assert said(first, pushed("Fragment", "int", "BankNV 0")) == ["member-type"]
    assert said(first, pushed("Fragment", "int", "BankNV 1")) == []
    assert said(first, pushed("Fragment", "int", "MemberOffsetNV 4")) == []


@pytest.mark.parametrize("suffix", ["", "s"])
def test_aliases_and_bindless_buffers_are_meant(suffix):
    def both(model, *names):
        blocks = [
            struct(each, f"a {each.lower()}, Offset 0") + " " + array(f"{each}s", each)
            for each in names
        ]
        views = [
            variable(f"v{each}", "StorageBuffer", each + suffix, "Binding 0") for each in names
        ]
        code = " ".join(f"%x{each} = OpLoad %{each} %v{each}" for each in names)
        return shader(*blocks, *views, stage=model, code=code)

    assert said(both("Vertex", "Int", "Float"), both("Fragment", "Float")) == []
    assert said(both("Vertex", "Int"), both("Fragment", "Float")) == ["member-type"] * (not suffix)


def test_the_type_of_a_slot_has_what_any_stage_uses():
    vertex = reader("Vertex", "pair Pair 0; idle int 16", (0,))
    fragment = reader("Fragment", "stale ivec2 0; tint vec2 16; last float 24", (1,))
    for shaders in ([vertex, fragment], [fragment, vertex]):
        layout = pickle.loads(pickle.dumps(spv.pipeline(shaders)))
        values = {"pair": {"x": 1, "y": 2}, "tint": [3, 4], "last": 5}
        data = spv.HostLayout(layout.bindings[0].type).pack(values)
        assert (data, layout.problems) == (packing.pack("<2f8x3f4x", 1, 2, 3, 4, 5), [])
        assert spv.pipeline_header(layout).count("typedef struct B") == 1


def merged_bytes(values, *shaders):
    """They must not depend on the order of the stages."""
    layouts = [spv.pipeline(each) for each in (shaders, shaders[::-1])]
    assert not any(each.problems for each in layouts)
    (data,) = {spv.HostLayout(each.bindings[0].type).pack(values, partial=True) for each in layouts}
    return data


def test_a_member_that_is_not_used_does_not_stand_for_one_that_is():
    idle = reader("Vertex", "m mat2 0, MatrixStride 8; pad float 16; last float 20", (2,))
    busy = reader("Fragment", "m mat2 0, MatrixStride 8, RowMajor; gain float 16")
    data = merged_bytes({"m": [[1, 2], [3, 4]], "gain": 5}, idle, busy)
    assert data == packing.pack("<6f", 1, 3, 2, 4, 5, 0)


def test_structs_inside_a_slot_are_merged_too():
    def lit(model, member, *members):
        light = struct("Light", *members) + " " + array("lights", "Light", "n2", 8)
        block = struct("B", "all lights, Offset 0"), variable(
            "v", "StorageBuffer", "B", "Binding 0"
        )
        code = f"%p = OpAccessChain %v_ptr %v %n0 %n1 %n{member} %x = OpLoad %float %p"
        return shader(light, *block, stage=model, code=code)

    vertex = lit("Vertex", 0, "size float, Offset 0", "pad int, Offset 4")
    fragment = lit("Fragment", 1, "pad int, Offset 0", "power float, Offset 4")
    values = {"all": [{"size": 1, "power": 2}, {"size": 3, "power": 4}]}
    assert merged_bytes(values, vertex, fragment) == packing.pack("<4f", 1, 2, 3, 4)
    header = spv.pipeline_header(spv.pipeline([vertex, fragment]))
    assert header.count("typedef struct Light") == 1 and "float power;" in header


def test_a_slot_that_stages_declare_alike_keeps_its_type():
    shaders = reader("Vertex", "a cube16 0", (0, 0)), reader("Fragment", "a cube16 0")
    (binding,) = spv.pipeline(shaders).bindings
    assert binding.type is binding.resources[0].type


def test_a_warning_hides_no_problem():
    first, swapped = "a float 0; b float 4", "b float 0; a float 4"
    shaders = reader("Vertex", first), reader("Fragment", swapped), reader("GLCompute", "a int 0")
    assert {"member-type", "member-order"} <= {*said(*shaders)}


def test_a_wrapped_vertex_input_has_the_name_of_the_source():
    wrapper = struct("_MatrixStorage_float2x2", "data rows"), array("rows", "vec2", "n2")
    world = variable("world", "Input", "_MatrixStorage_float2x2", "Location 1")
    header = spv.pipeline_header(spv.pipeline(shader(*wrapper[::-1], world, stage="Vertex")))
    assert "#define IN_WORLD_LOCATION 1\n" in header


def test_different_structs_of_one_name():
    shaders = reader("Vertex", "a int 0"), reader("Fragment", "a float 0", more=["Binding 1"])
    header = spv.pipeline_header(spv.pipeline(shaders))
    assert "int32_t a; /* int */\n} B_v;" in header and "float a; /* float */\n} B_v_2;" in header


def test_the_header_of_a_pipeline():
    shaders = [
        reader("Vertex", "pair Pair 0", more=["Binding 3", "DescriptorSet 1"]),
        reader("Fragment", "pair Pair 0; V_SET int 8", more=["Binding 4"], name="C"),
    ]
    header = spv.pipeline_header(spv.pipeline(shaders))
    assert [header.count(f"typedef struct {name}") for name in ("Pair", "B", "C")] == [1, 1, 1]
    # Two slots have one name, and a macro must not replace the member.
    macros = [line[8:] for line in header.splitlines() if line.startswith("#define V")]
    assert macros == ["V_SET_2 0", "V_BINDING 4", "V_SET_3 1", "V_BINDING_2 3"]
    header = spv.pipeline_header(
        spv.pipeline([compiled("doubles.vert"), compiled("count.frag")]), prefix="my_"
    )
    for macro in ("IN_FRAME_LOCATION 1", "IN_LATE_LOCATION 7", "OUT_O_LOCATION 0", "T_COUNT 8"):
        assert f"#define MY_{macro}\n" in header
    assert "FRAME_LOCATION_2" not in header
    with pytest.raises(spv.LayoutError, match="B: a: bool has no layout"):
        spv.pipeline_header(spv.pipeline(reader("Vertex", "a bool 0")))
