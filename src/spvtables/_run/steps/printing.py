"""`debugPrintfEXT`."""

from __future__ import annotations

import re
from typing import Any

from spvtables._core.errors import SpirvError
from spvtables._core.limits import MAX_PRINTED_LINES
from spvtables._ir.nodes import Node
from spvtables._run.lanes.dtypes import Lanes, bits_of, signed
from spvtables._run.lanes.values import plain, scalars
from spvtables._run.machine import Machine, Registers, Step
from spvtables._run.memory.pointers import Pointer
from spvtables._run.steps.registry import runs

# Flags, width and precision; then the vector's size and the length; then the conversion.
_FIELD = re.compile(
    r"%%|%([-+ #0]*\d{0,3}(?:\.\d{0,3})?)(?:v[234])?(?:ul|[lh]*([diouxXaAeEfFgGp]))"
)


@runs("NonSemantic.DebugPrintf.DebugPrintf")
def printf(node: Node, m: Machine) -> Step:
    format, *operands = node.operands
    text = format.operands[0].removesuffix("\n")
    fields = [each for each in _FIELD.finditer(text) if each[0] != "%%"]

    def step(r: Registers) -> None:
        who = m.real
        if len(m.printed) + who.count > MAX_PRINTED_LINES:
            raise SpirvError(
                f"the shader prints more than {MAX_PRINTED_LINES:,} lines; let fewer invocations print"
            )
        columns = [
            list(
                zip(
                    *[_spelled(who.each_of(_number(x)), field) for x in scalars(plain(r[operand]))],
                    strict=True,
                )
            )
            for field, operand in zip(fields, operands, strict=False)
        ]
        for at, lane in enumerate(who.lanes.tolist()):
            m.printed.append(
                (m.first + lane, _filled(text, [", ".join(each[at]) for each in columns]))
            )

    return step


def _number(value: Any) -> Lanes:
    return value.as_address() if isinstance(value, Pointer) else value


def _filled(text: str, values: list[str]) -> str:
    """A field without a value stays as it is."""
    given = iter(values)
    return _FIELD.sub(lambda field: "%" if field[0] == "%%" else next(given, field[0]), text)


def _spelled(values: Lanes, field: re.Match[str]) -> list[str]:
    """As in C, the conversion says how the bits are read."""
    flags, conversion = field[1], field[2] or "x"
    if conversion in "di":
        values = signed(values)
    elif conversion in "ouxXp":
        values = bits_of(values)
    elif values.dtype.kind != "f" and values.itemsize > 1:
        values = values.view(f"f{values.itemsize}")
    if conversion in "aA":
        spelled = [re.sub(r"\.?0*p", "p", float(each).hex()) for each in values.tolist()]
        return [each.upper() if conversion == "A" else each for each in spelled]
    pattern = f"%#{flags}x" if conversion == "p" else f"%{flags}{conversion}"
    return [pattern % each for each in values.tolist()]
