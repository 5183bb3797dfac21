"""Runs both modules on one draw, and finds the first thing in which they differ."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from spvtables._binary.tables.known import MODE, OP
from spvtables._core.errors import SpirvError
from spvtables._diff.behaviour.draws import Draw
from spvtables._diff.behaviour.outputs import Index, Output, outputs_of
from spvtables._diff.behaviour.precision import Nudges, allowed, distance
from spvtables._diff.behaviour.results import RunDifference
from spvtables._diff.behaviour.sides import Side
from spvtables._run.counts import Counts
from spvtables._run.findings import Finding
from spvtables._run.machine import spelled

_UNDEFINED = ("uninitialized", "undefined-result")
# Where these pass on an undefined value, the run marks it, and all else can still be compared.
_MARKED = (OP.Store, OP.Variable, OP.CopyMemory, OP.CopyMemorySized)
# Inlining and unrolling change how many steps the same work takes.
_MORE_STEPS = 8
_NUDGED_RUNS = 16


class Trial:
    """Making it runs the old module. Its `faults` are the findings that may spoil any output."""

    def __init__(self, old: Side, new: Side, draw: Draw, steps: int, subgroup_size: int) -> None:
        self._old, self._new, self._draw, self._steps = old, new, draw, steps
        self._arguments = {
            side: {**draw.arguments(side), "subgroup_size": subgroup_size} for side in (old, new)
        }
        result, self.findings = self._run(old, counts=True, max_steps=steps)
        self.counts: Counts = result.counts
        self.ran = {index for index, count in self.counts.instructions.items() if count}
        self.faults = _faults(old, self.findings)
        self.kinds = frozenset(each.kind for each in self.faults)
        self._outputs = outputs_of(result, old, draw)
        self.compared = sum(each.written for each in self._outputs.values())

    def _run(self, side: Side, **options: Any) -> Any:
        try:
            return side.run(self._arguments[side], **options)
        except SpirvError as error:
            error.add_note(f"in the {side.age} module")
            raise

    def compare(self) -> tuple[Counts, RunDifference | None]:
        """Runs the new module."""
        result, findings = self._run(self._new, counts=True, max_steps=_MORE_STEPS * self._steps)
        # Lanes run in step, so a new race would mostly change no value.
        known = {_family(each) for each in self.faults}
        fault = next((x for x in _faults(self._new, findings) if _family(x) not in known), None)
        if fault and not (self.faults and fault.kind in _UNDEFINED):
            message = f"The new module has a fault that the old one has not:\n{fault}"
            return result.counts, self._different(message)
        after = outputs_of(result, self._new, self._draw)
        return result.counts, self._first_value(after) or self._first_new_output(after)

    def _first_value(self, after: dict[object, Output]) -> RunDifference | None:
        before = self._outputs
        gaps = {key: _gap(each, after.get(key)) for key, each in before.items()}
        gaps = {key: gap for key, gap in gaps.items() if gap.any()}
        seen = {key: np.zeros(gap.shape) for key, gap in gaps.items()}
        modes = (each.mode for each in self._old.entry.modes)
        nudges = Nudges(self._draw.numbers.random("nudges"), MODE.SignedZeroInfNanPreserve in modes)
        for round in range(_NUDGED_RUNS + 1):
            beyond = {
                key: np.isnan(gap) | (gap > allowed(before[key].values, seen[key]))
                for key, gap in gaps.items()
            }
            key = next((key for key, each in beyond.items() if each.any()), None)
            if key is None or round == _NUDGED_RUNS or np.isnan(gaps[key]).any():
                break
            options = {"check": False, "max_steps": self._steps, "watch": nudges.watch}
            nudged = outputs_of(self._run(self._old, **options)[0], self._old, self._draw)
            for each, old in seen.items():
                seen[each] = np.maximum(old, distance(before[each].values, nudged[each].values))
        if key is None:
            return None
        index = tuple(map(int, np.unravel_index(beyond[key].argmax(), np.shape(beyond[key]))))
        return self._of_values(before[key], after.get(key), index)

    def _first_new_output(self, after: dict[object, Output]) -> RunDifference | None:
        new = next((x for key, x in after.items() if key not in self._outputs and x.written), None)
        return new and self._different(f"Only the new module has the output {new.name(())}.")

    def _of_values(self, old: Output, new: Output | None, index: Index) -> RunDifference:
        name, value = old.name(index), old.values[index]
        is_invocation = old.start is None or old.values.dtype == bool
        where = f" of invocation {spelled(index[::-1])}" if is_invocation else ""
        other, shown = None, "missing" if new is None else "undefined"
        if new and new.values.dtype != old.values.dtype and not _are_integers(old, new):
            shown = f"of the type {new.values.dtype}"
        elif new and not np.broadcast_to(new.is_undefined, new.values.shape)[index]:
            other, shown = new.values[index].item(), str(new.values[index])
        message = f"{name}{where} is {value!s} in the old module, and {shown} in the new."
        if name == "discarded":
            message = f"Only the {'old' if value else 'new'} module discards pixel {index[::-1]}."
        found = self._different(message, index, is_invocation)
        invocation = index[::-1] if is_invocation else None
        return replace(found, output=name, old=value.item(), new=other, invocation=invocation)

    def _different(
        self, message: str, index: Index = (), is_invocation: bool = False
    ) -> RunDifference:
        return RunDifference(
            message,
            arguments=self._arguments[self._old],
            new_arguments=self._arguments[self._new],
            inputs=self._draw.described(index, is_invocation),
            findings=tuple(self.faults),
        )


def _gap(old: Output, new: Output | None) -> Any:
    """How far apart the values are. It is NaN where the new module lacks one that it should have."""
    if new is None or not (new.values.dtype == old.values.dtype or _are_integers(old, new)):
        gap = np.full(old.values.shape, np.nan)
    else:
        gap = distance(old.values, new.values.astype(old.values.dtype, copy=False))
        # The nudged runs tell whether an infinity or a NaN could as well be anything.
        gap = np.where(new.is_undefined, np.where(np.isfinite(old.values), np.nan, np.inf), gap)
        # A pixel that only the new module discards has been reported, or excused, as that.
        gap = np.where(new.is_dropped, 0, gap)
    return np.where(old.is_undefined | old.is_dropped, 0, gap)


def _are_integers(old: Output, new: Output) -> bool:
    return {old.values.dtype.kind, new.values.dtype.kind} <= {"i", "u"}


def _faults(side: Side, findings: list[Finding]) -> list[Finding]:
    return [
        each
        for each in findings
        if each.kind not in _UNDEFINED or side.module[each.index].opcode not in _MARKED
    ]


def _family(finding: Finding) -> str:
    """An optimiser turns a variable that was never set into `OpUndef`."""
    return _UNDEFINED[0] if finding.kind in _UNDEFINED else finding.kind
