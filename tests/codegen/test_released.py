"""What the release 8c302c2 stored or named. The files in tests/data/stored are never rewritten."""

import shutil
from operator import attrgetter

import spvtables as spv
from codegen.history import read_history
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


def test_its_names_keep_their_numbers():
    for paragraph in (STORED / "8c302c2.names.txt").read_text().strip().split("\n\n"):
        path, *members = paragraph.split()
        enum = attrgetter(path)(spv)
        names = (each.partition("=")[0] for each in members)
        assert [f"{name}={int(getattr(enum, name))}" for name in names] == members
