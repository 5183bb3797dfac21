"""What the stages share: built-ins that depend only on the subgroup, and those that are fixed."""

from __future__ import annotations

from typing import Any

import numpy as np

from spvtables._binary.tables.known import BUILT_IN
from spvtables._binary.tables.spellings import name_of
from spvtables._core.errors import SpirvError
from spvtables._run.lanes.dtypes import Lanes, cast
from spvtables._run.lanes.subgroups import Subgroups, ballot_of
from spvtables._run.lanes.values import Value, scalars
from spvtables._run.logbook import Invocation
from spvtables._run.machine import Machine
from spvtables._run.memory.shapes import Shape

_MASKS: dict[int, Any] = {
    BUILT_IN.SubgroupEqMask: np.equal,
    BUILT_IN.SubgroupGeMask: np.greater_equal,
    BUILT_IN.SubgroupGtMask: np.greater,
    BUILT_IN.SubgroupLeMask: np.less_equal,
    BUILT_IN.SubgroupLtMask: np.less,
}
_ZEROS = BUILT_IN(
    "DeviceIndex ViewIndex InstanceIndex InstanceId BaseVertex BaseInstance DrawIndex PrimitiveId "
    "Layer ViewportIndex SampleId ShadingRateKHR ClipDistance CullDistance"
)
_FIXED: dict[int, Any] = {
    **dict.fromkeys(_ZEROS, 0),
    **dict.fromkeys(BUILT_IN("FrontFacing SampleMask FullyCoveredEXT"), 1),
    **dict.fromkeys(BUILT_IN("FragSizeEXT FragInvocationCountEXT"), 1),
    **dict.fromkeys(BUILT_IN("SamplePosition PointCoord"), 0.5),
    **dict.fromkeys(BUILT_IN("BaryCoordKHR BaryCoordNoPerspKHR"), 1 / 3),
}


class Stage:
    """A subclass sets the machine's `total`, `group_size` and `invocation` as it is made."""

    def __init__(self, m: Machine) -> None:
        self.m = m

    def begin(self) -> None:
        """A batch is about to run."""

    def finish(self, cut_short: Lanes) -> None:
        """It has run."""

    def number_of(self, invocation: Invocation) -> int | None:
        """None if the run has no such invocation."""
        raise NotImplementedError

    def input_of(self, variable: Any) -> Value:
        raise NotImplementedError

    def built_in(self, which: int) -> Any:
        """Numbers of any type: one for every scalar, or one for all."""
        m = self.m
        if which in _FIXED:
            return _FIXED[which]
        if which == BUILT_IN.SubgroupSize:
            return m.subgroup_size
        subgroups: Subgroups = m.batch_part(Subgroups)
        if which == BUILT_IN.SubgroupLocalInvocationId:
            return subgroups.place
        if which == BUILT_IN.NumSubgroups:
            return subgroups.in_group
        if which == BUILT_IN.SubgroupId:
            return subgroups.row % subgroups.in_group
        if which in _MASKS:
            places = np.arange(subgroups.size)
            return tuple(
                [x[subgroups.place] for x in ballot_of(_MASKS[which](places, places[:, None]))]
            )
        raise SpirvError(f"cannot run a shader that reads the built-in {name_of('BuiltIn', which)}")

    def typed_built_in(self, which: int, shape: Shape) -> Value:
        value = self.built_in(which)
        parts = scalars(value) if isinstance(value, tuple) else [value] * shape.size
        pairs = zip(parts, shape.scalars, strict=False)
        return shape.assemble(cast(np.asarray(x), each.dtype)[()] for x, (_, each) in pairs)
