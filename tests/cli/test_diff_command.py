import json
import shutil
from pathlib import Path

import pytest

from tests.support import DATA, run_python

OLD, NEW = (DATA / "compare" / name for name in ("lights.spv", "operator.spv"))
SUMMARY = "1 instruction changed, in 1 function."


def test_the_exit_status_is_that_of_diff(spvtables):
    same = spvtables("diff", OLD, OLD)
    assert (same.status, same.out, same.err) == (0, b"", "")
    different = spvtables("diff", OLD, NEW)
    assert different.status == 1 and f"--- {OLD}\n+++ {NEW}\n@@".encode() in different.out
    Path("bad.spv").write_bytes(b"\0\1\2\3")
    trouble = spvtables("diff", "missing.spv", "bad.spv")
    assert (trouble.status, trouble.out) == (2, b"")
    assert [line.split(":")[0] for line in trouble.err.splitlines()] == ["missing.spv", "bad.spv"]


@pytest.mark.parametrize(
    "arguments",
    [[OLD], ["-", "-"], ["-", "."], [OLD, NEW, "-U", "-1"], [OLD, NEW, "--json", "--summary"]],
)
def test_wrong_calls(spvtables, arguments):
    result = spvtables("diff", *arguments)
    assert (result.status, result.out) == (2, b"") and "error" in result.err


def test_flags(spvtables):
    assert spvtables("diff", OLD, NEW, "--summary").out.decode() == f"{SUMMARY}\n"
    assert len(spvtables("diff", OLD, NEW, "-U0").out.splitlines()) == 7
    assert b"\x1b[7mOpFSub" in spvtables("diff", OLD, NEW, "--color").out
    assert b"\x1b" not in spvtables("diff", OLD, NEW, "--color", "--no-color").out
    spvtables("strip", OLD, "-o", "bare.spv")
    assert spvtables("diff", OLD, "bare.spv").status == 1
    assert spvtables("diff", OLD, "bare.spv", "--ignore-debug").status == 0


def test_json(spvtables):
    result = spvtables("diff", OLD, NEW, "--json")
    document = json.loads(result.out)
    assert (result.status, document["same"], document["summary"]) == (1, False, SUMMARY)
    assert [[each["opcode"] for each in document[key]] for key in ("removed", "added")] == [
        ["OpFAdd"],
        ["OpFSub"],
    ]
    (hunk,) = document["hunks"]
    assert hunk["heading"] == "%main" and "".join(e["sign"] for e in hunk["lines"]) == "   -+   "


def test_standard_input():
    result = run_python("-m", "spvtables", "diff", "-", NEW, input=OLD.read_bytes())
    assert result.returncode == 1 and b"--- <stdin>" in result.stdout


@pytest.fixture
def folders(spvtables):
    files = {
        "a/same": OLD,
        "b/same": OLD,
        "a/in/x": OLD,
        "b/in/x": NEW,
        "a/gone": OLD,
        "b/new": NEW,
    }
    for name, source in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, f"{name}.spv")


def test_two_folders(spvtables, folders):
    result = spvtables("diff", "a", "b", "--summary")
    assert result.status == 1
    assert result.out.decode().splitlines() == [
        "a/gone.spv: only in the old folder",
        f"b/in/x.spv: {SUMMARY}",
        "b/new.spv: only in the new folder",
    ]
    assert b"diff a/in/x.spv b/in/x.spv\nThe interface" in spvtables("diff", "a", "b").out
    assert spvtables("diff", "a", "a").status == spvtables("diff", "a/same.spv", "b").status == 0


def test_a_bad_file_does_not_stop_the_others(spvtables, folders):
    Path("b/gone.spv").write_bytes(b"")
    result = spvtables("diff", "a", "b", "--json")
    assert result.status == 2 and result.err.startswith("b/gone.spv: error")
    assert [(each["same"], bool(each["errors"])) for each in json.loads(result.out)] == [
        (False, True),
        (False, False),
        (False, False),
        (True, False),
    ]


def test_two_empty_folders_are_trouble(spvtables):
    result = spvtables("diff", ".", ".")
    assert result.status == 2 and "*.spv" in result.err
