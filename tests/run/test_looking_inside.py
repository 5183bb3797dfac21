"""Traces and counts."""

import numpy as np
import pytest

import spvtables as spv
from tests.support.glsl import glsl

SOURCE = """#version 460
layout(local_size_x = 4) in; layout(binding = 0) buffer Y { int y[]; };
float half_of(float x) {
    return x / 2;
}
void main() {
    int i = int(gl_GlobalInvocationID.x);
    vec2 v;
    for (int k = 0; k < i; k++)
        v.x = half_of(k + 0.2);
    if (i > 100)
        y[0] = 0;
    atomicAdd(y[i % 2], -i);
    vec2 copy = v;
}
"""


def ran(flags="-g", **options):
    return spv.run(glsl(SOURCE, flags=flags), {"y": np.zeros(2, "i4")}, groups=2, **options)


@pytest.mark.parametrize("flags", ["-g", "-gVS"])
def test_a_trace_goes_by_line(flags):
    trace = ran(flags, trace=(1, 0, 0)).trace
    assert [(each.source.line, each.changes) for each in trace if each.changes] == [
        (7, {"i": 1}),
        (9, {"k": 0}),
        (10, {"x": 0.2}),
        (10, {"v.x": 0.1}),
        (9, {"k": 1}),
        (13, {"y[1]": -16}),
        (14, {"copy": (0.1, None)}),
    ]
    assert [each.source.line for each in trace].count(4) == 1
    assert "a.comp:14: vec2 copy = v; copy = (0.1, undefined)" in " ".join(str(trace).split())


def test_without_lines_it_goes_by_instruction():
    lines = ran("", trace=2).trace.lines
    assert [each.changes for each in lines if "OpFDiv" in each.text] == [
        {next(x.text.split()[0] for x in lines if "OpFDiv" in x.text): value}
        for value in (0.1, 0.6)
    ]
    assert lines[-1].text == "OpReturn"


@pytest.mark.parametrize("flags", ["-g", "-gVS"])
def test_counts(flags):
    counts = ran(flags, count=True).counts
    expected = {4: 28, 7: 8, 9: 36, 10: 28, 11: 8, 12: 0, 13: 8}
    assert {line: counts.lines["a.comp", line] for line in expected} == expected
    assert [each.text.strip() for each in counts.never] == ["y[0] = 0;"]
    assert counts.totals == {"arithmetic": 36 + 4 * 28 + 3 * 8, "memory": 8, "texture": 0}
    assert 0.8 < counts.coverage < 1
    lcov = counts.to_lcov().splitlines()
    assert {"SF:a.comp", "DA:12,0", "DA:9,36", f"LH:{len(counts.lines) - 1}"} < set(lcov)
    assert "never  a.comp:12: y[0] = 0;" in str(counts)
