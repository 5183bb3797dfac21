"""Python that would give a valid shader which does something else, and its harmless neighbours."""

import numpy
import pytest

import spvtables as spv

LOOP = "with b.for_range(3, type=b.i32) as i:\n "
LEAVE = "\n with b.if_(o[0] > 9): b.break_()"


def result_of(text):
    b = spv.Builder()
    o = b.storage_buffer(b.i32, binding=0)
    with b.compute(1):
        exec(text, {"b": b, "o": o, "a": b.carry(b.i32(1)), "c": b.carry(b.i32(2)), "n": o[2]})
    return spv.run(b.finish(), {(0, 0): numpy.int32([0, 0, 3])})[0, 0].tolist()


@pytest.mark.parametrize(
    "text, advice",
    [
        (LOOP + "a = a + 1; o[i] = a", "a.value = "),
        (LOOP + "n = b.max(n * 2, i); o[i] = n", "b.carry"),
        ("x = b.i32(0)\n" + LOOP + "x = x + 1; o[i] = x", "b.carry"),
        ("with b.while_(lambda: c > 0):\n c = c - 1; o[0] += 1" + LEAVE, "c.value = "),
        ("with b.while_(c > 0):\n c -= 1; o[0] += 1" + LEAVE, "lambda"),
        ("with b.while_(o[2] > 0):\n o[2] -= 1; o[0] += 1" + LEAVE, "lambda"),
        ("a.value, c.value = c, a", "on the right too"),
        ("o[0] = divmod(n.id, 2)[0]", "number of an id"),
    ],
)
def test_a_slip_is_refused(text, advice):
    with pytest.raises(spv.EditError, match=advice):
        result_of(text)


@pytest.mark.parametrize(
    "text, wanted",
    [
        (LOOP + "a.value = a + 1; o[i] = a", [2, 3, 4]),
        (LOOP + "n = i * 2; n = n + 1; o[i] = n", [1, 3, 5]),
        ("x = b.i32(1)\n" + LOOP + "x = i + 1; o[i] = x", [1, 2, 3]),
        ("a.value, c.value = c.value, a.value\no[0], o[1] = a, c", [2, 1, 3]),
        ("for _ in range(3): a.value, c.value = c, a + c\no[0], o[1] = a, c", [5, 8, 3]),
    ],
)
def test_what_looks_alike_is_built(text, wanted):
    assert result_of(text) == wanted
