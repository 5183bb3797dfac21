"""What a type checker and an editor's completion make of the package."""

import re

import jedi

from tests.support import DATA, ROOT, run_python

VIEWS = """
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
    good = (DATA / "user_script.py").read_text()
    bad = good + "spv.Op.Lod  # wrong\nspv.decodee  # wrong\n"
    scripts = {"good.py": good, "bad.py": bad, "views.py": VIEWS}
    for name, text in scripts.items():
        (tmp_path / name).write_text(text)
    environment = {"MYPYPATH": str(ROOT / "src")}
    command = ("-m", "mypy", "--strict", *scripts)
    printed = run_python(*command, cwd=tmp_path, env=environment, source="", text=True).stdout
    assert set(re.findall(r"^(.*?): error", printed, re.M)) == {
        f"{name}:{number}"
        for name, text in scripts.items()
        for number, line in enumerate(text.split("\n"), 1)
        if "# wrong" in line
    }, printed


def test_completion(tmp_path, monkeypatch):
    monkeypatch.setattr(jedi.settings, "cache_directory", str(tmp_path))
    project = jedi.Project(ROOT, added_sys_path=[str(ROOT / "src")])
    for start, expected in (
        ("spv.disa", "disassemble"),
        ("spv.Op.TypeIn", "TypeInt"),
        ("spv.Builder().OpFAd", "OpFAdd"),
        ("ops.ImageFe", "ImageFetch"),
        ("def f(load: ops.Load):\n    load.poi", "pointer"),
        ("def f(load: ops.Load):\n    load.replace(poi", "pointer="),
        ("def f(call: ops.glsl_std_450.Atan):\n    call.y_", "y_over_x"),
    ):
        text = f"import spvtables as spv\nfrom spvtables import ops\n{start}"
        assert expected in [each.name for each in jedi.Script(text, project=project).complete()]
