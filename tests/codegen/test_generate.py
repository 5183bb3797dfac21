import json

import pytest

from codegen.errors import CodegenError
from codegen.generate import generate
from codegen.load import load
from codegen.supplement import select
from tests.support import ROOT

HOSTILE = '"""\\N{x} \'\'\'\n{{ 1 }} {0} \u2028\ud800 """; raise SystemExit(9) #'
PRIVATE_SET = {
    "instructions": [
        {
            "opname": "Blend",
            "opcode": 3,
            "extensions": [HOSTILE],
            "operands": [
                {"kind": "IdRef", "name": HOSTILE},
                {"kind": "Mode"},
                {"kind": "Dim", "quantifier": "?"},
            ],
        }
    ],
    "operand_kinds": [
        {
            "category": "ValueEnum",
            "kind": "Mode",
            "enumerants": [
                {"enumerant": "2x", "value": "1", "parameters": [{"kind": "LiteralFloat"}]},
                {"enumerant": "if", "value": 2},
                {"enumerant": "name", "value": 3},
            ],
        }
    ],
}


def test_the_committed_tables_are_up_to_date():
    assert "up to date" in generate(ROOT, check=True)


def test_the_supplement_has_no_dead_lines():
    grammar, supplement = load(ROOT / "grammar")
    assert grammar.notices == ()
    for patterns in (*supplement.roles.values(), *supplement.sections.values()):
        assert [
            each for each in patterns if not select(grammar.instructions, [each.removeprefix("-")])
        ] == []
    assert supplement.built_in_names.keys() <= grammar.tables["BuiltIn"].by_name().keys()


def test_check_finds_stale_missing_and_orphaned_files(project):
    enums = project.root / "src" / "spvtables" / "enums"
    clean = project.snapshot()
    (enums / "dim.py").write_text((enums / "dim.py").read_text().replace("Cube = 3", "Cube = 9"))
    (enums / "op.py").rename(enums / "old.py")
    before = project.snapshot()
    assert project.codegen("generate", "--check") == 1
    for expected in (
        "dim.py is stale",
        "-    Cube = 9\n+    Cube = 3",
        "op.py is missing",
        "old.py is orphaned",
    ):
        assert expected in project.err
    assert project.snapshot() == before
    assert project.codegen("generate") == 0
    assert project.snapshot() == clean


def test_a_windows_clone_passes_but_an_edit_does_not(project):
    for path in [*project.root.glob("grammar/*"), *project.root.rglob("*.py")]:
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert project.codegen("generate", "--check") == 0
    with (project.root / "grammar" / "spirv.core.grammar.json").open("a") as file:
        file.write(" ")
    assert project.codegen("generate") == 1
    assert "spirv.core.grammar.json differs from the pin" in project.err


def add_private_set(project, document, import_name="Acme.Blend"):
    (project.root / "grammar" / "extinst.acme-blend.grammar.json").write_text(json.dumps(document))
    if import_name:
        path = project.root / "grammar" / "supplement.toml"
        path.write_text(
            path.read_text().replace("[imports]\n", f'[imports]\n"acme-blend" = "{import_name}"\n')
        )


def test_a_private_set_works_and_survives_an_upgrade(project):
    add_private_set(project, PRIVATE_SET)
    assert project.codegen("generate") == 0
    project.upstream.instruction("OpLoad")["operands"][2]["name"] = HOSTILE
    project.upstream.instruction("OpLoad").update(extensions=[HOSTILE], **{"class": HOSTILE})
    assert project.upgrade("two") == 0
    assert project.python(f"""
from spvtables.ext.acme_blend import Mode, Op
data = spv.assemble('%1 = OpExtInstImport "Acme.Blend" %2 = OpExtInst %3 %1 Blend %4 2x 0.5 Cube')
call = spv.decode(data)[1]
assert call.operands[1:4] == (Op.Blend, 4, Mode.Mode2x) and (Mode.if_, Mode.name_) == (2, 3)
assert call.ext.extensions == spv.grammar.instruction("OpLoad").extensions == ({HOSTILE!a},)
print(spv.disassemble(data).splitlines()[-1])""") == "%3 = OpExtInst %2 %1 Blend %4 2x 0.5 Cube"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"colour": 1}, "instructions[0]: unknown key 'colour'"),
        ({"operands": [{"kind": "Mystery"}]}, "unknown operand kind 'Mystery'"),
        ({"operands": [{"kind": "IdRef", "quantifier": "+"}]}, "unknown quantifier"),
        ({"opname": "A = 1; import os"}, "is not a name"),
        ({"opcode": -1}, "32-bit"),
        ({"aliases": ["Blend"]}, "two entries"),
        ({"operands": 5}, "instructions[0].operands must be a list"),
        (None, '"acme-blend" = "<the name in OpExtInstImport>"'),
    ],
)
def test_a_bad_grammar_leaves_the_old_tables(project, change, message):
    document = {"instructions": [{"opname": "Blend", "opcode": 3, **(change or {})}]}
    add_private_set(project, document, change and "Acme.Blend")
    before = project.snapshot()
    assert project.codegen("generate") == 1
    assert message in project.err
    assert project.snapshot() == before


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[sections]", "[sektions]", "unknown table 'sektions'; did you mean 'sections'?"),
        ("[imports]", "[extra]\n[imports]", "unknown table 'extra'; expected imports, sets"),
        (
            "[imports]",
            "[imports]\na.b = 'X'",
            "imports.a must be text, not a table; a key with dots",
        ),
        ("[roles]", "[roles]\nmine = 'OpLoad'", "roles.mine must be a list, not text"),
        ("[roles]", "[roles]\nmine = [61]", "roles.mine[0] must be text"),
        ("[roles]", "[roles]\n'a b' = []", "roles.'a b' must be a name"),
        ("width = 16", "wide = 16", "float_encodings.BFloat16KHR: unknown key 'wide'"),
        ("width = 16", "width = 4", "float_encodings.BFloat16KHR: its bits do not fit"),
        ("[roles]", "[roles", "is not valid TOML"),
    ],
)
def test_a_mistake_in_the_supplement_names_its_key(grammar_folder, old, new, message):
    path = grammar_folder / "supplement.toml"
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(CodegenError, match=r"^grammar/supplement\.toml") as raised:
        load(grammar_folder)
    assert message in str(raised.value)
