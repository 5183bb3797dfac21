"""What `Builder.finish` checks and tidies."""

from collections.abc import Callable, Iterable

from spvtables._analysis.functions import Function
from spvtables._binary.instruction import Instruction
from spvtables._binary.module import Module
from spvtables._build.cursor import MERGES, is_no_code
from spvtables._core.errors import EditError
from spvtables._core.ids import Id
from spvtables._edit.sections import LINE_OPCODES
from spvtables._generated import opcodes, roles

_BEFORE_BLOCKS = {opcodes.OpFunctionParameter, opcodes.OpFunctionEnd, *LINE_OPCODES}


def finish(
    module: Module,
    added: list[Instruction],
    promised: Iterable[int],
    describe: Callable[[int], str],
) -> None:
    """Only what the Builder added or promised, and the functions that hold it, are looked at."""
    # An edit may have replaced an added instruction since, so go by ids rather than by objects.
    for used in dict.fromkeys([*(used for each in added for used in each.ids), *promised]):
        if module.definition(used) is None and (users := module.uses(used)):
            raise EditError(f"{describe(used)} is used by {users[0].name}, but never defined")
    results = [module.definition(each.result) for each in added if each.result_id is not None]
    own = {id(each) for each in (*added, *results)}
    functions = module.functions()
    touched = [each for each in functions if not own.isdisjoint(map(id, each.instructions))]
    for function in touched:
        _check_function(function, describe)
    for function in touched:
        _retarget_phis(module, function, own)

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
        code = [each for each in block.instructions if not is_no_code(each)]
        for merge in code[:-2]:
            if merge._form.number in MERGES:
                raise EditError(
                    f"{merge.name} in {describe(block.id)} must directly precede the branch"
                )
    if function.instructions[-1]._form.number != opcodes.OpFunctionEnd:
        raise EditError(f"the function {describe(function.id)} has no OpFunctionEnd")


def _retarget_phis(module: Module, function: Function, own: set[int]) -> None:
    """A new label splits a block, whose successors are then reached from the new part."""
    blocks = {block.id: block for block in function.blocks}
    # Each successor's label -> an old parent's label -> the new one
    moved: dict[Id, dict[Id, Id]] = {}
    original = None
    for block in function.blocks:
        if id(block.instructions[0]) not in own:
            original = block
        elif original and block.terminator and id(block.terminator) not in own:
            still_reached = original.terminator.ids if original.terminator else ()
            for label in (blocks.keys() & block.terminator.ids).difference(still_reached):
                moved.setdefault(label, {})[original.id] = block.id
    for label, parents in moved.items():
        for phi in blocks[label].instructions:
            if phi._form.number == opcodes.OpPhi:
                module.replace(phi, phi.map_ids(lambda each: parents.get(each, each)))  # noqa: B023
