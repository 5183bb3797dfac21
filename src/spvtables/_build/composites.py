"""The Builder's constants, from Python values."""

from collections.abc import Iterator
from typing import Any

from spvtables._analysis.lookups import Lookups
from spvtables._analysis.values.constants import Constants
from spvtables._binary.instruction import Instruction
from spvtables._binary.module import Module
from spvtables._binary.tables.known import OP
from spvtables._core.errors import EditError, EditOperandError, brief
from spvtables._core.ids import Id
from spvtables._edit.spec_constants import is_truth_value, plain_value
from spvtables._generated import groups
from spvtables._generated.builder_methods import BuilderMethods

_COMPOSITES = OP("TypeVector TypeMatrix TypeArray TypeStruct")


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
        item = plain_value(item)
        if isinstance(item, (tuple, list, range)):
            frames.append(
                (part, zip(_part_types(module, definition, len(item)), item, strict=True), [])
            )
        elif isinstance(item, Id) and len(frames) > 1:
            made.append(item)
        elif definition._number in _COMPOSITES:
            raise EditOperandError(
                f"{definition!r} is no integer or float type; give a sequence of its parts"
            )
        elif definition._number != OP.TypeBool:
            made.append(builder.OpConstant(part, item))
        elif is_truth_value(item):
            made.append(builder.OpConstantTrue(part) if item else builder.OpConstantFalse(part))
        else:
            raise EditOperandError(f"a boolean constant cannot be {brief(item)}")


def _part_types(module: Module, definition: Instruction, count: int) -> tuple[Id, ...]:
    lookups = Lookups.of(module)
    type = lookups.types[definition.result]
    if definition._number in _COMPOSITES and Constants(lookups).count(type) == count:
        return tuple(map(Id, type.member_ids if type.is_struct else [type.element_id] * count))
    raise EditOperandError(f"{definition!r} does not take {count} values")


def _composite(builder: BuilderMethods, module: Module, type_id: Id, parts: list[Id]) -> Id:
    definitions = filter(None, map(module.definition, parts))
    if any(each._number in groups.SPEC_CONSTANTS for each in definitions):
        return builder.OpSpecConstantComposite(type_id, *parts)
    return builder.OpConstantComposite(type_id, *parts)
