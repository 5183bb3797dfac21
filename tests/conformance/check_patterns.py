"""Ways in which real kernels work together raise no finding, and each slip in them raises one.

A source in data/patterns/ says what it gives. With -DFAULT=1, 2 and so on, it has one slip.
"""

import re

import numpy as np
import pytest

import spvtables as spv
from tests.conformance import lavapipe
from tests.conformance.check_behaviour import optimised
from tests.support import DATA

SOURCES = {path.stem: path.read_text() for path in sorted((DATA / "patterns").glob("*.comp"))}
FAULTS = [(x, n) for x, text in SOURCES.items() for n in re.findall(r"FAULT != (\d)", text)]
GROUPS = 8
NUMBERS = np.random.default_rng(0).integers(1000, size=(GROUPS, 64), dtype=np.uint32)
RIGHT = {
    "scan": NUMBERS.cumsum(),
    "scan within a workgroup": NUMBERS.cumsum(axis=1),
    "total": NUMBERS.sum(),
    "sorted": np.sort(NUMBERS),
    "reversed": NUMBERS[:, ::-1],
    "histogram": np.bincount(NUMBERS.ravel() % 8),
}


def compiled(name, fault=0):
    return lavapipe.compile_glsl(SOURCES[name], "comp", "-g", f"-DFAULT={fault}")


def run(code, subgroup_size=32):
    arrays = [NUMBERS.ravel(), *(np.zeros(n * NUMBERS.size, np.uint32) for n in (1, 4))]
    options = {"groups": GROUPS, "subgroup_size": subgroup_size, "max_steps": 5000}
    if slots := [(0, each.binding) for each in spv.reflect(spv.decode(code)).resources]:
        return spv.run(code, {slot: arrays[slot[1]] for slot in slots}, **options)[0, 1]
    names = ("a", "r", "state")
    options["push_constants"] = {name: spv.buffer_address(name) for name in names}
    return spv.run(code, dict(zip(names, arrays, strict=True)), **options)["r"]


@pytest.mark.parametrize("name", SOURCES)
def test_a_sound_kernel_gives_the_right_numbers_and_no_finding(name):
    code, right = compiled(name), np.ravel(RIGHT[re.search(r"gives: ([^.]+)", SOURCES[name])[1]])
    for each, size in ((code, 1), (code, 8), (code, 128), (optimised(code), 32)):
        assert run(each, size)[: len(right)].tolist() == right.tolist(), size


@pytest.mark.parametrize(("name", "fault"), FAULTS)
def test_a_slip_is_found(name, fault):
    with pytest.raises(spv.RunError) as caught:
        run(compiled(name, fault))
    assert "no-end" not in {each.kind for each in caught.value.findings}
