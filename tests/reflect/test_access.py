import pytest

import spvtables as spv
from tests.support.shaders import array, shader, struct, variable

DECLARATIONS = (
    '%glsl = OpExtInstImport "GLSL.std.450" %notes = OpExtInstImport "NonSemantic.Notes"',
    struct("In", "x uint", "y uint"),
    array("list", "In"),
    struct("B", "count uint", "items list"),
    "%p_uint = OpTypePointer StorageBuffer %uint %p_in = OpTypePointer StorageBuffer %In",
    "%local = OpTypePointer Function %p_in %handle = OpTypePointer Function %image",
    variable("a", "StorageBuffer", "B", "Binding 0"),
    variable("b", "StorageBuffer", "B", "Binding 1"),
    variable("i", "UniformConstant", "image", "Binding 2"),
)
FUNCTIONS = """
%set_y = OpFunction %void None %fn %item = OpFunctionParameter %p_in %l1 = OpLabel
%y = OpAccessChain %p_uint %item %n1 OpStore %y %n0 OpReturn OpFunctionEnd
%first = OpFunction %p_in None %fn %l2 = OpLabel
%found = OpAccessChain %p_in %b %n1 %n0 OpReturnValue %found OpFunctionEnd
%imported = OpFunction %void None %fn %any = OpFunctionParameter %p_in OpFunctionEnd
"""
COUNT, ITEM = "%p = OpAccessChain %p_uint %a %n0", "%p = OpAccessChain %p_in %a %n1 %n3"
IMAGE = "%h = OpLoad %image %i"


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("", {}),
        (f"{COUNT} %v = OpAtomicLoad %uint %p %n1 %n0", {"a": ("r", (0,))}),
        (f"{COUNT} OpAtomicStore %p %n1 %n0 %n0", {"a": ("w", (0,))}),
        (f"{COUNT} %v = OpAtomicIIncrement %uint %p %n1 %n0", {"a": ("rw", (0,))}),
        (f"{COUNT} %v = OpExtInst %uint %glsl Frexp %n0 %p", {"a": ("w", (0,))}),
        ("%v = OpExtInst %void %notes 1 %a", {}),
        ("%v = OpArrayLength %uint %a 1", {"a": ("", (1,))}),
        ("OpCopyMemory %a %b", {"a": ("w", ()), "b": ("r", ())}),
        (f"{ITEM} %v = OpFunctionCall %void %set_y %p", {"a": ("w", (1, 1))}),
        (f"{ITEM} %v = OpFunctionCall %void %imported %p", {"a": ("rw", (1,))}),
        ("%p = OpFunctionCall %p_in %first %v = OpLoad %In %p", {"b": ("r", (1,))}),
        (
            f"{ITEM} %q = OpAccessChain %p_in %b %n1 %n0 %s = OpSelect %p_in %n0 %p %q"
            " %x = OpAccessChain %p_uint %s %n0 OpStore %x %n0",
            {"a": ("w", (1, 0)), "b": ("w", (1, 0))},
        ),
        (
            f"%kept = OpVariable %local Function {ITEM} OpStore %kept %p"
            " %q = OpLoad %p_in %kept %v = OpLoad %In %q",
            {"a": ("r", (1,))},
        ),
        (f"{IMAGE} %v = OpImageQuerySize %uint %h", {"i": ("", ())}),
        (f"{IMAGE} %v = OpImageRead %uint %h %n0", {"i": ("r", ())}),
        (
            f"%kept = OpVariable %handle Function {IMAGE} OpStore %kept %h"
            " %again = OpLoad %image %kept OpImageWrite %again %n0 %n0",
            {"i": ("w", ())},
        ),
        (
            "%t = OpImageTexelPointer %p_uint %i %n0 %n0 %v = OpAtomicIAdd %uint %t %n1 %n0 %n1",
            {"i": ("rw", ())},
        ),
    ],
)
def test_what_the_code_does(code, expected):
    face = spv.reflect(shader(*DECLARATIONS, code=code, functions=FUNCTIONS))
    assert {
        each.name: ("r" * each.reads + "w" * each.writes, *each.used_paths)
        for each in face.resources
        if each.used_paths
    } == expected


def test_only_the_chosen_entry_point_counts():
    other = f"""%other = OpFunction %void None %fn %l = OpLabel {COUNT} OpStore %p %n0 OpReturn
        OpFunctionEnd OpEntryPoint GLCompute %other "other" """
    module = shader(*DECLARATIONS, code="%v = OpLoad %B %a", functions=other)
    found = [spv.reflect(module, entry_point=name).resources[0] for name in (None, "main", "other")]
    assert [(each.reads, each.writes, each.used_members) for each in found] == [
        (True, True, ["count", "items"]),
        (True, False, ["count", "items"]),
        (False, True, ["count"]),
    ]
