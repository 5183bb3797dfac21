"""What `help` shows of the views, and what a first view loads."""

from spvtables import ops
from tests.support import run_python


def test_docstrings():
    text = " ".join(ops.GroupNonUniformElect.__doc__.split())
    for part in ("execution (IdScope)", "capability GroupNonUniform", "Since SPIR-V 1.3"):
        assert part in text
    assert {"Load", "view", "glsl_std_450"} <= set(dir(ops))


def test_classes_load_on_demand():
    code = (
        "import sys; from spvtables import Instruction, ops\n"
        "assert ops.view(Instruction.from_words([0x3003E, 1, 2])).pointer == 1\n"
        "print(*sys.modules)"
    )
    loaded = set(run_python("-S", "-c", code, text=True, check=True).stdout.split())
    assert {name for name in loaded if name.startswith("spvtables.ops.")} == {
        "spvtables.ops._memory"
    }
    assert loaded.isdisjoint({"typing", "enum", "dataclasses", "re"})
