"""The Builder's constants, from Python values."""

from collections.abc import Iterator
from typing import Any

from spvtables._binary.instruction import Instruction
from spvtables._binary.module import Module
from spvtables._core.errors import EditError, EditOperandError, brief
from spvtables._core.ids import Id
from spvtables._edit.stated_values import is_truth_value
from spvtables._generated import opcodes
from spvtables._generated.builder_methods import BuilderMethods


def build_constant(builder: BuilderMethods, module: Module, type_id: Id, value: Any) -> Id:
    """Parts before their composite, with a stack in place of recursion."""
    # Each frame holds a composite's type, the parts still to make, and those that are made.
    frames: list[tuple[Id, Iterator[tuple[Id, Any]], list[Id]]]
    frames = [(type_id, iter([(type_id, value)]), [])]
    while True:
        composite, waiting, made = frames[-1]
        part, item = next(waiting, (None, value))
        if part is None:
            frames.pop()
            if not frames:
                return made[0]
            frames[-1][2].append(_composite(builder, module, composite, made))
            continue
        definition = module.definition(part)
        if definition is None or definition.problem:
            raise EditError(f"%{part} is not a type that is defined")
        if isinstance(item, (tuple, list)):
            frames.append(
                (part, zip(_part_types(module, definition, len(item)), item, strict=True), [])
            )
        elif isinstance(item, Id) and len(frames) > 1:
            made.append(item)
        elif definition._form.number != opcodes.OpTypeBool:
            made.append(builder.OpConstant(part, item))
        elif is_truth_value(item):
            made.append(builder.OpConstantTrue(part) if item else builder.OpConstantFalse(part))
        else:
            raise EditOperandError(f"a boolean constant cannot be {brief(item)}")


def _part_types(module: Module, definition: Instruction, count: int) -> tuple[Id, ...]:
    opcode, operands = definition._form.number, definition.operands
    if opcode == opcodes.OpTypeStruct and len(operands) == count:
        return operands
    if opcode in (opcodes.OpTypeVector, opcodes.OpTypeMatrix) and operands[1] == count:
        return operands[:1] * count
    length = module.definition(operands[1]) if opcode == opcodes.OpTypeArray else None
    if length and length.operands[:1] == (count,):
        return operands[:1] * count
    raise EditOperandError(f"{definition!r} does not take {count} values")


def _composite(builder: BuilderMethods, module: Module, type_id: Id, parts: list[Id]) -> Id:
    definitions = filter(None, map(module.definition, parts))
    if any(each.name.startswith("OpSpecConstant") for each in definitions):
        return builder.OpSpecConstantComposite(type_id, *parts)
    return builder.OpConstantComposite(type_id, *parts)
