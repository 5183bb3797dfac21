"""Vertex and fragment shaders. There is no rasteriser: the caller gives each invocation's inputs."""

from __future__ import annotations

from collections.abc import Mapping
from functools import reduce
from typing import Any

import numpy as np

from spvtables._binary.tables.known import BUILT_IN, OP
from spvtables._core.errors import SpirvError
from spvtables._ir.declarations import Variable, fixed_integer
from spvtables._ir.nodes import Node
from spvtables._reflect.interface import EntryPoint
from spvtables._run.host.ports import Port, assigned, ports_of
from spvtables._run.lanes.dtypes import Lanes
from spvtables._run.lanes.values import Undefined, Value, plain
from spvtables._run.logbook import Invocation
from spvtables._run.machine import Machine
from spvtables._run.results import Keyed
from spvtables._run.stages.stage import Stage
from spvtables._run.variables import Globals, Starts


class Drawing(Stage):
    """Arrays have the leading axes `shape`, which `padded` may exceed.

    `_items` says where each lane of the batch is in a padded array, with those axes made one.
    """

    AXES = 1

    def __init__(
        self,
        m: Machine,
        entry: EntryPoint,
        used: list[Variable],
        given: Mapping[Any, Any],
        shape: tuple[int, ...] | None,
        transpose: bool | None,
    ) -> None:
        super().__init__(m)
        self._transpose = transpose
        self._ports = ports_of(m, entry.inputs)
        arrays = {
            port: port.checked(x, self.AXES, transpose)
            for port, x in assigned(self._ports, given).items()
        }
        for port in self._ports:
            if port not in arrays and port.reflected.built_in is None and _is_used(port, used):
                raise SpirvError(f"the shader needs the input {port}")
        self.shape = self._common_shape(arrays, shape)
        self.padded = self._padded_shape()
        m.total, m.group_size = int(np.prod(self.padded)), m.subgroup_size
        self._inputs = {
            port: list(port.planes(self._flat(port, x), transpose)) for port, x in arrays.items()
        }
        outputs = (
            x
            for x in ports_of(m, entry.outputs)
            if x.reflected.built_in is None or _is_used(x, used)
        )
        self._outputs = {
            port: np.zeros((m.total, *port.item_shape(transpose)), port.dtype.base)
            for port in outputs
        }
        self._undefined: dict[Port, Any] = {}
        self._discarded = np.zeros(m.total, bool)
        self._items: Any = slice(0)

    def _padded_shape(self) -> tuple[int, ...]:
        return self.shape

    def _common_shape(
        self, arrays: dict[Port, Any], shape: tuple[int, ...] | None
    ) -> tuple[int, ...]:
        for port, array in arrays.items():
            if own := array.shape[: array.ndim - len(port.dtype.shape)]:
                if shape is not None and own != shape:
                    raise SpirvError(
                        f"the input {port} is for {own} invocations, but the run is for {shape}"
                    )
                shape = own
        if shape is None:
            wanted = "size=count" if self.AXES == 1 else "size=(width, height)"
            raise SpirvError(f"give {wanted}, or an input that has a value for each invocation")
        return shape

    def _flat(self, port: Port, array: Any) -> Any:
        item = array.shape[array.ndim - len(port.dtype.shape) :]
        if array.shape != item and self.padded != self.shape:
            # A helper beyond the edge continues the slope, so that derivatives stay right there.
            widths = [(0, b - a) for a, b in zip(self.shape, self.padded, strict=True)]
            is_smooth = array.dtype.kind == "f"
            options: Any = (
                {"mode": "reflect", "reflect_type": "odd"} if is_smooth else {"mode": "edge"}
            )
            array = np.pad(array, widths + [(0, 0)] * len(item), **options)
        return array.reshape(-1, *item)

    def input_of(self, variable: Any) -> Value:
        parts = [self._value_of(port) for port in self._ports if port.variable is variable]
        return tuple(parts) if variable.data_type.is_struct else parts[0]

    def _value_of(self, port: Port) -> Value:
        if port in self._inputs:
            planes = self._inputs[port]
            return port.shape.assemble(
                x[0] if len(x) == 1 else np.ascontiguousarray(x[self._items]) for x in planes
            )
        if port.reflected.built_in is None:  # A member that the code never reads.
            return port.shape.assemble(each.dtype.type(0) for _, each in port.shape.scalars)
        return self.typed_built_in(port.reflected.built_in, port.shape)

    def finish(self, cut_short: Lanes) -> None:
        m = self.m
        self._discarded[self._items] = m.discarded
        kept = ~m.discarded if m.discarded.any() else None
        m.active = m.everyone.where(~(m.discarded | cut_short))
        for port, array in self._outputs.items():
            pointer = m.part(Globals)[port.variable].moved(port.shape, port.offset)
            node = site.node if (site := pointer.memory.last_site) else port.variable
            parts = pointer.memory.read(pointer)
            for at, (plane, part) in enumerate(
                zip(port.planes(array, self._transpose), parts, strict=True)
            ):
                plane[self._items] = plain(part) if kept is None else np.where(kept, plain(part), 0)
                if part.__class__ is Undefined and m.live_causes(part.causes) is not None:
                    self._mark(port, at, part.causes)
            self._check_output(port, tuple(parts), node, pointer.name(0))

    def _check_output(self, port: Port, parts: tuple[Value, ...], node: Node, name: str) -> None:
        """`node` is the last store to it, which other invocations may have reached."""
        m = self.m
        starts = m.part(Starts)[port.variable][1][port.offset : port.offset + len(parts)]
        if all(each.__class__ is Undefined for each in (*parts, *starts)):
            pairs = zip(parts, starts, strict=True)
            unwritten = reduce(np.logical_and, (x.causes == start.causes for x, start in pairs))
            where = "" if node is port.variable else ", as others do here"
            m.report(
                "uninitialized", node, unwritten, lambda _: f"never writes its output {name}{where}"
            )
        m.defined(parts, node, f"ends with its output {name} holding")

    def _mark(self, port: Port, at: int, causes: Lanes) -> None:
        """Keeps which scalars are undefined, for comparisons."""
        marks = self._undefined.setdefault(port, np.zeros((self.m.total, port.shape.size), bool))
        marks[self._items, at] = causes != 0

    def _cropped(self, array: Any) -> Any:
        whole = array.reshape(*self.padded, *array.shape[1:])
        return whole[tuple(map(slice, self.shape))]

    @property
    def outputs(self) -> Keyed:
        return Keyed("output", [(port.keys, self._cropped(x)) for port, x in self._outputs.items()])

    @property
    def undefined(self) -> Keyed:
        return Keyed(
            "output", [(port.keys, self._cropped(x)) for port, x in self._undefined.items()]
        )

    @property
    def discarded(self) -> Any:
        return self._cropped(self._discarded)


