import ast
import inspect
import pydoc
import re

import spvtables as spv
from tests.support import ROOT, SHADERS, run_python
from tests.support.public_names import public_surface

SOURCE = ROOT / "src" / "spvtables"
HAND_WRITTEN = [
    path for path in SOURCE.rglob("*.py") if not path.read_text().startswith("# Generated")
]


def modules_after(code):
    prelude = f"import sys, spvtables as spv; data = open({str(SHADERS[0])!r}, 'rb').read()"
    # Without site, which may load anything from a .pth file.
    result = run_python(
        "-S", "-c", f"{prelude}\n{code}\nprint(*sys.modules)", text=True, check=True
    )
    return set(result.stdout.split())


def test_the_codec_stays_lean():
    loaded = modules_after(
        "module = spv.decode(data)\n"
        "module[:] = [each.replace(operands=each.operands) for each in module if each.opcode]\n"
        "spv.encode(module)"
    )
    assert loaded.isdisjoint(
        {"json", "dataclasses", "typing", "re", "jinja2", "spvtables.enums.dim"}
    )
    assert "spvtables.enums.op" in loaded


def test_importing_and_disassembling_need_no_enum():
    assert [name for name in modules_after("") if name.startswith("spvtables.")] == []
    assert modules_after("spv.disassemble(data)").isdisjoint(
        {"enum", "re", "typing", "dataclasses"}
    )
    assert "enum" not in modules_after("spv.encode(spv.decode(data))")


def test_first_use_from_several_threads():
    code = f"""
import sys, threading, spvtables as spv
from concurrent.futures import ThreadPoolExecutor
sys.setswitchinterval(1e-6)
data = open({str(SHADERS[0])!r}, 'rb').read()
jobs = [
    lambda: repr([(each.opcode, each.operands, each.info) for each in spv.decode(data)]),
    lambda: spv.assemble(spv.disassemble(data, comment=True)),
    lambda: repr(spv.reflect(spv.decode(data))),
    lambda: (spv.Op.Load, spv.grammar.instruction(61), spv.ext.glsl_std_450.Op.Sqrt, spv.Builder),
    lambda: (spv.edit.strip_debug, spv.enums.Decoration.Flat, spv.find_modules(data), dir(spv)),
] * 3
barrier = threading.Barrier(len(jobs))
results = list(ThreadPoolExecutor(len(jobs)).map(lambda job: (barrier.wait(), job())[1], jobs))
assert results == [job() for job in jobs]
"""
    for _ in range(3):
        result = run_python("-c", code, text=True)
        assert result.returncode == 0, result.stderr


def test_public_classes_pickle_by_a_public_path():
    classes = [value for _, value in public_surface() if inspect.isclass(value)]
    assert [each for each in classes if "._" in each.__module__] == []


def test_every_public_name_has_a_docstring():
    documented = (
        inspect.isfunction,
        inspect.isclass,
        inspect.ismodule,
        lambda value: isinstance(value, property),
    )
    values = [*public_surface(), *((name, getattr(spv, name)) for name in spv.enums.__all__)]
    assert [
        name
        for name, value in values
        if any(is_a(value) for is_a in documented) and not value.__doc__
    ] == []


def test_help():
    assert {"decode", "Op", "StorageClass", "grammar"} <= set(dir(spv))
    page = pydoc.plain(pydoc.render_doc(spv))
    for function in (spv.decode, spv.disassemble, spv.reflect):
        assert f"\n    {function.__name__}(" in page
        assert function.__doc__.splitlines()[0] in page
    assert not hasattr(spv, "decodee")


def test_type_checkers_see_every_export():
    tree = ast.parse((SOURCE / "_exports.py").read_text())
    static = {
        name.asname
        for node in ast.walk(tree)
        if isinstance(node, ast.ImportFrom)
        for name in node.names
    }
    assert static - {None} == set(spv.__all__) - set(spv.enums.__all__)


def test_the_runtime_needs_no_generator():
    reading_json = [path.name for path in HAND_WRITTEN if "json.load" in path.read_text()]
    assert sorted(reading_json) == ["profiles.py", "values.py"], "only a user's files are JSON"
    for path in HAND_WRITTEN:
        assert not re.search(
            r"jinja|import codegen|from codegen|\b(eval|exec)\(", path.read_text()
        ), path
