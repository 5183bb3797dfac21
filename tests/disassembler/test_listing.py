"""What a caller may add to a disassembly, and what an ordinary one loads."""

import spvtables as spv
from spvtables._disassembler.disassembler import Style, listing
from tests.support import EXAMPLE_SHADERS, run_python

FUNCTION = spv.assemble("""
    %f = OpFunction %t None %u
    %a = OpLabel
    OpBranch %c
    %b = OpLabel
    OpReturn
    %c = OpLabel
    OpBranch %b
    OpFunctionEnd
    """)


def bare_style(**options):
    style = Style()
    vars(style).update(header=False, indent=False, **options)
    return style


def test_names_from_the_caller():
    text = listing(FUNCTION, bare_style(), names={4: "entry", 5: "middle"})
    assert text.splitlines()[1:4] == ["%entry = OpLabel", "OpBranch %middle", "%6 = OpLabel"]


def test_notes_and_the_choice_of_lines_follow_reordered_blocks():
    notes = {4: ["the end"], 6: ["one", "two"]}
    text = listing(FUNCTION, bare_style(reorder_blocks=True), notes=notes, only={4, 6})
    assert text.splitlines() == ["; one", "; two", "OpBranch %6", "; the end", "OpReturn"]


def test_ordinary_shaders_need_no_general_path():
    """Its tables would add half to the time of a first disassembly."""
    paths = [str(EXAMPLE_SHADERS / f"{name}.spv") for name in ("tint", "scale", "quad", "lit")]
    code = (
        "import sys, spvtables as spv\n"
        f"print(len([spv.disassemble(open(path, 'rb').read()) for path in {paths}]), *sys.modules)"
    )
    count, *loaded = run_python("-c", code, text=True, check=True).stdout.split()
    assert int(count) == len(paths)
    assert "spvtables._generated.instructions" not in loaded
