"""`run`: checks what it is given, and hands over to the parts that need numpy."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping, Sequence
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from spvtables._binary.codec import decode
from spvtables._binary.module import Module, checked_module
from spvtables._core.errors import SpirvError, brief
from spvtables._core.limits import MAX_STEPS, MAX_WORD
from spvtables._run.request import Request
from spvtables._validate.validate import validate

if TYPE_CHECKING:
    from spvtables._reflect.choosing import EntryChoice
    from spvtables._reflect.specialising import SpecValues
    from spvtables._run.results import RunResult

_LARGEST_SUBGROUP = 128


def run(
    module: Module | bytes,
    resources: Mapping[Any, Any] | None = None,
    *,
    groups: int | Sequence[int] | None = None,
    entry_point: EntryChoice = None,
    push_constants: Any = None,
    spec_constants: SpecValues | None = None,
    inputs: Mapping[Any, Any] | None = None,
    size: int | Sequence[int] | None = None,
    transpose: bool | None = None,
    subgroup_size: int = 32,
    check: bool = True,
    trap_nan: bool = False,
    trace: int | Sequence[int] | None = None,
    count: bool = False,
    max_steps: int = MAX_STEPS,
    progress: Callable[[int, int], object] | None = None,
) -> RunResult:
    """Runs a compute, vertex or fragment shader, and looks for the faults that a GPU hides.

    It needs the extra `run`. The caller's data is never changed, and every run gives the same.

    Args:
        module: A module, or its binary. It is validated first.
        resources: By name or by `(set, binding)`. A buffer is a numpy array, bytes, or values to
            pack; an image is an array or a `Texture`; an array of descriptors is a list.
        groups: How many workgroups a compute shader has along x, y and z. The default is one.
        entry_point: As for `reflect`. It is needed only if the module has several.
        push_constants: Bytes from offset 0, an array, or values to pack.
        spec_constants: Values by specialisation id or by name.
        inputs: By name, location or built-in. Each is an array of `(count, ...)` for vertices or
            `(height, width, ...)` for fragments, or one value for all.
        size: The number of vertices, or `(width, height)`, where no input tells it.
        transpose: For matrices in numpy arrays, as for `HostLayout`.
        subgroup_size: From 1 to 128. A fragment shader needs a multiple of 4.
        check: Without checks, a read out of bounds gives zero and a write is dropped.
        trap_nan: Report the first instruction that makes a NaN or an infinity of finite values.
        trace: The global id, the vertex or the `(x, y)` of an invocation to follow.
        count: Count how often each line and each instruction runs.
        max_steps: How many rounds of loops, and calls, one invocation may take.
        progress: Called now and then with how many invocations are done, and how many there are.

    Raises:
        RunError: The shader did something wrong. The error holds the findings and the result.
        ValidationError: The module is not valid.
        SpirvError: A resource or an input is missing or unfit, or an instruction cannot be run.
    """
    check_setting(subgroup_size)
    from spvtables._run.execution import execute

    for name, value in (("resources", resources), ("inputs", inputs)):
        if not isinstance(value, Mapping | None):
            raise TypeError(f"{name} must be a dict, not {brief(value)}")
    request = Request(
        resources=resources or {},
        groups=_numbers("groups", groups),
        entry_point=entry_point,
        push_constants=push_constants,
        spec_constants=spec_constants,
        inputs=inputs or {},
        size=_numbers("size", size),
        transpose=transpose,
        subgroup_size=int(subgroup_size),
        check=check,
        trap_nan=trap_nan,
        trace=_numbers("trace", trace),
        counts=count,
        max_steps=operator.index(max_steps),
        progress=progress,
    )
    module = (
        decode(module)
        if isinstance(module, bytes | bytearray | memoryview)
        else checked_module(module)
    )
    validate(module).check()
    return execute(module, request)


def check_setting(subgroup_size: int) -> None:
    if find_spec("numpy") is None:
        raise ModuleNotFoundError(
            "running a shader needs numpy, which the extra spvtables[run] brings", name="numpy"
        )
    if not 1 <= operator.index(subgroup_size) <= _LARGEST_SUBGROUP:
        raise SpirvError(
            f"subgroup_size must be from 1 to {_LARGEST_SUBGROUP}, not {subgroup_size}"
        )


def _numbers(name: str, given: Any) -> tuple[int, ...] | None:
    if given is None:
        return None
    try:
        numbers = tuple(map(operator.index, given if hasattr(given, "__len__") else [given]))
    except TypeError:
        raise TypeError(f"{name} must be an int or a tuple of ints, not {brief(given)}") from None
    if not (1 <= len(numbers) <= 3 and all(0 <= each <= MAX_WORD for each in numbers)):
        raise SpirvError(
            f"{name} must be one to three numbers from 0 to {MAX_WORD}, not {brief(given)}"
        )
    return numbers
