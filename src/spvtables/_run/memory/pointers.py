"""A pointer: a place in a memory for each lane, and the shape of what lies there."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from spvtables._core.errors import printable
from spvtables._ir.nodes import Node
from spvtables._run.lanes.dtypes import Lanes, signed
from spvtables._run.lanes.selection import Selection
from spvtables._run.lanes.values import Reference, Value
from spvtables._run.machine import Machine, in_lane
from spvtables._run.memory.shapes import Shape
from spvtables._run.memory.sites import Site


class Region(NamedTuple):
    """The cells of one variable or buffer. Only one that `is_written` can have a race."""

    name: str
    shape: Shape | None
    start: Any
    end: Any
    is_written: bool = True


class Fault(NamedTuple):
    """An index that was out of bounds. It counts only if the pointer is used."""

    lanes: Lanes
    describe: Callable[[int], str]


class Memory:
    def __init__(self, m: Machine) -> None:
        self.m = m

    def load(self, pointer: Pointer, site: Site) -> Value:
        raise NotImplementedError

    def store(self, pointer: Pointer, site: Site, value: Value) -> None:
        raise NotImplementedError

    def region_at(self, cell: int) -> Region:
        raise NotImplementedError

    def name_at(self, cell: int, wanted: Shape | None = None) -> str:
        region = self.region_at(cell)
        if region.shape is None:
            return f"byte {(cell - region.start) * self.m.cell_bytes} of {region.name}"
        return joined_name(region.name, region.shape.path_to(cell - region.start, wanted))


class Pointer(Reference):
    """Its cell is `offset`, plus `varying` where the lanes differ.

    An access chain keeps it inside its `region`, unless it `is_loose`. A buffer reference also has
    the `address` of its region's start.
    """

    __slots__ = ("address", "faults", "is_loose", "memory", "offset", "region", "shape", "varying")
    varying: Lanes | None

    def __init__(self, memory: Any, region: Region, shape: Shape, is_loose: bool = False) -> None:
        self.memory, self.region, self.shape, self.is_loose = memory, region, shape, is_loose
        self.offset, self.varying = (
            (0, region.start) if np.ndim(region.start) else (int(region.start), None)
        )
        self.faults: tuple[Fault, ...] = ()
        self.address: Lanes = None

    def moved(self, shape: Shape, offset: int = 0) -> Pointer:
        new = Pointer.__new__(Pointer)
        new.memory, new.region, new.is_loose = self.memory, self.region, self.is_loose
        new.varying, new.faults, new.address = self.varying, self.faults, self.address
        new.shape, new.offset = shape, self.offset + offset
        return new

    def advanced(self, shape: Shape, index: Lanes, stride: int) -> Pointer:
        if not index.ndim:
            return self.moved(shape, int(index) * stride)
        new = self.moved(shape)
        steps = index.astype(np.intp)
        if stride != 1:
            steps *= stride
        if self.varying is not None:
            steps += self.varying
        new.varying = steps
        return new

    @property
    def cell(self) -> Lanes:
        if self.varying is None:
            return np.intp(self.offset)
        return self.varying + self.offset if self.offset else self.varying

    @property
    def length(self) -> Any:
        """Of the array, vector or matrix that it points to."""
        if self.shape.count is not None:
            return self.shape.count
        start = self.offset if self.varying is None else self.cell
        return np.maximum(self.region.end - start, 0) // self.shape.stride

    def child(self, index: Lanes, index_node: Node, node: Node) -> Pointer:
        shape = self.shape
        if shape.element is None:
            offset, member = shape.members[index]
            return self.moved(member, offset)
        length = self.length
        if not isinstance(length, np.ndarray):
            highest = int(index.max() if index.ndim else index)
            if highest < length and not highest >> 8 * index.itemsize - 1:
                return self.advanced(shape.element, index, shape.stride)
        # Whatever its type, an index counts as signed.
        outside = (signed(index) < 0) | (index >= length)
        new = self.advanced(shape.element, index * ~outside, shape.stride)
        new.is_loose |= not np.all(length)
        if (outside & self.memory.m.active.mask).any():
            shown = signed(index) if index_node.type.signed else index
            new.faults += (Fault(outside, lambda lane: self._too_far(lane, shown, length)),)
        return new

    def load(self, site: Site) -> Value:
        return self.memory.load(self, site)

    def usable(self, site: Site) -> Selection | None:
        """The active lanes that are in bounds, or None if it is safe to use every lane."""
        if not (self.faults or self.is_loose):
            return None
        m, faults = self.memory.m, self.faults
        if self.is_loose:
            cell, region = self.cell, self.region
            outside = (cell < region.start) | (cell + self.shape.size > region.end)
            if not (faults or outside.any()):
                return None
            faults += (Fault(outside, self._outside),)
        chosen = m.active
        for lanes, describe in faults:
            if m.check:
                m.report(
                    "out-of-bounds",
                    site.node,
                    lanes & chosen.mask,
                    lambda lane, describe=describe: f"{site.verb} {describe(lane)}",
                )
            chosen = chosen.where(~lanes)
        return chosen  # type: ignore[no-any-return]

    def name(self, lane: int) -> str:
        return str(self.memory.name_at(in_lane(self.cell, lane), self.shape))

    def as_address(self) -> Lanes:
        distance = (self.cell - self.region.start) * self.memory.m.cell_bytes
        return self.address + distance.astype(np.uint64)

    def blended(self, mask: Lanes, old: Any) -> Value:
        if self.address is not None and not isinstance(old, Pointer):
            return np.where(mask, self.as_address(), old)
        if not isinstance(old, Pointer) or old.memory is not self.memory:
            return self
        new = self.moved(self.shape)
        if not (self.varying is None is old.varying and self.offset == old.offset):
            new.offset, new.varying = 0, np.where(mask, self.cell, old.cell)
        if old.region is not self.region:
            start = np.where(mask, self.region.start, old.region.start)
            new.region = Region("", None, start, np.where(mask, self.region.end, old.region.end))
        if self.address is not None:
            new.address = np.where(mask, self.address, old.address)
        new.is_loose |= old.is_loose
        faults = [(each.lanes & mask, each.describe) for each in self.faults]
        faults += [(each.lanes & ~mask, each.describe) for each in old.faults]
        new.faults = tuple([Fault(*each) for each in faults if each[0].any()])
        return new

    def _too_far(self, lane: int, index: Lanes, length: Any) -> str:
        count, type = in_lane(length, lane), self.shape.type
        if not count and self._is_nowhere(lane):
            return self._outside(lane)
        noun = "component" if type.is_vector else "column" if type.is_matrix else "element"
        name = self.name(lane)
        return (
            f"{name}[{in_lane(index, lane)}], but {name} has {count:,} {noun}{'s' * (count != 1)}"
        )

    def _is_nowhere(self, lane: int) -> bool:
        return bool(in_lane(self.region.start, lane) < 0)

    def _outside(self, lane: int) -> str:
        if self._is_nowhere(lane):
            if self.address is None or not in_lane(self.address, lane):
                return "through a null pointer"
            return f"the address {in_lane(self.as_address(), lane):#x}, which is in no buffer"
        start, end, cell = (in_lane(each, lane) for each in (*self.region[2:4], self.cell))
        name, size = self.memory.region_at(start).name or "a buffer", self.memory.m.cell_bytes
        return f"byte {(cell - start) * size:,} of {name}, which has {(end - start) * size:,} bytes"


# Where a null pointer points, and an address that is in no buffer.
NOWHERE = Region("", None, -(1 << 40), -(1 << 40))


def joined_name(variable: str, path: str) -> str:
    """A block may have no name, and its members then go by their own."""
    return variable + path if variable else path.removeprefix(".")


def variable_name(node: Node) -> str:
    """By OpName, by the debug information, or else by its id. A nameless block gives ""."""
    if node.debug_name == "param":  # glslang's copy of an argument.
        for call in (each for each in node.users if each.name == "FunctionCall"):
            node = call.operands[0].parameters[call.operands.index(node) - 1]
            break
    if name := node.debug_name:
        return printable(name)
    for user in node.users:
        if user.name in ("Debug.DebugDeclare", "Debug.DebugGlobalVariable"):
            described = user.operands[0] if user.name == "Debug.DebugDeclare" else user
            if name := described.operands[0].operands[0]:
                return printable(name)
    return "" if node.type.element.is_struct and node.type.element.member_name(0) else f"%{node.id}"
