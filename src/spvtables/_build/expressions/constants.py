"""The Builder's constants, from Python values."""

from collections.abc import Iterator
from typing import Any

from spvtables._analysis.lookups import Lookups
from spvtables._analysis.types.table import TypeInfo
from spvtables._analysis.values.constants import Constants
from spvtables._binary.tables.known import OP
from spvtables._build.emitting.emitter import Emitter
from spvtables._build.emitting.lifetimes import instead_of
from spvtables._build.expressions.types import integers_of, named_type, spelling
from spvtables._build.values import Expression, Value
from spvtables._core.errors import EditOperandError, brief
from spvtables._core.ids import FromId, Id
from spvtables._edit.spec_constants import is_truth_value
from spvtables._generated import groups

SEQUENCES = (tuple, list, range)

_COMPOSITES = OP("TypeVector TypeMatrix TypeArray TypeStruct")


class _Table(list[Any]):
    """What was a numpy array of several axes."""


def plain(given: Any) -> Any:
    """A numpy scalar or array as Python's own bool, number or list. Anything else stays."""
    if hasattr(type(given), "ndim") and given.ndim > 1 and hasattr(given, "__array__"):
        return _Table(map(plain, given.__array__()))
    return given.tolist() if hasattr(type(given), "tolist") else given


def check_columns(type: TypeInfo, given: object) -> None:
    """Whoever writes `M @ v` in numpy has rows first. Only a square that is not symmetric hides it."""
    if not (isinstance(given, _Table) and type.is_matrix and type.count == type.element.count):
        return
    if given != [*map(list, zip(*given, strict=True))]:
        raise EditOperandError(
            "a numpy array does not say which of its indices is the row; for the matrix of numpy's "
            "M @ v write M.T.tolist(), and if M[i] is a column write M.tolist()"
        )


def is_value(given: object) -> bool:
    return isinstance(given, (Expression, Id))


def constant(e: Emitter, type: TypeInfo, given: Any) -> Value:
    """Parts may be values. They are made before their composite, with a stack for recursion."""
    # Each frame holds a composite's type, the parts still to make, and those that are made.
    frames: list[tuple[TypeInfo, Iterator[tuple[TypeInfo, Any]], list[Value]]]
    frames = [(type, iter([(type, given)]), [])]
    while True:
        whole, waiting, made = frames[-1]
        part, item = next(waiting, (None, None))
        item = plain(item)
        if part is None:
            frames.pop()
            if not frames:
                return made[0]
            frames[-1][2].append(composite(e, whole, made))
        elif isinstance(item, SEQUENCES):
            check_columns(part, item)
            frames.append((part, zip(part_types(e, part, len(item)), item, strict=True), []))
        elif is_value(item) and len(frames) > 1:
            made.append(e.value(item, "constant", "a part"))
        else:
            made.append(_scalar(e, part, item))


def index_constant(e: Emitter, number: int) -> Value:
    return _scalar(e, named_type(e, "u32"), number)


def composite(e: Emitter, type: TypeInfo, parts: list[Value]) -> Value:
    """A constant, if all its parts are."""
    opcodes = {each._instruction._number for each in parts}
    is_flat = not type.is_vector or len(parts) == type.count
    if not (is_flat and opcodes <= groups.CONSTANTS | groups.SPEC_CONSTANTS):
        return e.op(OP.CompositeConstruct, type, *parts)
    is_fixed = opcodes.isdisjoint(groups.SPEC_CONSTANTS)
    return e.op(OP.ConstantComposite if is_fixed else OP.SpecConstantComposite, type, *parts)


def part_types(e: Emitter, type: TypeInfo, count: int) -> tuple[TypeInfo, ...]:
    if type.opcode in _COMPOSITES and Constants(Lookups.of(e.module)).count(type) == count:
        return type.members if type.is_struct else (type.element,) * count
    raise EditOperandError(f"{e.a(type)} does not take {count} values")


def _scalar(e: Emitter, type: TypeInfo, number: Any) -> Value:
    """Finding a constant in the module takes as long as adding one, so they are remembered."""
    # Python takes -0.0 for 0.0, and a bool or a number from an id for an int.
    if number.__class__ is not int and not (number.__class__ is float and number):
        return _new_scalar(e, type, number)
    key = type, number.__class__, number
    known = e.notes.constants.get(key)
    annotations = Lookups.of(e.module).annotations
    if known and e.module._items.holds(known) and not annotations.decorations(known.result):
        return e.value_for(known)
    made = _new_scalar(e, type, number)
    e.notes.constants[key] = made._instruction
    return made


def _new_scalar(e: Emitter, type: TypeInfo, number: Any) -> Value:
    if type.opcode in _COMPOSITES:
        raise EditOperandError(
            f"{e.type_name(type)} is no integer or float type; give a sequence of its parts"
        )
    if isinstance(number, FromId):
        raise EditOperandError(f"{brief(number)} is no constant; {instead_of(number)}")
    if type.is_bool:
        if not is_truth_value(number):
            raise EditOperandError(f"a boolean constant cannot be {brief(number)}")
        return e.op(OP.ConstantTrue if number else OP.ConstantFalse, type)
    if isinstance(number, bool):
        raise EditOperandError(f"Python's {number} does not fit {e.a(type)}; write 1 or 0")
    if type.is_int and isinstance(number, float):
        raise EditOperandError(
            f"{number} does not fit {e.a(type)}; write an int, or convert the other "
            "value with b.f32()"
        )
    if type.is_int and isinstance(number, int) and int(number) not in integers_of(type):
        raise EditOperandError(
            f"{brief(number)} does not fit {e.a(type)}; convert the other value to a "
            "type that holds it"
        )
    made = e.op(OP.Constant, type, number)
    if type.is_float and number and not made._instruction.operands[0]:
        raise EditOperandError(
            f"{number} does not fit {spelling(type) or 'the type'}, where it is 0; use a wider type"
        )
    return made
