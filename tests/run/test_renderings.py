"""The two renderings of the table of semantics give the same."""

import math
from functools import partial

import numpy as np
import pytest

from codegen.semantics.renderings import LIBRARY
from spvtables._analysis.values.float_controls import DEFAULT_CONTROLS, FloatControls
from spvtables._analysis.values.library import componentwise
from spvtables._analysis.values.number_library import NumberLibrary
from spvtables._generated.semantics import LINES
from spvtables._run.lanes.library import LaneLibrary
from spvtables._run.lanes.operations import LaneOperation, from_numbers, to_numbers
from tests.support.semantic_cases import operand_rows, operation_of, typings

ROWS = 120
ALL_WIDTHS = frozenset((16, 32, 64))
# They take literals and only move tuples about, with code that both renderings share.
WITH_LITERALS = {name for name, (parameters, *_) in LINES.items() if parameters[-1][1] == "*"}


def on_lanes(operation, rows):
    """A list with the result of each row, in which None stands for an undefined component."""
    lanes = LaneOperation(operation)
    operands = [
        componentwise(lambda *values, type=type: from_numbers(values, type), *column)
        for column, type in zip(zip(*rows, strict=True), operation.operands, strict=True)
    ]

    def listed(*given, member):
        value = lanes.value(*given)
        value = value[member] if len(operation.results) > 1 else value
        undefined = np.broadcast_to(
            lanes.undefined(*given) if lanes.undefined else False, len(rows)
        )

        def numbers(each):
            assert each.dtype == from_numbers([0], operation.results[member]).dtype
            found = to_numbers(each, operation.results[member], len(rows))
            return [None if bad else x for x, bad in zip(found, undefined, strict=True)]

        return componentwise(numbers, value)

    members = tuple(
        componentwise(each, *operands) if lanes.is_componentwise else each(*operands)
        for each in (partial(listed, member=at) for at in range(len(operation.results)))
    )
    whole = members if len(members) > 1 else members[0]
    return [componentwise(lambda x, at=at: x[at], whole) for at in range(len(rows))]


def is_same(a, b, slack):
    if isinstance(a, tuple) or isinstance(b, tuple):
        flat = []
        componentwise(lambda x, y: flat.append(is_same(x, y, slack)), a, b)
        return all(flat)
    return repr(a) == repr(b) or (slack and a and b and math.isclose(a, b, rel_tol=slack))


def disagreements(name, controls):
    for typing in typings(name):
        operation = operation_of(name, typing, controls)
        rows = operand_rows(typing, ROWS)
        numbers = NumberLibrary(operation)
        # Python and numpy each have their own sine, and a double shows the last bit of both.
        slack = 1e-14 * ("approximate" in LINES[name][1] and operation.results[0][1] == 64)
        with np.errstate(all="ignore"):
            shared = [on_lanes(operation, [row])[0] for row in rows[:6]]
            for row, found in zip(rows + rows, on_lanes(operation, rows) + shared, strict=False):
                if not is_same(numbers.apply(row), found, slack):
                    yield operation[1:3], row, numbers.apply(row), found


@pytest.mark.parametrize("name", sorted(LINES.keys() - WITH_LITERALS))
def test_numbers_and_lanes_agree(name):
    assert next(typings(name))
    assert list(disagreements(name, DEFAULT_CONTROLS))[:3] == []


@pytest.mark.parametrize("name", "FAdd FMul FDiv FConvert FOrdEqual GLSL.Floor GLSL.Ldexp".split())
@pytest.mark.parametrize("field", ["toward_zero", "flushed"])
def test_they_agree_under_float_controls(name, field):
    assert list(disagreements(name, FloatControls(**{field: ALL_WIDTHS})))[:3] == []


@pytest.mark.parametrize("library", [NumberLibrary, LaneLibrary])
def test_a_library_has_every_name(library):
    made = library(operation_of("IAdd", next(typings("IAdd"))))
    assert [name for name in LIBRARY if not hasattr(made, name)] == []
