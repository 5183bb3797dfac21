"""What type checkers, editors and `help` see of the views, and what a first view loads."""

import re

import jedi

from spvtables import ops
from tests.support import ROOT, run_python

SCRIPT = """
from typing import assert_type
import spvtables as spv
from spvtables import Id, ImageOperands, ops

def edit(module: spv.Module, inst: spv.Instruction) -> None:
    match ops.view(inst):
        case ops.Variable(_, _, storage, initializer):
            assert_type(storage, spv.StorageClass)
            assert_type(initializer, Id | None)
        case ops.Switch(target=cases):
            assert_type(cases, tuple[tuple[int, Id], ...])
        case ops.glsl_std_450.Pow(x, y):
            assert_type(y, Id)
        case ops.Load(pointr=_):  # wrong
            pass
    for store in ops.find(module, ops.Store):
        assert_type(store.replace(object=Id(1), memory_access=None), spv.Instruction)
        store.replace(objekt=Id(1))  # wrong
        store.replace(object="1")  # wrong
        store.replace(pointer=None)  # wrong
        store.result_id  # wrong
        store.pointer = Id(1)  # wrong
    sample = ops.ImageSampleExplicitLod(inst)
    sample.replace(image_operands=sample.image_operands.with_(ImageOperands.Bias, Id(1)))
    sample.image_operands.without(spv.MemoryAccess.Volatile)  # wrong
    ops.Lod  # wrong
"""


def test_mypy_finds_the_wrong_lines_and_no_others(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    command = ("-m", "mypy", "--strict", "--follow-imports=silent", "script.py")
    environment = {"MYPYPATH": str(ROOT / "src")}
    result = run_python(*command, cwd=tmp_path, env=environment, source="", text=True)
    found = {int(line) for line in re.findall(r"^script\.py:(\d+): error", result.stdout, re.M)}
    wrong = {number for number, line in enumerate(SCRIPT.split("\n"), 1) if "# wrong" in line}
    assert found == wrong, result.stdout


def test_completion(tmp_path, monkeypatch):
    monkeypatch.setattr(jedi.settings, "cache_directory", str(tmp_path))
    project = jedi.Project(ROOT, added_sys_path=[str(ROOT / "src")])
    for start, expected in (
        ("ops.ImageFe", "ImageFetch"),
        ("def f(load: ops.Load):\n    load.poi", "pointer"),
        ("def f(load: ops.Load):\n    load.replace(poi", "pointer="),
        ("def f(call: ops.glsl_std_450.Atan):\n    call.y_", "y_over_x"),
    ):
        script = jedi.Script(f"from spvtables import ops\n{start}", project=project)
        assert expected in [each.name for each in script.complete()]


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
