import os
import sys
from pathlib import Path

import pytest

import spvtables as spv
from tests.support import EXAMPLE_SHADERS
from tests.support.pictures import nested_selections

STEPS = EXAMPLE_SHADERS / "steps.spv"


def test_the_whole_module_one_function_or_the_calls(spvtables):
    module = spv.load(STEPS)
    whole = spvtables("graph", STEPS).out.decode()
    assert "<B>main</B>" in whole and "<B>next(u1;</B>" in whole
    one = spvtables("graph", STEPS, "--function", "next", "--max-lines", 2).out.decode()
    assert one == spv.control_flow(module, "next").to_dot(max_lines=2)
    assert spvtables("graph", STEPS, "--calls").out.decode() == spv.call_graph(module).to_dot()
    below = spvtables("graph", STEPS, "--calls", "--function", "next").out
    assert b"next" in below and b"main" not in below


@pytest.mark.parametrize(
    ("arguments", "start"),
    [
        (["a.dot"], "digraph"),
        (["a.MMD"], "flowchart"),
        (["a.svg", "--format", "mermaid"], "flowchart"),
    ],
)
def test_the_name_chooses_the_format_unless_a_flag_does(spvtables, arguments, start):
    assert spvtables("graph", STEPS, "-o", *arguments).status == 0
    assert Path(arguments[0]).read_text().startswith(start)


def test_a_missing_dot_is_explained_and_nothing_is_written(spvtables, monkeypatch):
    monkeypatch.setenv("PATH", "")
    result = spvtables("graph", STEPS, "-o", "a.png")
    assert (result.status, os.listdir()) == (1, [])
    assert "install the package graphviz" in result.err


def test_a_picture_that_will_take_long_is_announced(spvtables, monkeypatch):
    monkeypatch.setenv("PATH", "")
    spv.save(nested_selections(1000), "large.spv")
    assert "minutes over 2,001 nodes" in spvtables("graph", "large.spv", "-o", "a.svg").err
    assert "minutes" not in spvtables("graph", STEPS, "-o", "a.svg").err


@pytest.mark.skipif(sys.platform == "win32", reason="needs a shell script")
def test_a_failing_dot_leaves_the_old_picture(spvtables, monkeypatch, tmp_path):
    Path("dot").write_text('#!/bin/sh\necho half; echo "cannot $1" >&2; exit 3\n')
    Path("dot").chmod(0o755)
    Path("a.svg").write_text("old")
    monkeypatch.setenv("PATH", str(tmp_path))
    result = spvtables("graph", STEPS, "-o", "a.svg")
    assert (result.status, Path("a.svg").read_text()) == (1, "old")
    assert result.err.endswith("error: dot failed with status 3: cannot -Tsvg\n")


@pytest.mark.parametrize("command", ["graph", "dis"])
def test_a_wrong_function_is_bad_input(spvtables, command):
    result = spvtables(command, STEPS, "--function", "nxet")
    assert (result.status, result.out) == (1, b"")
    assert result.err.endswith("no function is named 'nxet'; did you mean next?\n")
