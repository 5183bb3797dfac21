import json
import shutil
from pathlib import Path

import pytest

from codegen.load import load
from tests.support import DATA

NEW_KIND = {
    "category": "BitEnum",
    "kind": "Fresh",
    "enumerants": [{"enumerant": "A", "value": "0x1"}],
}
CHANGES = {
    "- `OpNew` = `900`": lambda u: u.core["instructions"].append(
        {"opname": "OpNew", "opcode": 900}
    ),
    "- `Dim.4D` = `50`": lambda u: u.enumerants("Dim").append({"enumerant": "4D", "value": 50}),
    "| Kinds added | 1 | no |": lambda u: u.core["operand_kinds"].append(NEW_KIND),
    "- `DebugInfo`, as": lambda u: u.documents.update(
        {"extinst.debuginfo.grammar.json": {"instructions": []}}
    ),
    "- `OpKillEXT`, for `OpKill`": lambda u: u.instruction("OpKill").update(aliases=["OpKillEXT"]),
    "- `OpDie`; `OpKill` still works": lambda u: u.instruction("OpKill").update(
        opname="OpDie", aliases=["OpKill"]
    ),
    "- `OpKill`: `Shader` -> `Kernel`": lambda u: u.instruction("OpKill").update(
        capabilities=["Kernel"]
    ),
    "- `OpKill`: `none` -> `SPV_X`": lambda u: u.instruction("OpKill").update(extensions=["SPV_X"]),
    "- `OpKill`: `1.0` -> `1.0 to 1.5`": lambda u: u.instruction("OpKill").update(
        lastVersion="1.5"
    ),
}
BREAKS = {
    "- `OpKill`, which was `252`": lambda u: u.core["instructions"].remove(u.instruction("OpKill")),
    "- `Dim.Rect`: `4` -> `44`": lambda u: u.enumerant("Dim", "Rect").update(value=44),
    "- `Dim 4`: `Rect` -> `Square`": lambda u: u.enumerant("Dim", "Rect").update(
        enumerant="Square"
    ),
    "- `OpKill`: `none` -> `IdRef?`": lambda u: u.instruction("OpKill").update(
        operands=[{"kind": "IdRef", "quantifier": "?"}]
    ),
    "- `glsl_std_450.Log2`, which was `30`": lambda u: u.glsl["instructions"].pop(0),
}


@pytest.mark.parametrize("line", CHANGES)
def test_compatible_changes_in_a_dry_run(project, line):
    CHANGES[line](project.upstream)
    before = project.snapshot()
    assert project.upgrade("two", "--dry-run") == 0
    assert line in project.out and "Breaking" not in project.out
    assert project.snapshot() == before


@pytest.mark.parametrize("line", BREAKS)
def test_a_breaking_change_stops_the_upgrade(project, line):
    BREAKS[line](project.upstream)
    before = project.snapshot()
    assert project.upgrade("two") == 1
    assert line in project.out.partition("## Breaking changes")[2].partition("## Compatible")[0]
    assert "--accept-breaking" in project.err
    assert project.snapshot() == before


def test_a_change_of_schema_reports_nothing(project):
    upstream = project.upstream
    upstream.enumerant("Capability", "Shader")["aliases"] = ["ShaderKHR"]
    assert project.upgrade("two") == 0
    shader = upstream.enumerant("Capability", "Shader")
    del shader["aliases"]
    upstream.enumerants("Capability").append({**shader, "enumerant": "ShaderKHR"})
    upstream.instruction("OpKill")["capabilities"] = ["ShaderKHR"]
    upstream.instruction("OpLoad")["operands"][2]["name"] = "'Pointer'"
    for each in upstream.enumerants("Dim"):
        each["value"] = str(each["value"])
        del each["version"]
    assert project.upgrade("three", "--dry-run") == 0
    assert "No name, number, operand or requirement changed" in project.out


def test_a_second_run_changes_nothing(project):
    assert project.upgrade("v2026.08.0") == 0
    assert project.python("print(spv.grammar.TAG)") == "v2026.08.0"
    before = project.snapshot()
    assert project.upgrade("v2026.08.0") == 0
    assert project.snapshot() == before
    project.upstream.enumerant("Dim", "Rect")["value"] = 44
    assert project.upgrade("v2026.08.0", "--accept-breaking") == 1


