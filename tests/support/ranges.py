"""Random `for_range` loops at the ends of their types, and what `range` gives for them."""

import random

import numpy

import spvtables as spv
from tests.support.expressions import TYPES

LOOPS, MOST_ROUNDS = 12, 300


def draw(chance, low, high):
    def near_an_end():
        return min(max(chance.choice([low, 0, high // 2, high]) + chance.randint(-5, 5), low), high)

    while True:
        size = chance.choice([1, 1, 2, 3, high // 3, high // 2 + 1, high, -low or 5])
        step = min(chance.choice([size, -size]), high)
        bounds = near_an_end(), near_an_end(), step
        if not range(*bounds)[MOST_ROUNDS:]:
            return bounds


def case(seed):
    """A module, its buffers by slot, the slot of the result, and what Python gives.

    Each bound is an int or comes from a buffer. A loop leaves its count, and a hash of its numbers.
    """
    chance = random.Random(seed)
    name = [each for each in TYPES if each[0] != "f"][seed % 8]
    limits = numpy.iinfo(TYPES[name])
    b = spv.Builder()
    type = getattr(b, name)
    given = b.storage_buffer(type, binding=0)
    results = b.storage_buffer(b.array(b.u64, 2), binding=1)
    numbers, expected = [0], []

    def bound(number):
        if chance.random() < 0.5 or not limits.min <= number <= limits.max:
            return number
        numbers.append(number)
        return given[len(numbers) - 1]

    with b.compute():
        for loop in range(LOOPS):
            start, stop, step = draw(chance, limits.min, limits.max)
            varying = [bound(start), bound(stop), bound(step)]
            if isinstance(varying[1], int) and isinstance(varying[2], int):
                # An int may lie just beyond the type.
                stop = varying[1] = stop + chance.choice([0, 1 if step > 0 else -1])
            count, mixed = b.carry(b.u64(0)), b.carry(b.u64(0))
            with b.for_range(*varying, type=type) as i:
                count += 1
                mixed.value = mixed * 31 + b.u64(i)
            results[loop] = [count, mixed]
            rounds = range(start, stop, step)
            hashed = sum(each * 31**power for power, each in enumerate(reversed(rounds)))
            expected.append([len(rounds), hashed % 2**64])
    buffers = {(0, 0): numpy.array(numbers * 4, TYPES[name]), (0, 1): numpy.zeros((LOOPS, 2), "u8")}
    return b.finish(), buffers, (0, 1), numpy.array(expected, "u8")
