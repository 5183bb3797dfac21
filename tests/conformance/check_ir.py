"""Every module that spirv-val accepts is lowered and lifted to the same module."""

import pytest

import spvtables as spv
from spvtables._ir.lift import lift
from spvtables._ir.lower import lower
from tests.conformance import reference


@pytest.mark.parametrize("path", reference.inputs("*.spv") + reference.inputs("*.spvasm"), ids=str)
def test_round_trip(path):
    data = reference.binary_of(path)
    if not (data and reference.is_valid(data)):
        pytest.skip("the module is not valid")
    module = spv.decode(data)
    lifted = lift(lower(module))
    assert lifted == module or spv.diff(module, lifted).same
