"""Collects findings while a shader runs, and remembers why each undefined value is so."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from spvtables._analysis.source.instruction_lines import source_of
from spvtables._binary.module import Module
from spvtables._ir.nodes import Node
from spvtables._run.findings import Finding
from spvtables._run.lanes.dtypes import Lanes

Invocation = tuple[int, ...]


class Cause(NamedTuple):
    """Why a value is undefined. `describe` takes the place in a variable, and gives a noun phrase."""

    kind: str
    node: Node
    describe: Callable[[int], str]


class Other(NamedTuple):
    """The second place of a finding."""

    node: Node
    role: str
    invocation: Invocation


@dataclass
class _Entry:
    finding: Finding
    count: int = 0
    culprits: Lanes = None


class Logbook:
    def __init__(self, module: Module) -> None:
        self._module = module
        self._entries: dict[object, _Entry] = {}
        self._causes: list[Cause] = []
        self._first_numbers = [1]

    def __contains__(self, key: object) -> bool:
        return key in self._entries

    def add(self, key: object, culprits: Lanes, make: Callable[[], Finding]) -> None:
        """`make` is called only the first time that `key` is seen."""
        entry = self._entries.get(key) or self._entries.setdefault(key, _Entry(make()))
        entry.culprits = culprits if entry.culprits is None else entry.culprits | culprits

    def adopt(self, finding: Finding) -> None:
        """One that another run has made."""
        self._entries[finding.kind, finding.index] = _Entry(finding, finding.count)

    def finding(
        self,
        kind: str,
        message: str,
        node: Node,
        invocation: Invocation,
        other: Other | None = None,
    ) -> Finding:
        instruction = self._module[node.index]
        second = other and self.finding(kind, other.role, other.node, other.invocation)
        source, text = source_of(self._module, instruction), self._module.format(instruction)
        return Finding(kind, message, node.index, source, invocation, 1, second, text)

    def close_batch(self) -> None:
        for entry in self._entries.values():
            if entry.culprits is not None:
                entry.count += int(np.count_nonzero(entry.culprits))
                entry.culprits = None

    @property
    def findings(self) -> list[Finding]:
        return [replace(each.finding, count=each.count) for each in self._entries.values()]

    def number(self, cause: Cause, places: int = 1) -> int:
        """The first of the numbers that stand for this cause, one for each place. None is 0."""
        self._causes.append(cause)
        self._first_numbers.append(self._first_numbers[-1] + places)
        return self._first_numbers[-2]

    def kind_of(self, number: int) -> str:
        return self._causes[bisect_right(self._first_numbers, number) - 1].kind

    def cause(self, number: int) -> tuple[Cause, str]:
        at = bisect_right(self._first_numbers, number) - 1
        return self._causes[at], self._causes[at].describe(number - self._first_numbers[at])
