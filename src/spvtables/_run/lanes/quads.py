"""Derivatives. Four lanes in a row are a quad: two pixels, and then the two below them."""

from __future__ import annotations

import numpy as np

from spvtables._run.lanes.dtypes import Lanes
from spvtables._run.machine import Machine


def derivative(value: Lanes, *, along_y: bool, is_coarse: bool = False) -> Lanes:
    """A coarse one is the first lane's, for the whole quad."""
    if not value.ndim:
        return value - value
    step = 1 + along_y
    first = value[step::4] - value[::4]
    if is_coarse:
        return first.repeat(4)
    found = np.empty_like(value)
    found[::4] = found[step::4] = first
    found[3 - step :: 4] = found[3::4] = value[3::4] - value[3 - step :: 4]
    return found


def diverged(m: Machine) -> Lanes | None:
    """The active lanes whose quad is not wholly active, or None if there are none."""
    if m.active is m.everyone:
        return None
    lanes = m.active.mask & ~m.active.mask.reshape(-1, 4).all(axis=1).repeat(4)
    return lanes if lanes.any() else None


def in_quad(causes: Lanes) -> Lanes:
    """Each lane gets the cause of any lane in its quad."""
    return causes.reshape(-1, 4).max(axis=1).repeat(4) if causes.ndim else causes
