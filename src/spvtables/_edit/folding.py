"""Turns specialisation constants, and the operations on them, into ordinary constants."""

from collections.abc import Iterable

from spvtables._analysis.snapshot import Snapshot
from spvtables._analysis.types.table import TypeInfo
from spvtables._analysis.values.composites import Composite, Value, part_type
from spvtables._analysis.values.constants import Constants
from spvtables._analysis.values.sizes import wrong_sizes
from spvtables._binary.instruction import Instruction, detached
from spvtables._binary.module import Module
from spvtables._binary.tables.known import OP
from spvtables._core.errors import EditError
from spvtables._edit.safety import make
from spvtables._generated import groups

# Each of these has the same operands as its ordinary counterpart.
_ORDINARY = {
    OP[f"Spec{name}"]: OP[name]
    for name in (
        "Constant",
        "ConstantTrue",
        "ConstantFalse",
        "ConstantComposite",
        "ConstantCompositeReplicateEXT",
        "ConstantDataKHR",
        "ConstantStringAMDX",
    )
}
# An operation stays if its result takes more constants than this to write out.
_MOST_PARTS = 16_384


def fold_constants(module: Module, staying: Iterable[int] = ()) -> None:
    """The constants in `staying` can still be set, so all that rests on them stays too."""
    snapshot = Snapshot.of(module)
    constants = snapshot.derived(Constants)
    candidates = module.find(*(each for each in _ORDINARY if each >= 0), OP.SpecConstantOp)
    # A constant follows those that it uses, so one pass is enough.
    unsettled = set(staying)
    for each in candidates if unsettled else ():
        if each.result_id and not unsettled.isdisjoint(each.ids):
            unsettled.add(each.result)
    for message in wrong_sizes(module, constants, unsettled):
        raise EditError(message)
    for old in candidates:
        if old.problem or old.result in unsettled:
            continue
        if old._number == OP.SpecConstantOp:
            parts = _parts_of(constants, snapshot.types[old.type], constants.value(old.result))
            if parts:
                _write_out(module, old, parts)
        elif not _must_stay(module, old):
            head, *rest = old.words
            ordinary = head & ~0xFFFF | _ORDINARY[old._number]
            module.replace(old, detached((ordinary, *rest), old._context))


def _must_stay(module: Module, composite: Instruction) -> bool:
    following = module.next(composite)
    if following and following._number == OP.SpecConstantCompositeContinuedINTEL:
        return True
    parts = filter(None, map(module.definition, composite.ids))
    return any(each._number in groups.SPEC_CONSTANTS for each in parts)


# A type, its value, and where the value's own parts are in the list.
Part = tuple[TypeInfo, Value, range]


def _parts_of(constants: Constants, type: TypeInfo, value: Value) -> list[Part] | None:
    """The value and all its parts, each before its own; None if any is unknown."""
    waiting = [(type, value)]
    parts: list[Part] = []
    for type, value in waiting:
        count = 0
        if isinstance(value, Composite) and not (value.is_null and not value.inserted):
            count = constants.count(type) or 0
            if not 0 < count <= _MOST_PARTS - len(waiting):
                return None
            waiting += [(part_type(type, index), value.part(index)) for index in range(count)]
        elif value is None:
            return None
        parts.append((type, value, range(len(waiting) - count, len(waiting))))
    return parts


def _write_out(module: Module, operation: Instruction, parts: list[Part]) -> None:
    ids = [operation.result, *(module.new_id() for _ in parts[1:])]
    for id, (type, value, own) in reversed(list(zip(ids, parts, strict=True))):
        operands: list[object] = [ids[index] for index in own]
        if isinstance(value, Composite):
            opcode = OP.ConstantComposite if own else OP.ConstantNull
        elif type.is_bool:
            opcode = OP.ConstantTrue if value else OP.ConstantFalse
        else:
            opcode, operands = OP.Constant, [value]
        module.insert_before(operation, make(module, opcode, operands, type.id, id))
    module.remove(operation)
