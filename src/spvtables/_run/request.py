"""The arguments of `run`."""

from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

from spvtables._core.limits import MAX_STEPS


class Request(NamedTuple):
    """As `run` describes them.

    `watch` takes each instruction with its step, and gives a step. `only_group_at` is the number
    of the first invocation of the one workgroup to run.
    """

    resources: Mapping[Any, Any] = MappingProxyType({})
    groups: tuple[int, ...] | None = None
    entry_point: Any = None
    push_constants: Any = None
    spec_constants: Any = None
    inputs: Mapping[Any, Any] = MappingProxyType({})
    size: tuple[int, ...] | None = None
    transpose: bool | None = None
    subgroup_size: int = 32
    check: bool = True
    trap_nan: bool = False
    trace: tuple[int, ...] | None = None
    counts: bool = False
    max_steps: int = MAX_STEPS
    progress: Callable[[int, int], object] | None = None
    watch: Any = None
    only_group_at: int | None = None