def _is_used(port: Port, used: list[Variable]) -> bool:
    if port.variable not in used or port.member is None:
        return port.variable in used
    return any(
        user.opcode not in (OP.AccessChain, OP.InBoundsAccessChain)
        or fixed_integer([*user.operands, None][1]) in (port.member, None)
        for user in port.variable.users
        if user.block and not user.name.startswith("Debug.")
    )


class Vertices(Drawing):
    def begin(self) -> None:
        self._items = slice(self.m.first, self.m.first + self.m.lanes)

    def number_of(self, invocation: Invocation) -> int | None:
        return (
            invocation[0] if 0 <= invocation[0] < self.m.total and not any(invocation[1:]) else None
        )

    def built_in(self, which: int) -> Any:
        if which in (BUILT_IN.VertexIndex, BUILT_IN.VertexId):
            return np.arange(self.m.first, self.m.first + self.m.lanes)
        return super().built_in(which)


class Fragments(Drawing):
    """Quads run row by row. Where a size is odd, helpers complete the quads at the edge."""

    AXES = 2

    def _padded_shape(self) -> tuple[int, ...]:
        self.m.invocation = self._pixel
        return tuple([each + each % 2 for each in self.shape])

    def _pixel(self, number: Any) -> Any:
        row = (number >> 2) // (self.padded[1] // 2)
        column = (number >> 2) - row * (self.padded[1] // 2)
        return 2 * column + (number & 1), 2 * row + (number >> 1 & 1)

    def number_of(self, invocation: Invocation) -> int | None:
        x, y, *rest = *invocation, 0
        if any(rest) or not (0 <= x < self.shape[1] and 0 <= y < self.shape[0]):
            return None
        return (y // 2 * (self.padded[1] // 2) + x // 2) * 4 + y % 2 * 2 + x % 2

    def begin(self) -> None:
        m = self.m
        x, y = self._x, self._y = self._pixel(np.arange(m.first, m.first + m.lanes))
        self._items = y * self.padded[1] + x
        if self.padded != self.shape:
            m.helpers = (x >= self.shape[1]) | (y >= self.shape[0])

    def built_in(self, which: int) -> Any:
        if which == BUILT_IN.FragCoord:
            return self._x + 0.5, self._y + 0.5, 0.5, 1.0
        if which == BUILT_IN.HelperInvocation:
            return False if self.m.helpers is None else self.m.helpers
        return super().built_in(which)

    def pixels(self) -> tuple[Lanes, Lanes]:
        """Each lane's x and y."""
        return self._x, self._y
