"""Modules for the tests of graphs: seeded control flow, and names that try to be markup."""

import random

import spvtables as spv
from tests.support import control_flow
from tests.support.short_form import completed

HOSTILE_NAMES = [
    '"]; evil -> x; //',
    "</B></TD></TR></TABLE>><script>alert(1)</script>",
    "{a|b}<c>[d]",
    r"\N \G \l \\ \"",
    "ends in \\",
    "]",
    "]]>",
    "a&b &amp; &#0; &nosuch;",
    "%% `x` $$y$$ *z* _w_ #35; fa:fa-ban",
    "direction LR",
    "end",
    "line\nbreak\r\x1b[31m\u202e\uffff\udcff",
    "größe 光",
    " ",
]


def module_from(*lines):
    return spv.decode(spv.assemble(completed(lines)))


def seeded_module(seed, changes=0):
    """One function, %main. It is valid unless there are `changes`."""
    chance = random.Random(seed)
    return module_from(*control_flow.disturbed(chance, control_flow.structured(chance), changes))


def module_named(name):
    """The name stands wherever a picture takes text: function, block, file, source and string."""
    module = module_from(
        '%file = OpString "NAME"',
        'OpSource GLSL 450 %file "NAME"',
        'OpEntryPoint GLCompute %main "NAME"',
        'OpName %main "NAME"',
        'OpName %next "NAME"',
        "OpLine %file 1 0",
        "OpBranch %next",
        "%next = OpLabel",
        "OpReturn",
    )
    for each in module:
        operands = [name if operand == "NAME" else operand for operand in each.operands]
        module.replace(each, each.replace(operands=operands))
    return module


def nested_selections(depth):
    opening = (
        f"OpSelectionMerge %end{at} None\nOpBranchConditional %true %in{at} %end{at}\n"
        f"%in{at} = OpLabel"
        for at in range(depth)
    )
    closing = (f"OpBranch %end{at}\n%end{at} = OpLabel" for at in reversed(range(depth)))
    return module_from(*"\n".join([*opening, *closing, "OpReturn"]).splitlines())
