"""Run by check_upgrades.py in a scratch copy, against whatever grammar is pinned there.

Usage: upgraded_probe.py STATE_FILE
"""

import importlib
import json
import random
import sys
from pathlib import Path

import spvtables as spv
from spvtables import grammar
from tests.support import drawing

path = Path(sys.argv[1])
state = json.loads(path.read_text()) if path.exists() else {"names": [], "texts": []}

for home, enum, name in state["names"]:
    assert isinstance(getattr(getattr(importlib.import_module(home), enum), name), int)
    if (home, enum) == ("spvtables", "Op"):
        assert callable(getattr(spv.Builder, f"Op{name}"))
        assert grammar.instruction(name).opcode == getattr(spv.Op, name)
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
state["names"] = sorted(names | set(map(tuple, state["names"])))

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
state["texts"].append([exact, binary.hex()])
path.write_text(json.dumps(state))
