"""What earlier releases stored or named. The files in tests/data/stored are never rewritten."""

import shutil
import tarfile

import spvtables as spv
from codegen.facts import fact_jobs
from codegen.history import read_history
from codegen.load import load
from codegen.pin import Pin
from tests.support import DATA, EXAMPLE_SHADERS, ROOT

STORED = DATA / "stored"


def test_its_pin_and_history_open_and_lead_to_ours(tmp_path):
    for name in ("pin.json", "history.json"):
        shutil.copy(STORED / f"8c302c2.{name}", tmp_path / name)
    pin = Pin.read(tmp_path)
    assert read_history(tmp_path) == ()
    assert pin.hashes["spirv.core.grammar.json"].startswith("9ad40b3f")
    assert pin.tag == "vulkan-sdk-1.4.350.0" == read_history(ROOT / "grammar")[0].tag


def test_its_supplement_gives_a_package_that_works(project):
    shutil.copy(STORED / "8c302c2.supplement.toml", project.root / "grammar" / "supplement.toml")
    assert project.upgrade("two") == 0, project.err
    shader = EXAMPLE_SHADERS / "tint.spv"
    printed = project.python(f"print(spv.disassemble(spv.load({str(shader)!r})))")
    assert printed == spv.disassemble(shader.read_bytes()).strip()


def with_stored_tables(folder):
    """Leaves Khronos's files, and the tables of 514b0a3 in place of all that are kept by hand."""
    kept = {*Pin.read(folder).hashes, "pin.json", "history.json"}
    for path in folder.iterdir():
        if path.name not in kept:
            shutil.rmtree(path) if path.is_dir() else path.unlink()
    with tarfile.open(STORED / "514b0a3.tables.tgz") as archive:
        archive.extractall(folder, filter="data")
    return folder


def test_the_tables_of_514b0a3_are_read_whole(tmp_path):
    folder = with_stored_tables(shutil.copytree(ROOT / "grammar", tmp_path / "grammar"))
    jobs = {path: variables for path, _, _, variables in fact_jobs(load(folder)[0], folder)}
    for table in folder.glob("signatures/*.txt"):
        assert jobs[f"_generated/signatures/{table.stem}.py"]["module"].rows
    for stem in ("built_ins", "decorations", "execution_modes"):
        assert all(jobs[f"_generated/{stem}.py"]["tables"].values())


def test_the_tables_of_514b0a3_give_a_package_that_validates(project):
    with_stored_tables(project.root / "grammar")
    assert project.upgrade("two") == 0, project.err
    printed = project.python(f"""
module = spv.load({str(EXAMPLE_SHADERS / "tint.spv")!r})
print(spv.validate(module).ok)
product = next(each for each in module if each.name == "OpFMul")
module.replace(product, spv.ops.view(product).replace(operand_1=module[1].result_id))
print(spv.validate(module).ok)""")
    assert printed.split() == ["True", "False"]
