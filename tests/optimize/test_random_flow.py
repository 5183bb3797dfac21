"""Random control flow stays valid, and takes the same ways with the same neighbours."""

import random

import numpy
import pytest

import spvtables as spv
from spvtables import edit
from tests.support.random_flow import random_flow


def outcome(module):
    given = numpy.arange(1, 9, dtype="u4") * 0x2468ACE1
    try:
        return spv.run(module, {(0, 0): given}, max_steps=60)[0, 0].tolist()
    except spv.RunError as error:
        assert error.findings[0].kind == "no-end"
        return None


# In the last two, a merge block that returns is itself the end of a loop or switch that returns.
@pytest.mark.parametrize("seed", [*range(40), 2190, 2619])
def test_the_outcome_is_the_same(seed):
    module = random_flow(random.Random(seed))
    before = outcome(module)
    edit.optimize(module)
    spv.validate(module, target_env="vulkan1.1").check()
    if before is not None:
        assert outcome(module) == before
