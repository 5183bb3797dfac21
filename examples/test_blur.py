"""Tests of a shader. Run them with `pytest examples/test_blur.py`."""

from pathlib import Path

import numpy as np
import pytest

import spvtables as spv

BLUR = spv.load(Path(__file__).with_name("shaders") / "blur-fixed.spv")


@pytest.mark.parametrize("subgroup_size", [8, 32, 64])
@pytest.mark.parametrize("groups", [1, 5])
def test_it_averages_neighbours(groups, subgroup_size):
    samples = np.random.default_rng(0).random((groups, 64), np.float32)
    result = spv.run(BLUR, {"samples": samples}, groups=groups, subgroup_size=subgroup_size)
    expected = (samples + np.roll(samples, -1, axis=1)) / 2
    np.testing.assert_allclose(result["samples"], expected, rtol=1e-6)


def test_it_needs_whole_workgroups():
    with pytest.raises(spv.RunError) as caught:
        spv.run(BLUR, {"samples": np.zeros(60, np.float32)})
    assert caught.value.findings[0].kind == "out-of-bounds"


def test_every_line_runs():
    result = spv.run(BLUR, {"samples": np.zeros(64, np.float32)}, count=True)
    assert result.counts.never == []
