"""Each pass on its stored cases, which tests/support/pass_cases.py describes."""

import os
import re

import numpy
import pytest

import spvtables as spv
from spvtables._optimize.driver import PASSES
from tests.support.pass_cases import FILES, cases_in, refresh, shown

if os.environ.get("SPVTABLES_REFRESH"):
    for each in FILES:
        refresh(each)

CASES = [case for path in FILES for case in cases_in(path)]
# Less and more, odd and even, and the bits of -0, of a NaN and of infinity.
INPUTS = [(2, 5), (7, 4), (0x80000000, 0), (0x7FC00000, 1), (0x7F800000, 0xFFFFFFFF)]


def test_every_pass_has_cases_and_near_misses():
    kinds = {(case.path.stem, case.after is None) for case in CASES}
    assert kinds == {(name, stays) for name in PASSES for stays in (False, True)}


@pytest.mark.parametrize("case", CASES, ids=str)
def test_case(case):
    before, after = case.before(), case.optimized()
    spv.validate(before).check()
    spv.validate(after).check()
    if case.after is None:
        assert shown(after) == shown(before)
    else:
        assert shown(after).strip() == case.after != shown(before).strip()


@pytest.mark.parametrize("case", [case for case in CASES if case.after is not None], ids=str)
def test_the_results_are_the_same(case):
    modules = case.before(), case.optimized()
    for a, b in INPUTS:
        given = {(0, 0): numpy.array([a, b, 99, 99], "u4")}
        for binding in re.findall(r"Binding (\d)", case.source):
            given[0, int(binding)] = numpy.arange(8, dtype="u4")
        old = spv.run(modules[0], given)[0, 0]
        kept = {(each.set, each.binding) for each in spv.reflect(modules[1]).resources}
        new = spv.run(modules[1], {slot: given[slot] for slot in kept})[0, 0]
        assert new.tolist() == old.tolist()
