"""What `info` shows, as plain data. Types are a flat table, and are referred to by id."""

import math
from collections import Counter
from dataclasses import fields, is_dataclass
from enum import Enum
from typing import Any

from spvtables._analysis.requirements import requirements
from spvtables._binary.module import Module
from spvtables._disassembler.disassembler import generator_name
from spvtables._reflect.reflection import reflect
from spvtables._reflect.types import Row, Type
from spvtables.enums import Op

_WIDEST_JSON_INTEGER = 128


def summarise(module: Module) -> dict[str, Any]:
    header = module.header
    waiting: list[Type] = []
    summary = {
        "header": {
            "version": "{}.{}".format(*header.version),
            "generator": header.generator,
            "generator_name": generator_name(header.generator),
            "bound": header.bound,
            "schema": header.schema,
            "byte_order": header.byte_order,
        },
        "instructions": len(module),
        "capabilities": _first_operands(module, Op.Capability),
        "extensions": _first_operands(module, Op.Extension),
        "imports": _first_operands(module, Op.ExtInstImport),
        "missing": [str(each) for each in requirements(module).missing],
        **_plain(reflect(module), waiting),
    }
    types = {}
    while waiting:
        type = waiting.pop()
        if type.id not in types:
            values = {each.name: getattr(type, each.name) for each in fields(Row)}
            types[type.id] = {
                name: _plain(value, waiting)
                for name, value in {"id": type.id, **values}.items()
                if value is not None and (name != "members" or type.kind == "struct")
            }
    counts = Counter(each.name if each.info else f"OpUnknown({each.opcode})" for each in module)
    return {
        **summary,
        "types": {str(id): types[id] for id in sorted(types)},
        "opcodes": dict(counts.most_common()),
    }


def _first_operands(module: Module, opcode: Op) -> list[Any]:
    return [_plain(value, []) for each in module.find(opcode) for value in each.operands[:1]]


def _plain(value: Any, types: list[Type]) -> Any:
    """`types` collects the types that are met."""
    if isinstance(value, Type):
        types.append(value)
        return int(value.id)
    if isinstance(value, Enum):
        return value.name
    if isinstance(value, (list, tuple)):
        return [_plain(each, types) for each in value]
    if is_dataclass(value):
        return {each.name: _plain(getattr(value, each.name), types) for each in fields(value)}
    # JSON has no infinity or NaN, and Python prints no decimal of thousands of digits.
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    if isinstance(value, int) and value.bit_length() > _WIDEST_JSON_INTEGER:
        return hex(value)
    return value
