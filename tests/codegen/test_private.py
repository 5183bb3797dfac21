import json

import pytest

from codegen.errors import CodegenError
from codegen.load import load
from tests.support import DATA

FILE = "private.acme.grammar.json"
# As the release 514b0a3 read it. The file is never rewritten.
ACME = json.loads((DATA / "stored" / f"format-1.{FILE}").read_bytes())
USE = """
from spvtables import BlendMode, Capability, MemoryAccess, Op, ops
line = "%2 = OpBlendACME %1 Weighted 0.5 %3 Aligned|TagACME 4 %4"
data = spv.assemble(f"OpCapability BlendACME {line.replace('Blend', 'Mix')}", preserve_numeric_ids=True)
assert spv.disassemble(data).splitlines()[-1].strip() == line
capability, blend = spv.decode(data)
assert capability.operands[0] is Capability.BlendACME and blend.opcode is Op.BlendACME
assert blend.info.capabilities == ("BlendACME",) and "BlendMode" in spv.grammar.kinds()
view = ops.BlendACME(blend)
assert (view.blend_mode, view.parameters, view.base_color) == (BlendMode.Weighted, (0.5,), 3)
assert view.memory_access[MemoryAccess.TagACME] == (4,)
assert " Plain %3 " in str(view.replace(blend_mode=BlendMode.Plain, parameters=()))
b = spv.Builder(check=False)
void = b.OpTypeVoid()
b.OpFunction(void, spv.FunctionControl.None_, b.OpTypeFunction(void))
label = b.OpLabel()
b.OpBlendACME(void, BlendMode.Plain, label), b.OpReturn(), b.OpFunctionEnd()
assert ops.find(b.finish(declare=False, validate=False), ops.BlendACME)[0].base_color == label
from spvtables._cli.main import main
main(["explain", "BlendACME"])
"""


def write(project, document, name=FILE):
    path = project.root / "grammar" / name
    path.write_text(document if isinstance(document, str) else json.dumps(document, indent=1))
    return path


def test_private_entries_work_everywhere_and_survive_an_upgrade(project):
    write(project, ACME)
    write(project, {}, "private.empty.grammar.json")
    assert project.upgrade("two") == 0
    assert "ACME" not in project.out + (project.root / "grammar" / "pin.json").read_text()
    explained = project.python(USE)
    assert "OpBlendACME: opcode 60000" in explained and "BlendACME: Capability 60000" in explained


def test_the_report_says_which_lines_the_official_version_replaces(project):
    path = write(project, ACME)
    project.upstream.core["instructions"].append({"opname": "OpBlendKHR", "opcode": 60000})
    project.upstream.enumerants("Capability").append({"enumerant": "BlendACME", "value": 61000})
    before = project.snapshot()
    assert project.upgrade("two", "--accept-breaking") == 1
    assert project.snapshot() == before
    assert "`OpBlendACME` = 60000 meets the official `OpBlendKHR` = 60000" in project.out
    assert f"Delete grammar/{FILE}, lines 3 to 31" in project.out
    assert f"Delete grammar/{FILE}, lines 56 to 59" in project.out
    lines = path.read_text().splitlines()
    path.write_text("\n".join(lines[:2] + lines[31:55] + lines[59:]))
    assert project.upgrade("two", "--dry-run") == 0
    assert "Private" not in project.out


def instruction(**keys):
    return {"instructions": [{"opname": "OpNewACME", "opcode": 60001, **keys}]}


def kind(name, *enumerants, **keys):
    items = [{"enumerant": each, "value": value} for each, value in enumerants]
    return {"operand_kinds": [{"kind": name, "enumerants": items, **keys}]}


MISTAKES = {
    "has the number of OpLoad = 61 (grammar/spirv.core": instruction(opcode=61),
    "has the name of OpLoad = 61": instruction(aliases=["OpLoad"]),
    f"has the number of OpBlendACME = 60000 (grammar/{FILE}, lines 3": instruction(opcode=60000),
    "has the name of Dim.2D = 1": kind("Dim", ("Dim2D", 900)),
    "has the number of Dim.A = 900": kind("Dim", ("A", 900), ("B", 900)),
    "Dim is a ValueEnum already": kind("Dim", category="BitEnum"),
    "Fresh is new, so its category": kind("Fresh"),
    "would share a module with Dim": kind("DIM", category="ValueEnum"),
    "IdRef is Khronos's": kind("IdRef", category="ValueEnum"),
    "is not a single bit": kind("MemoryAccess", ("Two", "0x6000000")),
    "unknown key 'instuctions'; did you mean 'instructions'?": {"instuctions": []},
    "instructions[0].opcode must be a whole number or text, not true": instruction(opcode=True),
    "instructions[0].aliases must be a list": instruction(aliases="OpOther"),
    "instructions[0]: the key 'opcode' is missing": {"instructions": [{"opname": "OpA"}]},
    "the whole file must be a table": [],
    "opcode: 'many' is not a 32-bit number": instruction(opcode="many"),
    "must fit in 16 bits": instruction(opcode=70000),
    "version: '1' is neither": instruction(version="1"),
    "must start with Op": instruction(opname="New"),
    "unknown capability 'Nothing'": instruction(capabilities=["Nothing"]),
    "unknown operand kind 'Nothing'": instruction(operands=[{"kind": "Nothing"}]),
    "cannot be private": instruction(operands=[{"kind": "LiteralContextDependentNumber"}]),
    "Dim cannot follow IdRef*": instruction(
        operands=[{"kind": "IdRef", "quantifier": "*"}, {"kind": "Dim"}]
    ),
    "not valid JSON: Expecting": '{"instructions": [',
    "'instructions' stands twice": '{"instructions": [], "instructions": []}',
}


@pytest.mark.parametrize("message", MISTAKES)
def test_a_mistake_names_its_file(grammar_folder, message):
    for name, document in ((FILE, ACME), ("private.other.grammar.json", MISTAKES[message])):
        text = document if isinstance(document, str) else json.dumps(document, indent=1)
        (grammar_folder / name).write_text(text)
    with pytest.raises(CodegenError) as raised:
        load(grammar_folder)
    assert message in str(raised.value)
    assert "grammar/private.other.grammar.json" in str(raised.value)


def test_a_file_from_a_windows_editor(grammar_folder):
    text = json.dumps(ACME, indent=1).replace("\n", "\r\n")
    (grammar_folder / FILE).write_bytes(text.encode("utf-8-sig"))
    assert "OpMixACME" in load(grammar_folder)[0].instructions.by_name()
