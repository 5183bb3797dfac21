import os
import sys
from pathlib import Path

import pytest

import spvtables as spv
from tests.support import DATA, EXAMPLE_SHADERS

SOURCES = DATA / "sources"
MOVED = SOURCES / "moved-g.spv"


def holding(*names):
    """Writes a module in which each file's text is its number."""
    module = spv.Module()
    for number, name in enumerate(names, 1):
        module.append(spv.Instruction(spv.Op.String, [name], result_id=number))
        module.append(spv.Instruction(spv.Op.Source, [0, 0, number, str(number)]))
    spv.save(module, "in.spv")
    return "in.spv"


def files_below(folder):
    found = filter(Path.is_file, Path(folder).rglob("*"))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}


def test_listing_printing_and_writing(spvtables):
    light = (SOURCES / "inc" / "light.glsl").read_bytes()
    listed = spvtables("source", MOVED).out.decode().splitlines()
    assert listed[1:] == [f"./inc/light.glsl: 4 lines, {len(light)} bytes"]
    assert spvtables("source", MOVED, "--file", "light.glsl").out == light
    assert spvtables("source", MOVED, "--out-dir", "out").status == 0
    main = (SOURCES / "moved.frag").read_bytes()
    assert files_below("out") == {"moved.frag": main, "inc/light.glsl": light}
    assert spvtables("source", holding("a"), "-o", "one").status == 0
    assert Path("one").read_text() == "1"


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ([EXAMPLE_SHADERS / "tint.spv"], 0, "note: it holds no source text"),
        ([EXAMPLE_SHADERS / "tint.spv", "--out-dir", "out"], 1, "error: it holds no source text"),
        ([MOVED, "-o", "one"], 1, "there are 2 source files to write; use --file NAME"),
        ([MOVED, "--file", "moved.vert"], 1, "did you mean moved.frag?"),
    ],
)
def test_what_cannot_be_done_is_said(spvtables, arguments, status, message):
    result = spvtables("source", *arguments)
    assert (result.status, result.out, os.listdir()) == (status, b"", [])
    assert message in result.err


@pytest.mark.parametrize(
    ("name", "path"),
    [
        ("../up.glsl", "up.glsl"),
        ("a/../../b.glsl", "a/b.glsl"),
        ("..\\..\\b.glsl", "b.glsl"),
        ("C:\\shaders\\b.hlsl", "shaders/b.hlsl"),
        (".git/config", "_git/config"),
        ("..", "unnamed"),
        ("", "unnamed"),
        ("-", "-"),
        ("nul.txt", "_nul.txt"),
        ("<stdin>:x\n\x1b\udcff ", "_stdin__x____"),
        ("d/" * 3000 + "光" * 300, "d/" * 7 + "光" * 60),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_a_name_stays_inside_the_folder(spvtables, name, path):
    result = spvtables("source", holding(name), "--out-dir", "deep/out")
    assert result.status == 0 and result.out.decode().rstrip("\n").isprintable()
    assert files_below(".").keys() == {"in.spv", f"deep/out/{path}"}


def test_an_absolute_name_stays_inside_the_folder(spvtables, tmp_path):
    spvtables("source", holding(str(tmp_path / "absolute")), "--out-dir", "out")
    assert (sorted(os.listdir()), [*files_below("out").values()]) == (["in.spv", "out"], [b"1"])


def test_no_file_takes_the_place_of_another(spvtables):
    spvtables("source", holding("a.h", "A.h", "../a.h", "a.2.h", "d", "d/e"), "--out-dir", "out")
    assert sorted(files_below("out").values()) == [b"1", b"2", b"3", b"4", b"5", b"6"]
    assert len(set(map(str.lower, files_below("out")))) == 6


def test_other_text_is_replaced_only_by_force(spvtables):
    arguments = ["source", holding("new", "mine"), "--out-dir", "."]
    Path("mine").write_text("my work")
    assert "--force replaces it" in spvtables(*arguments).err
    assert (Path("mine").read_text(), Path("new").exists()) == ("my work", False)
    assert spvtables(*arguments, "--force").status == spvtables(*arguments).status == 0
    assert Path("mine").read_text() == "2"


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege")
@pytest.mark.parametrize(("name", "target"), [("link/a", "elsewhere"), ("link", "elsewhere/a")])
def test_a_link_does_not_lead_out_of_the_folder(spvtables, tmp_path, name, target):
    os.mkdir("out")
    os.mkdir("elsewhere")
    os.symlink(tmp_path / target, "out/link")
    result = spvtables("source", holding(name), "--out-dir", "out", "--force")
    assert (result.status, os.listdir("elsewhere")) == (1, [])


def test_dis_shows_the_source_of_one_function(spvtables):
    text = spvtables("dis", MOVED, "--source", "--function", "light").out.decode()
    assert "; light.glsl:3: return x * 2.0;\n" in text
    assert text.count("OpFunctionEnd") == 1
