"""Cuts a module into units. The order inside a unit matters, and the order of units does not."""

from collections.abc import Sequence
from typing import TypeVar

from spvtables._analysis.control.bodies import Bodies
from spvtables._analysis.snapshot import Snapshot
from spvtables._binary.blocks import LINES
from spvtables._binary.tables.known import OP
from spvtables._generated.instructions import INSTRUCTIONS
from spvtables._generated.roles import BODY_ENDS, EXTENDED, GLOBAL_OR_LOCAL, SECTIONS

# The indices of a unit's instructions.
Unit = Sequence[int]
_Value = TypeVar("_Value")

_OPENING_CODE = OP("Label FunctionParameter")
_DECLARATIONS = {*SECTIONS, *GLOBAL_OR_LOCAL} - {OP.ModuleProcessed}
_CONTINUATIONS = {opcode for opcode, row in INSTRUCTIONS.items() if "Continued" in row[0]}
_MAY_CONTINUE = _CONTINUATIONS | EXTENDED
_ONLY_GLOBAL = SECTIONS.keys() - GLOBAL_OR_LOCAL


def part(values: Sequence[_Value], unit: Unit) -> tuple[_Value, ...]:
    """Of a value for each instruction, those of a unit."""
    if isinstance(unit, range):
        return tuple(values[unit.start : unit.stop])
    return tuple(map(values.__getitem__, unit))


class Units:
    """Every instruction is in one unit. Get them with `snapshot.derived(Units)`.

    `bodies` are the functions, and any code that has lost its OpFunction. Each of `declarations`
    is one instruction with those that continue it. An OpLine goes with what follows it.

    `loose` is one unit of all the rest, whose order may mean something: unknown instructions,
    stray ones, and the record of the tools that have processed the module.
    """

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self.bodies: list[range] = []
        self.declarations: list[tuple[int, ...]] = []
        self.loose: list[int] = []
        self._continued: dict[int, list[int]] = {}
        at = 0
        for body in snapshot.derived(Bodies).all:
            self.bodies.append(range(self._read_outside(at, body.start), body.stop))
            at = body.stop
        end = len(snapshot.words)
        self.loose += range(self._read_outside(at, end), end)
        for number, rest in self._continued.items():
            self.declarations[number] += tuple(rest)

    @property
    def all(self) -> list[Unit]:
        return [*self.declarations, self.loose, *self.bodies]

    def _read_outside(self, start: int, stop: int) -> int:
        """Reads what lies between two functions. Gives the start of the lines at its end."""
        words = self._snapshot.words
        opcodes = {index: words[index][0] & 0xFFFF for index in range(start, stop)}
        code = _start_of_code(opcodes, stop)
        for index, opcode in opcodes.items():
            if opcode in LINES or (index >= code and opcode not in BODY_ENDS and index + 1 < stop):
                continue
            unit = range(start, index + 1)
            if index >= code:
                self.bodies.append(unit)
            elif opcode not in _DECLARATIONS:
                self.loose += unit
            elif opcode in _MAY_CONTINUE and self.declarations and self._is_continuation(index):
                self._continued.setdefault(len(self.declarations) - 1, []).extend(unit)
            else:
                self.declarations.append(tuple(unit))
            start = index + 1
        return start

    def _is_continuation(self, index: int) -> bool:
        words = self._snapshot.words[index]
        if words[0] & 0xFFFF in EXTENDED and len(words) > 4:
            ext_set = self._snapshot.anatomy(words).ext_set
            row = ext_set and ext_set.rows.get(words[4])
            return bool(row and "Continued" in row[0])
        return words[0] & 0xFFFF in _CONTINUATIONS


def _start_of_code(opcodes: dict[int, int], otherwise: int) -> int:
    """The first label or parameter after the last instruction that cannot be in a function."""
    found = otherwise
    for index in reversed(opcodes):
        if opcodes[index] in _ONLY_GLOBAL:
            break
        if opcodes[index] in _OPENING_CODE:
            found = index
    return found
