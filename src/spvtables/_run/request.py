"""The arguments of `run`."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple


class Request(NamedTuple):
    """As `run` describes them."""

    resources: Mapping[Any, Any]
    groups: tuple[int, ...] | None
    entry_point: Any
    push_constants: Any
    spec_constants: Any
    inputs: Mapping[Any, Any]
    size: tuple[int, ...] | None
    transpose: bool | None
    subgroup_size: int
    check: bool
    trap_nan: bool
    trace: tuple[int, ...] | None
    counts: bool
    max_steps: int
    progress: Callable[[int, int], object] | None
