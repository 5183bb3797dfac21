"""Watches a run, for its trace and its counts."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable
from typing import Any

from spvtables._analysis.source.instruction_lines import source_of
from spvtables._analysis.values.library import number_type_of
from spvtables._analysis.values.semantics import traits_of
from spvtables._binary.tables.known import OP, STORAGE
from spvtables._core.errors import printable
from spvtables._core.limits import MAX_TRACE_LINES
from spvtables._generated.semantics import LINES
from spvtables._ir.declarations import NO_TYPE, Type
from spvtables._ir.nodes import Node
from spvtables._run.code import Code, is_remark
from spvtables._run.counts import Counts
from spvtables._run.lanes.dtypes import decoded, host_dtype_of
from spvtables._run.lanes.values import Reference, Undefined, Value, plain
from spvtables._run.machine import Machine, Registers, Step, in_lane
from spvtables._run.memory.pointers import Pointer
from spvtables._run.traces import Trace, TraceLine

_OWN_TO_EACH = STORAGE("Function Private Input Output UniformConstant")
# Compilers give these the line of whatever stands near, so they say nothing of what ran.
_SILENT = OP("Variable Branch Unreachable")


class Tracer:
    """Follows the invocation with a `number`."""

    def __init__(self, m: Machine, number: int) -> None:
        self._m, self._number = m, number
        self._lines: deque[TraceLine] = deque(maxlen=MAX_TRACE_LINES)
        self._count = 0
        self._last_index = -1
        self._has_sources = any(
            source_of(m.module, m.module[each.index]) for each in m.entry.function.instructions
        )
        m.on_store = self._stored

    @property
    def trace(self) -> Trace:
        lines = list(self._lines)
        return Trace(self._m.invocation(self._number), lines, self._count - len(lines))

    def _lane(self) -> int | None:
        lane = self._number - self._m.first
        return lane if 0 <= lane < self._m.lanes and self._m.active.mask[lane] else None

    def watch(self, node: Node, step: Step) -> Step:
        if is_remark(node) and node.name != "Debug.DebugValue":
            return step

        def watched(r: Registers) -> Value:
            if (lane := self._lane()) is None:
                return step(r)
            self._enter(node)
            value = step(r)
            if node.name == "Debug.DebugValue":
                self._note_debug_value(node, r, lane)
            elif not self._has_sources and value is not None and not isinstance(value, Reference):
                name = self._lines[-1].text.partition(" = ")[0]
                self._lines[-1].changes[name] = _in_lane(value, node.type, lane)
            return value

        return watched

    def _enter(self, node: Node) -> None:
        m, last = self._m, self._lines[-1].source if self._lines else None
        instruction = m.module[node.index]
        source = source_of(m.module, instruction)
        if self._has_sources:
            if source is None or node.opcode in _SILENT:
                return
            # A loop on one line shows each of its rounds.
            is_onward, self._last_index = node.index > self._last_index, node.index
            if last and is_onward and (last.file, last.line) == (source.file, source.line):
                return
        self._count += 1
        self._lines.append(
            TraceLine._at(source, node.index, "" if source else m.module.format(instruction))
        )

    def _note_debug_value(self, node: Node, r: Registers, lane: int) -> None:
        variable, value, _, *indices = node.operands
        # Debug information may name a value that this path has not made.
        if self._lines and (value in r or not value.block) and not value.type.is_pointer:
            path = "".join(f"[{in_lane(plain(r[each]), lane)}]" for each in indices)
            name = printable(variable.operands[0].operands[0]) + path
            self._lines[-1].changes[name] = _in_lane(r[value], value.type, lane)

    def _stored(self, pointer: Pointer, value: Value) -> None:
        lane = self._lane()
        if lane is None or not self._lines or any(in_lane(x.lanes, lane) for x in pointer.faults):
            return
        name = pointer.name(lane)
        # What a compiler made up for itself has no name.
        if not (self._has_sources and name.startswith("%")):
            self._lines[-1].changes[name] = _in_lane(value, pointer.shape.type, lane)


def _in_lane(value: Value, type: Type, lane: int) -> Any:
    if value.__class__ is tuple:
        return tuple([_in_lane(part, type.part(at), lane) for at, part in enumerate(value)])
    if value.__class__ is Undefined and in_lane(value.causes, lane):
        return None
    value = plain(value)
    if isinstance(value, Reference):
        return f"&{value.name(lane)}" if isinstance(value, Pointer) else type.name
    number = value[lane] if value.ndim else value
    if type.encoding is not None:
        number = decoded(number_type_of(type))[number]
    # The shortest digits that tell a float from its neighbours.
    return float(str(number)) if type.is_float else number.view(host_dtype_of(type)).item()


def counts_of(m: Machine, codes: Iterable[Code]) -> Counts:
    counts = Counts({}, {}, dict.fromkeys(("arithmetic", "memory", "texture"), 0), {})
    runs = []
    for code in codes:
        for stretch in code.stretches:
            phis = stretch.block.phis if code.start_of[stretch.block] is stretch else []
            nodes = (*phis, *stretch.nodes, stretch.end)
            runs += [(node, stretch.runs) for node in nodes if not is_remark(node)]
    lines: dict[tuple[str, int], int] = {}
    for node, count in sorted(runs, key=lambda each: each[0].index):
        counts.instructions[node.index] = count
        if kind := _kind_of(node):
            counts.totals[kind] += count
        source = source_of(m.module, m.module[node.index])
        if source and node.opcode not in (OP.Variable, OP.Unreachable):
            line = source.file, source.line
            counts.sources.setdefault(line, source)
            # A branch counts only where it is all that its line has, as for `break`.
            if node.opcode != OP.Branch or line not in lines:
                lines[line] = max(lines.get(line, 0), count)
    counts.lines.update(sorted(lines.items()))
    return counts


def _kind_of(node: Node) -> str | None:
    traits = traits_of(node.name)
    if traits.pure:
        return "arithmetic" if LINES[node.name][0][0][0] not in ("any", "bits") else None
    if not (traits.reads or traits.writes):
        return None
    type = node.operands[0].type
    if type is NO_TYPE or not type.is_pointer or type.storage_class == STORAGE.Image:
        return "texture"
    return None if type.storage_class in _OWN_TO_EACH else "memory"
