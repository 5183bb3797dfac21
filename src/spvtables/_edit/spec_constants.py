"""Changes the defaults of specialisation constants, or makes them ordinary constants."""

from collections.abc import Mapping
from typing import Any

from spvtables._analysis.lookups import Lookups
from spvtables._binary.container import index
from spvtables._binary.instruction import Instruction
from spvtables._binary.module import Module
from spvtables._binary.tables.known import DECORATION, OP
from spvtables._core.errors import EditError, EditOperandError, brief
from spvtables._core.ids import Id
from spvtables._edit.decorate import remove_decoration
from spvtables._edit.directory import Directory
from spvtables._edit.folding import fold_constants
from spvtables._edit.safety import make
from spvtables._generated import groups

_SETTABLE = OP(
    "SpecConstant SpecConstantTrue SpecConstantFalse SpecConstantDataKHR SpecConstantStringAMDX"
)
_WORD_BYTES = 4


class _SpecIds(Directory[int]):
    opcodes = _SETTABLE

    def key_of(self, lookups: Lookups, id: int) -> int | None:
        return lookups.annotations.value(id, DECORATION.SpecId)


def has_any(module: Module) -> bool:
    return any(map(module._index(index.by_opcode).count, groups.SPEC_CONSTANTS))


def ids_of(module: Module, spec_id: int) -> list[Id]:
    if not isinstance(spec_id, int):
        raise TypeError(f"a SpecId is an int, not {type(spec_id).__name__}")
    if not (ids := _SpecIds.read(module).get(spec_id)):
        raise EditError(f"no specialisation constant has the SpecId {brief(spec_id)}")
    return list(ids)


def set_spec_constant(module: Module, spec_id: int, value: object) -> None:
    for old in filter(None, map(module.definition, ids_of(module, spec_id))):
        module.replace(old, _with_default(module, old, plain_value(value)))


def freeze_spec_constants(
    module: Module, values: Mapping[int, object] | None, *, only_given: bool
) -> None:
    if not isinstance(values, Mapping | None):
        raise TypeError(f"expected a mapping from SpecId to value, not {type(values).__name__}")
    given = values or {}
    for spec_id, value in given.items():
        set_spec_constant(module, spec_id, value)
    settable = {id: key for key, ids in _SpecIds.read(module).items() for id in ids}
    staying = {id for id, spec_id in settable.items() if only_given and spec_id not in given}
    for id in [id for id in settable if id not in staying]:
        remove_decoration(module, (id,), DECORATION.SpecId)
    fold_constants(module, staying)


def with_defaults(module: Module) -> Module:
    """A copy in which every specialisation constant is fixed at its default."""
    freeze_spec_constants(fixed := Module(module, header=module.header), None, only_given=False)
    return fixed


def plain_value(value: Any) -> Any:
    """A numpy scalar or array as Python's own bool, number or list. Anything else stays."""
    return value.tolist() if hasattr(value, "tolist") else value


def is_truth_value(value: object) -> bool:
    return type(value) in (bool, int) and value in (False, True)


def _with_default(module: Module, old: Instruction, value: Any) -> Instruction:
    if old._number == OP.SpecConstantDataKHR:
        return make(module, old._number, _data_words(module, old, value), old.type, old.result)
    if old._number == OP.SpecConstantStringAMDX:
        return make(module, old._number, (value,), None, old.result)
    if old._number == OP.SpecConstant:
        return make(module, OP.SpecConstant, (value,), old.type, old.result)
    if not is_truth_value(value):
        raise EditOperandError(f"%{old.result} is a boolean, and cannot be {brief(value)}")
    opcode = OP.SpecConstantTrue if value else OP.SpecConstantFalse
    return make(module, opcode, (), old.type, old.result)


def _data_words(module: Module, old: Instruction, values: Any) -> list[int]:
    """The elements lie side by side, the first in the lowest bits."""
    array = Lookups.of(module).types[old.type]
    size, is_signed = array.element.width // 8, array.element.signed
    try:
        data = b"".join(int.to_bytes(each, size, "little", signed=is_signed) for each in values)
    except (TypeError, OverflowError):
        data = b""
    if not data or array.count not in (None, len(data) // size):
        raise EditOperandError(
            f"%{old.result} holds {array.count or 'some'} integers of {8 * size} bits, "
            f"and cannot be {brief(values)}"
        )
    starts = range(0, len(data), _WORD_BYTES)
    return [int.from_bytes(data[at : at + _WORD_BYTES], "little") for at in starts]
