"""The names of the views' fields, and how they outlast Khronos's rewording."""

import pytest

from codegen.errors import CodegenError
from codegen.fields import Field, fields_of
from codegen.kept_names import successors
from codegen.load import load
from codegen.model import Entry, Operand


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


def test_a_field_keeps_its_one_name(project):
    path = project.root / "grammar" / "field_names.toml"
    before = path.read_text()
    pointer = project.upstream.instruction("OpLoad")["operands"][2]
    pointer["name"] = "Address"
    project.upstream.glsl["instructions"][1]["operands"][0]["name"] = "Radicand"
    project.upstream.instruction("OpExtInst")["operands"][-1]["name"] = "Inputs"
    assert project.upgrade("two") == 0
    assert "- `OpLoad.pointer` keeps its name, and is not called `address`" in project.out
    assert "does nothing" not in project.err and path.read_text().startswith(before[:200])
    pointer["name"] = "Place"
    assert project.upgrade("three") == 0
    assert 'OpLoad.place = "pointer"' in path.read_text() and "address" not in path.read_text()
    project.python("""
text = '%1 = OpExtInstImport "GLSL.std.450" %2 = OpLoad %3 %4 %5 = OpExtInst %3 %1 Sqrt %2'
_, load, root = map(spv.ops.view, spv.decode(spv.assemble(text, preserve_numeric_ids=True)))
assert (load.pointer, root.x, root.arguments) == (4, 2, (2,))
assert not (hasattr(load, "address") or hasattr(load, "place") or hasattr(root, "radicand"))""")


def test_a_file_with_headings_is_not_spoilt(project):
    (project.root / "grammar" / "field_names.toml").write_text('[OpPhi]\nvariables = "incoming"')
    project.upstream.instruction("OpLoad")["operands"][2]["name"] = "Address"
    before = project.snapshot()
    assert project.upgrade("two") == 1
    assert "no [headings]" in project.err and project.snapshot() == before


def test_fields_are_followed_through_a_changed_list(project):
    operands = project.upstream.instruction("OpStore")["operands"]
    operands[1]["name"] = "Value"
    operands[:1] = [{"kind": "Dim"}, operands[0]]
    del operands[3]
    assert project.upgrade("two", "--dry-run") == 0
    assert "- `OpStore.object` keeps its name, and is not called `value`" in project.out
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
    assert "- Write `object` for the field `OpStore.pointer`." in project.out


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
