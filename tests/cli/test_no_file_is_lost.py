"""No call loses a file, whatever its paths are."""

import os
from pathlib import Path

import pytest

import spvtables as spv
from spvtables._cli import commands, folders, streams
from spvtables._cli.parser import Parser
from tests.support import CLEAN, EXAMPLE_SHADERS, run_python

TINT = (EXAMPLE_SHADERS / "tint.spv").read_bytes()
TEXT = spv.disassemble(TINT).encode()
HEADER = spv.to_c_array(spv.decode(TINT), name="tint").encode()
WITH_SOURCE = spv.assemble('%1 = OpString "a.frag" OpSource GLSL 450 %1 "void main() {}"')
NOT_PATHS = {"--target-env", "--prefix", "--file"}


def make(files):
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content)
    return files


def on_disk():
    return {path.as_posix(): path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def stripped(data):
    module = spv.decode(data)
    spv.edit.strip_debug(module)
    return spv.encode(module)


@pytest.mark.parametrize("name", commands.names())
def test_an_empty_value_is_a_wrong_call(spvtables, name):
    before = make({"a.spv": TINT})
    parser = Parser(name, "")
    commands.find(name).configure(parser)
    takers = [each for each in parser._actions if not each.choices]
    flags = [each.option_strings[-1:] for each in takers if each.nargs != 0]
    for flag in [each for each in flags if NOT_PATHS.isdisjoint(each)]:
        result = spvtables(name, *flag, "", "a.spv")
        assert (result.status, "is empty" in result.err) == (2, True), flag
    assert on_disk() == before


def test_an_empty_path_inside_a_value():
    for call in (lambda: streams.read("", None), lambda: streams.write("", b"")):
        with pytest.raises(streams.UsageError):
            call()


@pytest.mark.parametrize("output", ["a", "./sub/../a", "soft", "hard"])
@pytest.mark.parametrize(
    ("call", "content"),
    [
        *((each, TINT) for each in ("dis", "graph", "layout", "embed")),
        *((each, HEADER) for each in ("strip", "edit --compact-ids", "extract", "dis")),
        ("link", HEADER),
        ("pipeline", TINT),
        ("as", TEXT),
        ("source", WITH_SOURCE),
        ("extract", TINT + b"what follows it"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_no_output_replaces_an_input_of_another_form(spvtables, call, content, output):
    if output == "soft" and os.name != "posix":
        pytest.skip("needs symbolic links")
    make({"a": content, "sub/other": b""})
    if output in ("soft", "hard"):
        (os.symlink if output == "soft" else os.link)("a", output)
    before = on_disk()
    result = spvtables(*call.split(), "a", "-o", output)
    assert (result.status, "it is an input" in result.err, on_disk()) == (1, True, before)


def test_nor_one_that_came_as_standard_input(tmp_path):
    (path := tmp_path / "a.spv").write_bytes(TINT)
    with path.open("rb") as file:
        result = run_python("-m", "spvtables", "dis", "-o", path, stdin=file)
    assert (result.returncode, path.read_bytes()) == (1, TINT)


@pytest.mark.parametrize("jobs", [1, 2])
def test_in_a_folder_only_a_binary_is_replaced(spvtables, jobs):
    make({"in/a.spv": TINT, "in/listing.spv": HEADER})
    assert spvtables("strip", "in", "--out-dir", "in", "-j", jobs).status == 1
    assert on_disk() == {"in/a.spv": stripped(TINT), "in/listing.spv": HEADER}


@pytest.mark.parametrize("inputs", ["in", "in/sub in", "in/sub/blur.spv in/"])
def test_a_folder_is_changed_in_its_place(spvtables, inputs):
    before = make({"in/T.SPV": TINT, "in/sub/Blur.spv": TINT, "in/sub/blur.spv": CLEAN})
    if on_disk() != before:
        pytest.skip("case does not count here")
    assert spvtables("strip", *inputs.split(), "--out-dir", "in").status == 0
    assert on_disk() == {name: stripped(data) for name, data in before.items()}


def test_it_stays_in_its_place_beside_another_input_of_the_same_name(spvtables):
    make({"in/a.spv": TINT, "x/a.spv": CLEAN})
    assert spvtables("strip", "x", "in", "--out-dir", "in").status == 0
    expected = {"in/a.spv": stripped(TINT), "in/x/a.spv": stripped(CLEAN), "x/a.spv": CLEAN}
    assert on_disk() == expected


def test_a_suffix_in_capitals_is_replaced(spvtables):
    make({"T.SPV": TINT})
    assert spvtables("dis", ".", "--out-dir", ".").status == 0
    assert on_disk() == {"T.SPV": TINT, "T.spvasm": TEXT}


def test_outputs_that_differ_in_case_where_it_does_not_count(spvtables, monkeypatch):
    def of(self, path, real=folders.Identities.of):
        is_there = path.startswith("out") and os.path.exists("out/A.spvasm")
        return path.casefold() if is_there else real(self, path)

    if len(make({"in/A.spv": TINT, "in/a.spv": CLEAN})) != len(on_disk()):
        pytest.skip("case does not count here")
    monkeypatch.setattr(folders.Identities, "of", of)
    assert "1 written, 1 failed" in spvtables("dis", "in", "--out-dir", "out").err
