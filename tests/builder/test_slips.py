"""Python that would give a valid shader which does something else, and its harmless neighbours."""

import linecache

import numpy
import pytest

import spvtables as spv

LOOP = "with b.for_range(3, type=b.i32) as i:\n "
LEAVE = "\n with b.if_(o[0] > 9): b.break_()"


def result_of(text):
    b = spv.Builder()
    o = b.storage_buffer(b.i32, binding=0)
    # As a notebook does, so that the Builder finds the source.
    linecache.cache["<cell>"] = (len(text), None, text.splitlines(keepends=True), "<cell>")
    with b.compute(1):
        exec(
            compile(text, "<cell>", "exec"),
            {
                "numpy": numpy,
                "b": b,
                "o": o,
                "a": b.carry(b.i32(1)),
                "c": b.carry(b.i32(2)),
                "n": o[2],
            },
        )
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
        (LOOP + "before = a; a *= 2; o[i] = a - before", "before = p.value"),
        ("o[0] = b.i32((b.mat2(numpy.float32([[1, 2], [3, 4]])) @ (1, 0)).y)", "M.T.tolist"),
        ("b.constant(b.array(b.mat2, 1), numpy.float32([[[1, 2], [3, 4]]]))", "M.T.tolist"),
        ("b.variable(b.mat2).value = numpy.float32([[1, 2], [3, 4]])", "M.T.tolist"),
        ("o[0] = round(n.id / 2)", "number of an id"),
        ("import math; o[0] = math.floor(n.id / 2)", "number of an id"),
        ("for k in range(3):\n with b.if_(n > k):\n  o[0] = k\n  break", "line 4 .* b.break_"),
        ("for k in range(3):\n with b.if_(\n  n > k\n ):\n  continue", "b.continue_"),
        ("def f():\n with b.if_(n < 0): return 0\n return n\no[0] = f()", "b.return_"),
        ("def f():\n with b.if_(n < 0): pass\n with b.else_(): return 1\nf()", "line 3"),
        ("def f():\n with b.switch(n):\n  with b.case(1): return 1\nf()", "`return`"),
        ("def f():\n with b.for_range(3): return 1\nf()", "`return`"),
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
        (LOOP + "before = a.value; a *= 2; o[i] = a - before", [1, 2, 4]),
        (LOOP + "other = a; a *= 2; o[i] = a", [2, 4, 8]),
        ("for each in (a, c): each.value += 1\no[0], o[1] = a, c", [2, 3, 3]),
        ("def add(x): x += 5\nadd(a); o[0] = a", [6, 0, 3]),
        (
            "o[0] = b.i32((b.mat2(numpy.float32([[1, 2], [3, 4]]).T.tolist()) @ (1, 0)).y)",
            [3, 0, 3],
        ),
        ("o[0] = b.i32(b.mat2(numpy.float32([[1, 2], [2, 4]]))[0].y)", [2, 0, 3]),
        ("o[0], o[1] = b.i32(b.f32(1) // 0.1), b.i32(b.f32(-7) // 2)", [9, -4, 3]),
        ("with b.if_(n > 0):\n for k in range(3):\n  o[k] = 7\n  break", [7, 0, 3]),
        (
            "def f():\n with b.function(b.i32) as (g,):\n  with b.if_(o[2] > 0): b.return_(5)\n"
            "  b.return_(6)\n  return g\no[0] = b.call(f())",
            [5, 0, 3],
        ),
        ("a.value, c.value = c.value, a.value\no[0], o[1] = a, c", [2, 1, 3]),
        ("for _ in range(3): a.value, c.value = c, a + c\no[0], o[1] = a, c", [5, 8, 3]),
    ],
)
def test_what_looks_alike_is_built(text, wanted):
    assert result_of(text) == wanted


def test_a_value_is_not_asked_whether_it_is_an_array():
    """A member that it lacks is a failed call, which drops all that is known about the module."""
    b = spv.Builder()
    with b.compute(1):
        is_odd = b.local_index % 2 == 1
        known = dict(b._emitter.module._analyses)
        with b.if_(is_odd):
            b.local_index.id * b.local_index
        assert known and known.items() <= b._emitter.module._analyses.items()
