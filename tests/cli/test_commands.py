import os
import sys
from pathlib import Path

import pytest

import spvtables as spv
from tests.support import CLEAN, DATA, run_python
from tests.support.expected import LISTINGS, constant

CLEAN_PATH = DATA / "forms" / "clean.spv"
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX terminal or pipe")


@pytest.mark.parametrize(("shader", "flags", "expected"), LISTINGS)
def test_dis_prints_what_the_reference_does(spvtables, shader, flags, expected):
    assert spvtables("dis", *flags, shader).out == expected.read_bytes()


def test_color_flags(spvtables):
    for flags in (["--color", "--no-color"], ["--no-color", "--color"], []):
        assert b"\x1b" not in spvtables("dis", CLEAN_PATH, *flags).out
    assert b"\x1b" in spvtables("dis", CLEAN_PATH, "--color", "-o", "-").out
    spvtables("dis", CLEAN_PATH, "--color", "-o", "a")
    assert Path("a").read_text() == spv.disassemble(CLEAN)


@posix
@pytest.mark.parametrize(("no_color", "colored"), [("", True), ("1", False)])
def test_color_on_a_terminal(no_color, colored):
    ours, theirs = os.openpty()
    run_python(
        "-m",
        "spvtables",
        "dis",
        DATA / "edges/split-utf8.spv",
        stdout=theirs,
        env={"NO_COLOR": no_color, "TERM": "xterm"},
        check=True,
    )
    os.close(theirs)
    assert (b"\x1b" in os.read(ours, 4096)) == colored
    os.close(ours)


def test_pipes_are_binary_safe_in_any_locale():
    data = (DATA / "edges" / "split-utf8.spv").read_bytes()
    environment = {"LC_ALL": "C", "PYTHONIOENCODING": "ascii", "PYTHONUTF8": "0"}
    text = run_python("-m", "spvtables", "dis", input=data, env=environment).stdout
    again = run_python("-m", "spvtables", "as", "-", "-o", "-", input=text, env=environment).stdout
    assert again[20:] == data[20:]


@posix
def test_a_closed_pipe_is_quiet():
    reader, writer = os.pipe()
    os.close(reader)
    result = run_python("-m", "spvtables", "dis", CLEAN_PATH, stdout=writer, stderr=-1)
    os.close(writer)
    assert (result.returncode, result.stderr) == (0, b"")


def test_as_writes_out_spv_and_warns(spvtables):
    Path("a.spvasm").write_text(constant("Float 8 Float8E4M3EXT", 256) + "\nOpBranch %nowhere\n")
    result = spvtables("as", "a.spvasm", "--target-env=vulkan1.2")
    assert (result.status, spv.load("out.spv").header.version) == (0, (1, 5))
    assert spv.load("out.spv")[1].operands == (256,)
    assert "a.spvasm:3:10: warning: '%nowhere' is used, but never defined" in result.err


def test_a_failure_leaves_the_output_as_it_was(spvtables):
    Path("out.spv").write_bytes(b"old")
    Path("a.spvasm").write_text("OpNop\nOpNoop\n")
    result = spvtables("as", "a.spvasm")
    assert result.err.startswith("a.spvasm:2:1: error: unknown opcode 'OpNoop'; did you mean OpNop")
    assert (result.status, Path("out.spv").read_bytes()) == (1, b"old")
    assert spvtables("dis", "none.spv").err == "none.spv: error: No such file or directory\n"
    assert "--max-size" in spvtables("dis", CLEAN_PATH, "--max-size", 100).err


def test_the_references_other_spellings(spvtables):
    Path("-a.spv").write_bytes(CLEAN)
    printed = spvtables("dis", "--raw-id=true", "--no-header=false", "--", "-a.spv").out
    assert printed.decode() == spv.disassemble(CLEAN, friendly_names=False)
    assert spvtables("as", DATA / "forms/clean.spvasm", "--target-env=").status == 0
    assert spv.load("out.spv").header.version == (1, 0)


def test_exact(spvtables):
    spvtables("dis", "--exact", CLEAN_PATH, "-o", "a.spvasm")
    assert spvtables("as", "--exact", "a.spvasm", "-o", "-").out == CLEAN


@pytest.mark.parametrize(
    "arguments",
    ["", "nothing", "dis --raw", "dis a b", "dis .", "dis --out-dir x", "dis a -o b --out-dir c",
     "dis a --jobs 0", "as a --target-env spv9", "as a --encoding hex", "embed a --name 1a", "explain"],
)  # fmt: skip
def test_wrong_calls(spvtables, arguments):
    assert spvtables(*arguments.split()).status == 2


def test_version(spvtables):
    for command in ([], ["dis"], ["as"]):
        assert spv.grammar.TAG.encode() in spvtables(*command, "--version").out


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("OpLoad", "IdRef Pointer"),
        ("61", "OpLoad: opcode 61"),
        ("0x3d", "OpLoad: opcode 61"),
        ("OpDecorateStringGOOGLE", "SPV_GOOGLE_decorate_string"),
        ("Binding", "capabilities  Shader"),
        ("Decoration 33", "Binding: Decoration 33"),
        ("BufferBlock", "1.0 to 1.3"),
        ("GLSL.std.450.Sqrt", "GLSL.std.450 instruction 31"),
        ("NonSemantic.ClspvReflection.5.Kernel", "instruction 1"),
        ("storageclass", "12    StorageBuffer"),
    ],
)
def test_explain(spvtables, name, expected):
    assert expected in spvtables("explain", *name.split()).out.decode()


def test_explain_suggests(spvtables):
    result = spvtables("explain", "OpLod")
    assert (result.status, "did you mean OpLoad" in result.err) == (1, True)


def test_info_escapes_control_characters(spvtables):
    module = spv.decode(CLEAN)
    spv.edit.rename_entry_point(module, "main", "\x1b[2J\n\u202e\udcff")
    spv.save(module, "a.spv")
    for flags in ([], ["--json"]):
        assert (
            spvtables("info", "a.spv", *flags).out.decode("ascii").replace("\n", "").isprintable()
        )


def test_strip_in_place(spvtables):
    Path("a.spv").write_bytes(CLEAN)
    assert spvtables("strip", "a.spv", "-o", "a.spv").status == 0
    assert len(spv.load("a.spv")) == 48 - 4


def test_embed_and_extract(spvtables):
    Path("2 d.spv").write_bytes(CLEAN)
    source = spvtables("embed", "2 d.spv").out
    assert b"uint32_t spirv_2_d_spv[]" in source
    Path("both.h").write_bytes(source + spvtables("embed", "2 d.spv", "--name", "b").out)
    assert "2 modules" in spvtables("info", "both.h").err
    assert spvtables("extract", "both.h", "-o", "one.spv").status == 1
    assert spvtables("extract", "both.h", "--out-dir", "out").status == 0
    assert {path.name: path.read_bytes() for path in Path("out").iterdir()} == {
        "both.h.0.spv": CLEAN,
        "both.h.1.spv": CLEAN,
    }
    assert spvtables("extract", DATA / "forms/refused/prefixed.bin", "-o", "-").out == CLEAN
    assert "cut short" in spvtables("extract", DATA / "forms/refused/truncated.spv").err
