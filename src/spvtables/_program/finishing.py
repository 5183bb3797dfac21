"""What `Builder.finish` checks and tidies."""

from collections.abc import Callable

from spvtables._binary.functions import Function
from spvtables._binary.instruction import Instruction
from spvtables._binary.module import Module
from spvtables._core.errors import EditError
from spvtables._generated import opcodes, roles
from spvtables._program.sections import LINE_OPCODES

_BEFORE_BLOCKS = {opcodes.OpFunctionParameter, opcodes.OpFunctionEnd, *LINE_OPCODES}


def finish(module: Module, added: list[Instruction], describe: Callable[[int], str]) -> None:
    """Only what the Builder added, and the functions that hold it, are looked at."""
    added = [each for each in added if module._items.holds(each)]
    for instruction in added:
        for used in instruction.ids:
            if module.definition(used) is None:
                raise EditError(
                    f"{describe(used)} is used by {instruction.name}, but never defined"
                )
    own = set(map(id, added))
    functions = module.functions()
    touched = [each for each in functions if not own.isdisjoint(map(id, each.instructions))]
    for function in touched:
        _check_function(function, describe)

    # A function without a body must come before every function that has one.
    first = next((each.instructions[0] for each in functions if each.blocks), None)
    for function in touched:
        if (
            first
            and not function.blocks
            and module.index(function.instructions[0]) > module.index(first)
        ):
            for instruction in function.instructions:
                module.remove(instruction)
                module.insert_before(first, instruction)


def _check_function(function: Function, describe: Callable[[int], str]) -> None:
    for instruction in function.instructions[1:]:
        if instruction._form.number == opcodes.OpLabel:
            break
        if instruction._form.number not in _BEFORE_BLOCKS:
            raise EditError(
                f"{instruction.name} stands before the first OpLabel of {describe(function.id)}"
            )
    for block in function.blocks:
        ends = [each for each in block.instructions if each._form.number in roles.TERMINATORS]
        if not ends:
            raise EditError(
                f"the block {describe(block.id)} is not terminated: it needs a branch or a return"
            )
        if ends[0] is not block.terminator:
            raise EditError(
                f"the block {describe(block.id)} goes on after its {ends[0].name}; "
                "start the next one with OpLabel"
            )
    if function.instructions[-1]._form.number != opcodes.OpFunctionEnd:
        raise EditError(f"the function {describe(function.id)} has no OpFunctionEnd")
