"""Edits to the values that a module states: specialisation defaults and entry point names."""

from spvtables._binary.instruction import Instruction
from spvtables._binary.module import Module, checked_module
from spvtables._binary.typed_operands import table_of
from spvtables._core.errors import EditError, EditOperandError, brief
from spvtables._edit.decorate import first_parameters, make
from spvtables.enums import Decoration, ExecutionModel, Op


def set_spec_constant(module: Module, spec_id: int, value: float) -> None:
    """Change the default of the specialisation constant that has this `SpecId`.

    The value is encoded by the constant's type, and must fit it.
    """
    if not isinstance(spec_id, int):
        raise TypeError(f"a SpecId is an int, not {type(spec_id).__name__}")
    constants = checked_module(module).find(
        Op.SpecConstant, Op.SpecConstantTrue, Op.SpecConstantFalse
    )
    changes = [
        (old, _with_default(module, old, value))
        for old in constants
        if old.result_id is not None
        and first_parameters(module.decorations(old.result)).get((None, Decoration.SpecId))
        == spec_id
    ]
    if not changes:
        raise EditError(f"no specialisation constant has the SpecId {brief(spec_id)}")
    for old, new in changes:
        module.replace(old, new)


def is_truth_value(value: object) -> bool:
    return type(value) in (bool, int) and value in (False, True)


def _with_default(module: Module, old: Instruction, value: float) -> Instruction:
    if old.opcode == Op.SpecConstant:
        return make(module, Op.SpecConstant, (value,), old.type, old.result)
    if not is_truth_value(value):
        raise EditOperandError(f"%{old.result} is a boolean, and cannot be {brief(value)}")
    opcode = Op.SpecConstantTrue if value else Op.SpecConstantFalse
    return make(module, opcode, (), old.type, old.result)


def rename_entry_point(
    module: Module, old: str, new: str, *, model: ExecutionModel | None = None
) -> None:
    """Rename the entry points called `old`: all of them, or the one for `model`."""
    if table_of(model) not in (None, "ExecutionModel"):
        raise EditOperandError(f"the model must be an ExecutionModel, not {model!r}")
    entries = [each for each in checked_module(module).find(Op.EntryPoint) if not each.problem]
    taken = {each.operands[0] for each in entries if each.operands[2] == new != old}
    changes = []
    for entry in entries:
        stage, function, name, *interface = entry.operands
        if name == old and model in (None, stage):
            if stage in taken:
                raise EditError(f"a {stage.name} entry point is already called {brief(new)}")
            changes.append((entry, make(module, Op.EntryPoint, (stage, function, new, *interface))))
    if not changes:
        raise EditError(f"no such entry point is called {brief(old)}")
    for entry, renamed in changes:
        module.replace(entry, renamed)
