"""Everything that a run leaves behind, as arrays that can be held against another run's."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from spvtables._diff.behaviour.buffers import Buffer
from spvtables._diff.behaviour.draws import Draw
from spvtables._diff.behaviour.sides import Side
from spvtables._run.results import RunResult

Index = tuple[int, ...]


class Output(NamedTuple):
    """`start` has the values before the run. It is None where each invocation has one value.

    A pixel that `is_dropped` was discarded.
    """

    name: Callable[[Index], str]
    values: Any
    is_undefined: Any = np.False_
    start: Any = None
    is_dropped: Any = np.False_

    @property
    def written(self) -> int:
        """How many defined values tell of the shader's work."""
        is_new = True if self.start is None else self.values != self.start
        return int(
            np.broadcast_to(
                is_new & ~(self.is_undefined | self.is_dropped), self.values.shape
            ).sum()
        )


def outputs_of(result: RunResult, side: Side, draw: Draw) -> dict[object, Output]:
    """A resource that the module lacks is as it was given."""
    found: dict[object, Output] = {}
    if result.discarded is not None:
        found["discarded"] = Output(lambda _: "discarded", result.discarded, start=False)
    found.update(_of_stage(result, side, len(draw.shape)))
    for number, (binding, items) in enumerate(draw.resources):
        if any(each.writes for each in binding.declared):
            parts = _of_resource(result, binding.keys.get(side), binding.name, items)
            found.update(((number, at), each) for at, each in enumerate(parts))
    for key, buffer in draw.addressed.items():
        parts = _of_resource(result, key if side.has_addresses else None, key, [buffer])
        found.update((("addressed", key, at), each) for at, each in enumerate(parts))
    return found


def _of_resource(result: RunResult, key: Any, name: str, items: list[Any]) -> Iterator[Output]:
    after = [] if key is None else result[key]
    after = after if isinstance(after, list) else [after]
    marks = result._undefined_bytes.get(key) if after and result._undefined_bytes else None
    for at, item in enumerate(items):
        own = after[at] if at < len(after) else None
        if isinstance(item, Buffer):
            yield from _of_buffer(item, own, marks[at] if marks and own else None)
        else:
            texel = partial(_texel, name + f"[{at}]" * (len(items) > 1))
            yield Output(texel, (own or item).pixels, start=item.pixels)


def _texel(image: str, index: Index) -> str:
    return f"channel {index[-1]} of {image} at {index[-2::-1]}"


def _of_stage(result: RunResult, side: Side, axes: int) -> Iterator[tuple[object, Output]]:
    is_dropped = np.False_ if result.discarded is None else result.discarded
    for port in side.outputs:
        if (array := result.outputs.get(port.key)) is None:
            continue
        marks = result._undefined_outputs.get(port.key) if result._undefined_outputs else None
        for at, (place, name, values) in enumerate(port.scalars(array, axes)):
            is_undefined = np.False_ if marks is None else marks[..., at]
            yield place, Output(partial(_same, name), values, is_undefined, None, is_dropped)


def _same(name: str, index: Index) -> str:
    return name


def _of_buffer(buffer: Buffer, after: bytes | None, marks: Any) -> Iterator[Output]:
    """Each field, and then the bytes that no field holds."""
    data = buffer.data if after is None else np.frombuffer(after, np.uint8)
    marks = np.zeros_like(data) if marks is None else marks.astype(np.uint8)
    rest, start, others = data.copy(), buffer.data.copy(), marks.copy()
    for field in buffer.fields:
        is_undefined = field.view(marks).view(f"u{field.dtype.itemsize}") != 0
        name = partial(field.name, buffer.name)
        yield Output(name, field.view(data), is_undefined, field.view(buffer.data))
        field.view(rest)[...] = field.view(start)[...] = field.view(others)[...] = 0
    yield Output(
        lambda at: f"byte {at[0]} of {buffer.name or 'a buffer'}", rest, others != 0, start
    )
