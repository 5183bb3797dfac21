from pathlib import Path

import pytest

import spvtables as spv
from tests.support import CLEAN

TEXT = spv.disassemble(CLEAN)


def make(*names, content=CLEAN):
    for name in names:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content)


def written(folder):
    return sorted(
        path.relative_to(folder).as_posix() for path in Path(folder).rglob("*") if path.is_file()
    )


@pytest.mark.parametrize("jobs", [1, 2])
def test_one_bad_file_does_not_stop_the_others(spvtables, jobs):
    make("in/a.spv", "in/deep/a.spv", "in/notes.txt", "b.bin")
    make("in/bad.spv", content=CLEAN[:700])
    result = spvtables(
        "dis", "in", "--out-dir", "out", "b.bin", "none.spv", "in/a.spv", "--jobs", jobs
    )
    assert (result.status, result.err.splitlines()[-1]) == (1, "3 written, 2 failed")
    assert "bad.spv: error: instruction 42" in result.err
    assert written("out") == ["a.spvasm", "b.bin.spvasm", "deep/a.spvasm"]
    assert Path("out/deep/a.spvasm").read_text() == TEXT
    assert spvtables("as", "out", "--out-dir", "back", "--jobs", jobs).status == 0
    assert Path("back/deep/a.spv").read_bytes() == spv.assemble(TEXT)


def test_equal_names_keep_their_folders(spvtables):
    make("x/a.spv", "y/z/a.spv")
    assert spvtables("dis", "x/a.spv", "y/z", "--out-dir", "out").status == 0
    assert written("out") == ["x/a.spvasm", "y/z/a.spvasm"]


def test_no_output_overwrites_another_or_an_input(spvtables):
    make("a.spv", "a")
    assert "1 written, 1 failed" in spvtables("dis", "a.spv", "a", "--out-dir", "out").err
    assert "1 written, 1 failed" in spvtables("strip", "a", "a.spv", "--out-dir", ".").err


def test_an_empty_folder_is_reported(spvtables):
    result = spvtables("dis", ".", "--out-dir", "out")
    assert (result.status, "holds no *.spv files" in result.err) == (1, True)