def test_dropped_names_go_and_stored_text_still_opens(project):
    upstream = project.upstream
    upstream.core["operand_kinds"].append(NEW_KIND)
    upstream.documents["extinst.debuginfo.grammar.json"] = {
        "instructions": [{"opname": "Old", "opcode": 4}]
    }
    assert project.upgrade("two") == 0
    source = "OpKill OpNop %1 = OpUndef %2 OpDecorate %1 Location 5"
    source += ' %3 = OpExtInstImport "DebugInfo" %4 = OpExtInst %2 %3 Old'
    stored = project.python(f"print(spv.disassemble(spv.assemble({source!r}), exact=True))")
    binary = project.python(f"print(spv.assemble({source!r}).hex())")

    upstream.core["operand_kinds"].pop()
    del upstream.documents["extinst.debuginfo.grammar.json"]
    upstream.instruction("OpKill")["opname"] = "OpUnrelated"
    upstream.instruction("OpUndef")["operands"] = [{"kind": "IdRef"}]
    upstream.enumerant("Decoration", "Location")["value"] = 300
    assert project.upgrade("three", "--accept-breaking") == 1, "the example shader has a Location"
    upstream.enumerant("Decoration", "Location")["value"] = 30
    upstream.instruction("OpNop")["opcode"] = 901
    assert project.upgrade("three", "--accept-breaking") == 0
    steps = project.out.partition("## Steps for the changelog")[2].partition("##")[0]
    assert "Khronos has dropped `OpKill`." in steps and "its number, `252`" in steps
    upstream.instruction("OpNop")["opcode"] = 902
    assert project.upgrade("four", "--accept-breaking") == 0
    project.python(f"""
assert spv.Op(252).name == "Unrelated" and spv.grammar.instruction(252).name == "OpUnrelated"
assert not any(map(hasattr, (spv.Op, spv.ops, spv.Builder), ("Kill", "Kill", "OpKill")))
assert [(each.name, each.opcode) for each in spv.decode(spv.assemble("OpKill OpNop"))] == [("OpUnrelated", 252), ("OpNop", 902)]
assert spv.assemble({stored!r}, exact=True).hex() == {binary!r}""")
    assert project.upgrade("five", "--reset-history") == 0
    assert project.python("print(hasattr(spv, 'Fresh'))") == "False"


def test_a_package_that_does_not_work_is_not_installed(project):
    project.upstream.enumerant("Dim", "2D")["value"] = 44
    before = project.snapshot()
    assert project.upgrade("two", "--accept-breaking") == 1
    assert "does not work" in project.err
    assert project.snapshot() == before


@pytest.mark.parametrize("step", [1, 2, 10])
def test_an_interrupt_in_the_swap_is_undone(project, monkeypatch, step):
    rename, calls = Path.rename, iter(range(1, 100))

    def interrupted(path, target):
        rename(path, target)
        if next(calls) == step:
            raise KeyboardInterrupt

    before = project.snapshot()
    monkeypatch.setattr(Path, "rename", interrupted)
    assert project.upgrade("two") == 130
    assert project.snapshot() == before


def test_a_set_with_no_import_name(project):
    project.upstream.documents["extinst.brand.new.grammar.json"] = {"instructions": []}
    assert project.upgrade("two") == 1
    assert '"brand.new" = ' in project.err


def test_a_stored_history_keeps_opening(project):
    """The file is never rewritten."""
    shutil.copy(
        DATA / "stored" / "format-1.history.json", project.root / "grammar" / "history.json"
    )
    grammar, _ = load(project.root / "grammar")
    assert [
        (each.name, each.value, each.signature) for each in grammar.history[0].tables[0].entries
    ] == [("OpFormer", 700, ("IdResult", "IdRef*"))]


def test_a_dropped_alias_names_its_heir_and_a_number_is_remembered(project):
    upstream = project.upstream
    upstream.instruction("OpNop")["aliases"] = ["OpNopEXT"]
    assert project.upgrade("two") == 0
    del upstream.instruction("OpNop")["aliases"]
    upstream.core["instructions"].remove(upstream.instruction("OpKill"))
    assert project.upgrade("three", "--accept-breaking") == 0
    assert "- Khronos has dropped `OpNopEXT`. Write `OpNop` instead." in project.out
    upstream.core["instructions"].append({"opname": "OpUnrelated", "opcode": 252})
    assert project.upgrade("four") == 1
    assert "- `Op 252`: `OpKill` -> `OpUnrelated`" in project.out


def test_a_history_with_renamed_fields_opens(grammar_folder):
    release = {"tag": "zero", "tables": {}, "renamed_fields": {"Op": {"OpLoad": {"a": "pointer"}}}}
    (grammar_folder / "history.json").write_text(json.dumps({"format": 1, "releases": [release]}))
    assert [each.tag for each in load(grammar_folder)[0].history] == ["zero"]


def test_new_operations_without_a_line_of_semantics_are_listed(project):
    value = [{"kind": "IdResultType"}, {"kind": "IdResult"}, {"kind": "IdRef"}]
    project.upstream.core["instructions"] += [
        {"opname": name, "opcode": 900 + at, "operands": operands}
        for at, (name, operands) in enumerate(
            {"OpNew": value, "OpTwice": value, "OpIdle": []}.items()
        )
    ]
    project.upstream.glsl["instructions"] += [
        {"opname": name, "opcode": 900 + at} for at, name in enumerate(("Sin", "Fresh"))
    ]
    (project.root / "grammar" / "semantics.txt").write_text("Twice(a) = a\nGLSL.Sin(a) = a\n")
    assert project.upgrade("two", "--dry-run") == 0
    section = project.out.partition("without a line of semantics")[2].partition("##")[0]
    assert section.split("\n- ")[1:] == ["`OpNew`", "`glsl_std_450.Fresh`\n\n"]
