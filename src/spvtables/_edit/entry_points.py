"""Renames entry points."""

from collections.abc import Sequence

from spvtables import ops
from spvtables._binary.instruction import Instruction
from spvtables._binary.module import Module
from spvtables._binary.operands.typed_operands import table_of
from spvtables._binary.tables.known import OP, STAGE
from spvtables._core.errors import EditError, EditOperandError, brief
from spvtables._edit.kernel_reflection import kernels_of
from spvtables._edit.safety import make, whole_edit
from spvtables._edit.sections import add_instruction
from spvtables.enums import ExecutionModel


@whole_edit
def rename_entry_point(
    module: Module, old: str, new: str, *, model: ExecutionModel | None = None
) -> None:
    """Rename entry points. A kernel's name in `ClspvReflection` follows.

    Args:
        module: The module to change.
        old: Their name.
        new: The name to give them.
        model: Rename only the one for this stage.

    Raises:
        EditError: There is none, or another of the same stage is already called `new`.
    """
    if table_of(model) not in (None, "ExecutionModel"):
        raise EditOperandError(f"the model must be an ExecutionModel, not {model!r}")
    entries = [each for each in _called(module, old) if model in (None, each.execution_model)]
    if not entries:
        raise EditError(f"no such entry point is called {brief(old)}")
    taken = {each.execution_model for each in _called(module, new) if new != old}
    for entry in entries:
        stage, function = entry.execution_model, entry.entry_point
        if stage in taken:
            raise EditError(f"a {stage.name} entry point is already called {brief(new)}")
        renamed = make(module, OP.EntryPoint, (stage, function, new, *entry.interface))
        module.replace(entry.instruction, renamed)
        if stage == STAGE.GLCompute:
            _rename_kernels(module, function, old, new)


def _called(module: Module, name: str) -> list[ops.EntryPoint]:
    found = module._index(_by_name).get(name) if isinstance(name, str) else ()
    return [ops.EntryPoint(each) for each in found]


def _by_name(instruction: Instruction) -> Sequence[str]:
    is_entry = instruction._number == OP.EntryPoint and not instruction.problem
    return (ops.EntryPoint(instruction).name,) if is_entry else ()


def _rename_kernels(module: Module, function: int, old: str, new: str) -> None:
    for instruction in kernels_of(module, function):
        call = ops.ExtInst(instruction)
        kernel, name, *details = call.arguments
        string = module.definition(name)
        if string is None or string.operands != (old,):
            continue
        if len(module.uses(name)) == 1 and name not in details and not module.possible_uses(name):
            module.replace(string, make(module, OP.String, (new,), None, name))
        else:
            own = add_instruction(module, make(module, OP.String, (new,), None, module.new_id()))
            operands = (call.set, call.ext_opcode, kernel, own.result, *details)
            module.replace(instruction, instruction.replace(operands=operands))
