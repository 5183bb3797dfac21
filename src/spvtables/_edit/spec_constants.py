"""Changes the defaults of specialisation constants, or makes them ordinary constants."""

from collections.abc import Mapping
from typing import Any

from spvtables._analysis.lookups import Lookups
from spvtables._binary.instruction import Instruction
from spvtables._binary.module import Module
from spvtables._binary.tables.known import DECORATION, OP
from spvtables._core.errors import EditError, EditOperandError, brief
from spvtables._edit.decorate import remove_decoration
from spvtables._edit.directory import Directory
from spvtables._edit.folding import fold_constants
from spvtables._edit.safety import make, whole_edit


class _SpecIds(Directory[int]):
    opcodes = OP("SpecConstant SpecConstantTrue SpecConstantFalse")

    def key_of(self, lookups: Lookups, id: int) -> int | None:
        return lookups.annotations.value(id, DECORATION.SpecId)


@whole_edit
def set_spec_constant(module: Module, spec_id: int, value: float) -> None:
    """Make `value` the default of the specialisation constant of `module` that has `spec_id`.

    Raises:
        EditError: There is none, or `value` does not fit its type.
    """
    if not isinstance(spec_id, int):
        raise TypeError(f"a SpecId is an int, not {type(spec_id).__name__}")
    ids = _SpecIds.read(module).get(spec_id)
    if not ids:
        raise EditError(f"no specialisation constant has the SpecId {brief(spec_id)}")
    for old in filter(None, map(module.definition, list(ids))):
        module.replace(old, _with_default(module, old, plain_value(value)))


@whole_edit
def freeze_spec_constants(module: Module, values: Mapping[int, float] | None = None) -> None:
    """Make every specialisation constant an ordinary one, and fold what is computed from them.

    An operation stays if its result is a pointer, or is undefined, as after a division by zero.

    Args:
        module: The module to change.
        values: From a `SpecId` to its value. The other constants keep their defaults.

    Raises:
        EditError: A `SpecId` is unknown, a value does not fit its constant's type, or an array or a
            workgroup would have no valid size.
    """
    if not isinstance(values, Mapping | None):
        raise TypeError(f"expected a mapping from SpecId to value, not {type(values).__name__}")
    for spec_id, value in (values or {}).items():
        set_spec_constant(module, spec_id, value)
    for id in [id for ids in _SpecIds.read(module).values() for id in ids]:
        remove_decoration(module, (id,), DECORATION.SpecId)
    fold_constants(module)


def plain_value(value: Any) -> Any:
    """A numpy scalar or array as Python's own bool, number or list. Anything else stays."""
    return value.tolist() if hasattr(value, "tolist") else value


def is_truth_value(value: object) -> bool:
    return type(value) in (bool, int) and value in (False, True)


def _with_default(module: Module, old: Instruction, value: float) -> Instruction:
    if old._number == OP.SpecConstant:
        return make(module, OP.SpecConstant, (value,), old.type, old.result)
    if not is_truth_value(value):
        raise EditOperandError(f"%{old.result} is a boolean, and cannot be {brief(value)}")
    opcode = OP.SpecConstantTrue if value else OP.SpecConstantFalse
    return make(module, opcode, (), old.type, old.result)
