"""Run by check_upgrades.py in a scratch copy, against whatever grammar is pinned there.

Usage: upgraded_probe.py STATE_FILE REPORT_FILE
"""

import importlib
import json
import random
import re
import sys
from pathlib import Path

import spvtables as spv
from spvtables import grammar, ops
from tests.support import drawing
from tests.support.viewing import check_view

path = Path(sys.argv[1])
state = json.loads(path.read_text()) if path.exists() else {"names": [], "texts": [], "fields": {}}

report = Path(sys.argv[2]).read_text()
dropped = re.findall(r"Khronos has dropped `(?:\S+\.|Op)?(\w+)`", report)
for home, enum, name in state["names"]:
    assert hasattr(getattr(importlib.import_module(home), enum), name) or name in dropped, name
for text, binary in state["texts"]:
    assert spv.assemble(text, exact=True).hex() == binary, text.splitlines()[5]

homes = {"spvtables": spv.enums.__all__}
homes.update(
    {f"spvtables.ext.{name}": getattr(spv.ext, name).__all__[1:] for name in spv.ext.__all__}
)
names = {
    (home, enum, name)
    for home, enums in homes.items()
    for enum in enums
    for name in getattr(importlib.import_module(home), enum).__members__
}
state["names"] = sorted(names)


def named_views():
    for prefix, home in [
        ("Op", ops),
        *((f"{name}.", getattr(ops, name)) for name in spv.ext.__all__),
    ]:
        for name in home.__all__:
            yield prefix + name, getattr(home, name)


# Every field that a view has ever had still works, unless a report has said that it is gone.
classes = dict(named_views())
state["fields"] = {name: fields for name, fields in state["fields"].items() if name in classes}
gone = re.findall(r"`(\S+)\.(\w+)`", report.partition("### Fields of views gone")[2].split("##")[0])
for name, fields in state["fields"].items():
    excused = {field for owner, field in gone if classes[owner] is classes[name]}
    lost = {field for field in fields if not hasattr(classes[name], field)}
    assert lost <= excused, (name, lost)
    state["fields"][name] = sorted(set(fields) - lost)
for name, cls in classes.items():
    state["fields"][name] = sorted(
        {*state["fields"].get(name, ()), *getattr(cls, "__match_args__", ())}
    )

# Exact text with every opcode, decoration, capability and extended instruction of this grammar.
chance = random.Random(grammar.TAG)
lines = [drawing.PRELUDE.format("GLSL.std.450")]
for info in grammar.instructions():
    if info.name not in ("OpTypeFloat", "OpSpecConstantCapabilitiesINTEL"):
        lines.append(drawing.line(info, info.name, drawing.draw_instruction(info, chance)))
for host, kind in (("OpDecorate", "Decoration"), ("OpCapability", "Capability")):
    info = grammar.instruction(host)
    for entry in grammar.enumerants(kind):
        lines.append(
            drawing.line(
                info, host, drawing.draw_instruction(info, chance, force=(entry, entry.name))
            )
        )
for number, ext_set in enumerate(grammar.ext_sets()):
    lines.append(f'%set{number} = OpExtInstImport "{drawing.import_name(ext_set)}"')
    for info in grammar.ext_instructions(ext_set):
        tokens = [token for _, token in drawing.draw_extended(info, chance)[1:]]
        lines.append(f"%9 = OpExtInst %1 %set{number} {' '.join(tokens)}")
binary = spv.assemble("\n".join(each.replace("%9 =", f"%r{n} =") for n, each in enumerate(lines)))
exact = spv.disassemble(binary, exact=True)
assert "OpUnknown" not in exact
for instruction in spv.decode(binary):
    check_view(instruction)
state["texts"].append([exact, binary.hex()])
path.write_text(json.dumps(state))
