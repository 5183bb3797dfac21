"""How floats are rounded and flushed, as execution modes and decorations ask."""

from collections.abc import Iterable
from typing import NamedTuple

from spvtables._binary.tables.known import MODE, Known

ROUNDING = Known("FPRoundingMode")
FLOAT_MODES = MODE("RoundingModeRTZ DenormFlushToZero")


class FloatControls(NamedTuple):
    """`toward_zero` and `flushed` hold widths. `rounding` and `saturates` are one instruction's."""

    toward_zero: frozenset[int] = frozenset()
    flushed: frozenset[int] = frozenset()
    rounding: int | None = None
    saturates: bool = False

    @classmethod
    def of_modes(cls, modes: Iterable[tuple[int, int]]) -> "FloatControls":
        """From each of an entry point's `FLOAT_MODES`, with the width that it is for."""
        stated = list(modes)
        return cls(
            frozenset(width for mode, width in stated if mode == MODE.RoundingModeRTZ),
            frozenset(width for mode, width in stated if mode == MODE.DenormFlushToZero),
        )

    def rounding_at(self, width: int) -> int:
        if self.rounding is not None:
            return self.rounding
        return ROUNDING.RTZ if width in self.toward_zero else ROUNDING.RTE


DEFAULT_CONTROLS = FloatControls()
