"""The names of the views' fields, and how they outlast Khronos's rewording."""

import pytest

from codegen.errors import CodegenError
from codegen.fields import Field, fields_of
from codegen.load import load
from codegen.model import Entry, Operand
from codegen.renames import successors


@pytest.mark.parametrize(
    ("operands", "names"),
    [
        ([("IdRef", "", "Ray TMin"), ("StorageClass",)], "ray_t_min storage_class"),
        ([("IdRef", "*", "Member 0 type, member 1 type, ...")], "member_types"),
        ([("LiteralString", "", "The name of a thing.")], "literal_string"),
        ([("IdRef", "", "Value")] * 3, "value value_2 value_3"),
        ([("IdRef", "", "Class"), ("IdRef", "", "Replace")], "class_ replace_"),
        ([("IdRef", "", "2D size"), ("IdRef", "", "?")], "n2_d_size id_ref"),
        (
            [("Decoration",), ("ExecutionMode",)],
            "decoration parameters execution_mode parameters_2",
        ),
    ],
)
def test_the_rule(template, operands, names):
    grammar = load(template[0] / "grammar")[0]
    entry = Entry("OpNew", 900, tuple(Operand(*each) for each in operands))
    assert [each.name for each in fields_of(grammar, grammar.instructions, entry)] == names.split()


def test_a_renamed_field_keeps_its_old_names(project):
    pointer = project.upstream.instruction("OpLoad")["operands"][2]
    pointer["name"] = "Address"
    project.upstream.glsl["instructions"][1]["operands"][0]["name"] = "Radicand"
    assert project.upgrade("two") == 0
    assert "- `OpLoad.pointer` still works, and is now `address`" in project.out
    assert "- `glsl_std_450.Sqrt.x` still works, and is now `radicand`" in project.out
    pointer["name"] = "Place"
    assert project.upgrade("three") == 0
    project.python("""
text = '%1 = OpExtInstImport "GLSL.std.450" %2 = OpLoad %3 %4 %5 = OpExtInst %3 %1 Sqrt %2'
_, load, root = map(spv.ops.view, spv.decode(spv.assemble(text, preserve_numeric_ids=True)))
assert (load.pointer, load.address, load.place, root.x, root.radicand) == (4, 4, 4, 2, 2)
assert load.replace(pointer=9) == load.replace(place=9) != load.instruction
assert "place=" in repr(load) and "pointer" not in repr(load)""")


def test_fields_are_followed_through_a_changed_list(project):
    operands = project.upstream.instruction("OpStore")["operands"]
    operands[1]["name"] = "Value"
    operands[:1] = [{"kind": "Dim"}, operands[0]]
    del operands[3]
    assert project.upgrade("two", "--dry-run") == 0
    assert "- `OpStore.object` still works, and is now `value`" in project.out
    assert "### Fields of views gone\n\n- `OpStore.memory_access`" in project.out


def test_of_several_candidates_the_likest_name_succeeds():
    old, new = (
        [Field(name, "one", Operand("LiteralInteger")) for name in names.split()]
        for names in ("m1 from_sign enable_subnormals rounding_mode", "ma subnormal rounding")
    )
    assert list(successors(old, new).values()) == ["ma", None, "subnormal", "rounding"]


def test_a_name_that_moves_to_another_operand_is_breaking(project):
    pointer, value, _ = project.upstream.instruction("OpStore")["operands"]
    pointer["name"], value["name"] = value["name"], pointer["name"]
    assert project.upgrade("two") == 1
    assert "- `OpStore.pointer` is another operand; the old one is `object`" in project.out


def test_a_line_that_names_no_field_is_reported(grammar_folder):
    (grammar_folder / "field_names.toml").write_text('OpLoad.pointr = "a"\nOpAbsent.b = "c"')
    assert [each for each in load(grammar_folder)[0].notices if "field" in each] == [
        "field_names.toml: OpLoad has no field pointr, so its line does nothing"
    ]


@pytest.mark.parametrize("name", ["class", "replace", "Upper", "a b"])
def test_a_line_must_give_a_usable_name(grammar_folder, name):
    (grammar_folder / "field_names.toml").write_text(f'OpLoad.pointer = "{name}"')
    with pytest.raises(CodegenError, match=r"field_names\.toml: OpLoad\.pointer"):
        load(grammar_folder)
