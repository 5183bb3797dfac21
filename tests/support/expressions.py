"""Random expressions, which numpy can evaluate and a Builder can build from the same Python."""

import operator
import random

import numpy

import spvtables as spv

LANES = 32
TYPES = {
    **{f"i{width}": f"int{width}" for width in (8, 16, 32, 64)},
    **{f"u{width}": f"uint{width}" for width in (8, 16, 32, 64)},
    "f32": "float32",
    "f64": "float64",
}
_ARITHMETIC = (operator.add, operator.sub, operator.mul)
_BITS = (operator.and_, operator.or_, operator.xor)
_COMPARISONS = (operator.lt, operator.le, operator.gt, operator.ge, operator.eq, operator.ne)


def inputs(type, seed):
    """Two columns. Floats are eighths, so that sums and products are exact on any device."""
    chance, dtype = numpy.random.default_rng(seed), numpy.dtype(TYPES[type])
    if dtype.kind == "f":
        return (chance.integers(-40, 40, (2, LANES)) / 8).astype(dtype)
    low, high = numpy.iinfo(dtype).min, numpy.iinfo(dtype).max
    values = chance.integers(low, high, (2, LANES), dtype, endpoint=True)
    edges = numpy.array([low, high, 0, 1, 2, 7, high - 1, -1 if low else 3], dtype)
    values[:, : LANES // 2] = chance.choice(edges, (2, LANES // 2))
    return values


class Numpy:
    def __init__(self, columns):
        self.columns = columns

    select, min, max = map(staticmethod, (numpy.where, numpy.minimum, numpy.maximum))

    def input(self, type, number):
        return self.columns[type][number]

    def convert(self, type, value):
        return value.astype(TYPES[type])

    def repeat(self, start, bounds, step):
        for number in range(*bounds):
            start = step(start, numpy.full(LANES, number, "int32"))
        return start


class Shader:
    def __init__(self, b, buffers):
        self.b, self.buffers = b, buffers
        self.select, self.min, self.max = b.select, b.min, b.max

    def input(self, type, number):
        return self.buffers[type][number, self.b.local_index]

    def convert(self, type, value):
        return getattr(self.b, type)(value)

    def repeat(self, start, bounds, step):
        total = self.b.carry(start)
        with self.b.for_range(*bounds, type=self.b.i32) as number:
            total.value = step(total.value, number)
        return total.value


def evaluate(world, chance, type, depth):
    """The same `chance` gives the same expression in either world."""

    def inner(type=type):
        return evaluate(world, chance, type, depth - 1)

    def either_way(function):
        left, right = inner(), inner() if chance.random() < 0.6 else number()
        return function(left, right) if chance.random() < 0.5 else function(right, left)

    def number():
        plain = chance.randint(-9 * (type[0] != "u"), 9)
        return chance.choice([plain, numpy.dtype(TYPES[type]).type(plain)])

    def flag():
        first = either_way(chance.choice(_COMPARISONS))
        if chance.random() < 0.6:
            return first
        return chance.choice(_BITS)(first, ~either_way(chance.choice(_COMPARISONS)))

    if depth == 0:
        return world.input(type, chance.randrange(2))
    is_float = type[0] == "f"
    kinds = ["arithmetic", "divide", "unary", "select", "extreme", "convert", "flag", "loop"]
    match chance.choice(kinds + ["bits", "shift", "power"] * (not is_float)):
        case "arithmetic":
            return either_way(chance.choice(_ARITHMETIC))
        case "divide":
            function = chance.choice([operator.floordiv, operator.mod])
            if is_float:
                return chance.choice([function, operator.truediv])(inner(), chance.choice([-4, 2]))
            # Neither 0 nor -1, which have no result for the lowest integer.
            return function(inner(), inner() & ~1 | 2 if type[0] == "i" else inner() | 1)
        case "unary":
            return chance.choice([abs, operator.neg, *[operator.invert] * (not is_float)])(inner())
        case "select":
            return world.select(flag(), inner(), inner())
        case "extreme":
            return either_way(chance.choice([world.min, world.max]))
        case "convert":
            source = chance.choice(list(TYPES))
            value = inner(source)
            if is_float or source[0] == "f":
                value = world.min(world.max(value, -100 * ("u" not in type + source)), 100)
            return world.convert(type, value)
        case "flag":
            return world.convert(type, flag())
        case "bits":
            return either_way(chance.choice(_BITS))
        case "shift":
            count = chance.choice([chance.randrange(8), inner() & 7])
            return chance.choice([operator.lshift, operator.rshift])(inner(), count)
        case "power":
            return inner() ** chance.randrange(6)
        case _:
            bounds = chance.randint(-4, 4), chance.randint(-4, 4), chance.choice([-3, -1, 1, 2])
            return world.repeat(
                inner(), bounds, lambda total, i: world.convert(type, abs(i)) - total * 2
            )


def case(seed, depth=3):
    """A module, its buffers by slot, the slot of the result, and what numpy gives."""
    type = random.Random(seed).choice(list(TYPES))
    columns = {each: inputs(each, seed) for each in TYPES}
    expected = evaluate(Numpy(columns), random.Random(seed), type, depth)
    b = spv.Builder()
    buffers = {
        each: b.storage_buffer(b.array(getattr(b, each), LANES), binding=number)
        for number, each in enumerate(TYPES)
    }
    result = b.storage_buffer(getattr(b, type), binding=len(TYPES))
    with b.compute(LANES):
        result[b.local_index] = evaluate(Shader(b, buffers), random.Random(seed), type, depth)
    data = [*columns.values(), numpy.zeros_like(expected)]
    return b.finish(), {(0, n): each for n, each in enumerate(data)}, (0, len(TYPES)), expected
