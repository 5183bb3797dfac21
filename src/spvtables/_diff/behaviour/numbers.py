"""Made-up numbers. Each draw has a style, and the styles together aim at all of a shader's code."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np

from spvtables._binary.tables.known import OP
from spvtables._ir.declarations import Constant
from spvtables._ir.program import Program


class Style(NamedTuple):
    """The ranges of floats, of integers in arrays, and of lone integers, which are often counts.

    `borrowed` is the share of numbers that are the code's own constants, or lie next to them.
    """

    floats: tuple[float, float]
    listed: tuple[int, int]
    lone: tuple[int, int]
    borrowed: float = 0


# Small integers stay inside most arrays and end most loops. The first styles have only those.
STYLES = (
    Style((0.05, 1), (0, 3), (1, 3)),
    Style((-2, 2), (0, 1), (0, 1)),
    Style((-1, 1), (0, 15), (8, 64)),
    Style((0, 4), (0, 3), (0, 3), borrowed=0.75),
    Style((-30, 30), (-(2**63), 2**63 - 1), (100, 300)),
    Style((-4, 4), (-8, 8), (-3, 8)),
)
TAME = 2


class Constants(NamedTuple):
    """What the code compares its inputs with is among these."""

    floats: Any
    integers: Any

    @classmethod
    def of(cls, programs: Iterable[Program]) -> Constants:
        found: list[Any] = [0, 1, 0.0, 1.0, -1.0, 0.5]
        for program in programs:
            found += [each.value for each in program.globals if isinstance(each, Constant)]
            nodes = (node for each in program.functions for node in each.instructions)
            found += [x for node in nodes if node.opcode == OP.Switch for x in node.operands[2::2]]
        floats = {each for each in found if isinstance(each, float) and abs(each) < 1e30}
        integers = {each % 2**64 for each in found if isinstance(each, int)}
        return cls(np.array(sorted(floats)), np.array(sorted(integers), np.uint64))


class Numbers:
    """Of one draw. What a place gets does not depend on which other places there are."""

    def __init__(self, seed: int, draw: int, constants: Constants) -> None:
        self._seed, self.draw, self._constants = seed % 2**64, draw, constants

    def random(self, place: object) -> np.random.Generator:
        return np.random.default_rng([self._seed, self.draw, crc32(ascii(place).encode())])

    def of(self, place: object, dtype: Any, shape: tuple[int, ...], is_listed: bool) -> Any:
        random = self.random(place)
        # Once each style has had a draw, every place chooses its own.
        style = STYLES[self.draw if self.draw < len(STYLES) else random.integers(len(STYLES))]
        if dtype.kind == "b":
            return random.integers(2, size=shape).astype(bool)
        if dtype.kind == "f":
            values = random.uniform(*style.floats, shape)
        else:
            low, high = style.listed if is_listed else style.lone
            low = 0 if dtype.kind == "u" and -low < high else low
            values = random.integers(low, high, shape, endpoint=True).astype(np.uint64)
        if style.borrowed:
            borrowed = self._near_constants(random, dtype.kind == "f", shape)
            values = np.where(random.random(shape) < style.borrowed, borrowed, values)
        with np.errstate(over="ignore"):
            return values.astype(dtype)

    def _near_constants(self, random: Any, are_floats: bool, shape: tuple[int, ...]) -> Any:
        steps = random.choice([0, 0, 1, -1], shape)
        if are_floats:
            return random.choice(self._constants.floats, shape) * (1 + steps / 8)
        return np.add(random.choice(self._constants.integers, shape), steps.astype(np.uint64))
