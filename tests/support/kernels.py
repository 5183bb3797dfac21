"""Inputs for the Builder's examples, and what numpy makes of them."""

from typing import Any, NamedTuple

import numpy

from tests.support import EXAMPLE_SHADERS, run_example

SIZE = 24


class Job(NamedTuple):
    buffers: dict
    groups: tuple
    slot: tuple
    expected: Any
    push_constants: Any = None


def sources(name):
    (glsl,) = (each for each in EXAMPLE_SHADERS.glob(f"{name}.*") if each.suffix != ".spv")
    return EXAMPLE_SHADERS.parent / f"{name}.py", glsl


def built(name, folder):
    run_example(f"{name}.py", *[SIZE] * (name == "tiled_matrix_product"), folder / "built.spv")
    return (folder / "built.spv").read_bytes()


def softmax():
    scores = numpy.random.default_rng(0).normal(100, 5, (3, 75)).astype("f")
    powers = numpy.exp(scores - scores.max(axis=1, keepdims=True))
    buffers = {(0, 0): scores, (0, 1): numpy.zeros_like(scores)}
    expected = powers / powers.sum(axis=1, keepdims=True)
    return Job(buffers, (3, 1, 1), (0, 1), expected, numpy.uint32([75]).tobytes())


def prefix_sum():
    numbers = numpy.random.default_rng(0).integers(0, 100, (2, 256), "u4")
    return Job({(0, 0): numbers}, (2, 1, 1), (0, 0), numbers.cumsum(axis=1))


def histogram():
    samples = numpy.append(numpy.random.default_rng(0).random(1000), [0, 1]).astype("f")
    expected = numpy.histogram(samples, 64, (0, 1))[0]
    return Job({(0, 0): samples, (0, 1): numpy.zeros(64, "u4")}, (3, 1, 1), (0, 1), expected)


def tiled_matrix_product():
    left, right = numpy.random.default_rng(0).integers(-9, 9, (2, SIZE, SIZE)).astype("f")
    buffers = {(0, 0): left, (0, 1): right, (0, 2): numpy.zeros_like(left)}
    return Job(buffers, (SIZE // 8, SIZE // 8, 1), (0, 2), left @ right)


COMPUTE = {each.__name__: each for each in (softmax, prefix_sum, histogram, tiled_matrix_product)}
