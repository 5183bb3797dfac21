"""Removes debug information."""

from spvtables._binary.index import ANNOTATIONS
from spvtables._binary.instruction import Instruction
from spvtables._binary.module import Module, checked_module
from spvtables._binary.sets import NON_SEMANTIC_EXTENSION, NON_SEMANTIC_PREFIX, find_set
from spvtables._binary.strings import read_string
from spvtables._core.errors import EditError
from spvtables._core.ids import Id
from spvtables._edit.renumber import opaque_words, unsafe
from spvtables._generated import opcodes, roles

_FORWARD_REFERENCES = "SPV_KHR_relaxed_extended_instruction"


def strip_debug(module: Module) -> None:
    """Remove names, lines, source text and the debug-information sets.

    Other non-semantic sets, such as `DebugPrintf` and `ClspvReflection`, stay with their strings.
    Ids keep their numbers.
    """
    imports = {
        each.result: read_string(each.words[2:])
        for each in checked_module(module).find(opcodes.OpExtInstImport)
        if each.result_id is not None
    }
    gone_ids = _debug_ids(module, imports)
    kept = [each for each in module if not _is_debug(each, gone_ids)]

    strings = {each.result_id for each in module.find(opcodes.OpString)}
    if strings or gone_ids:
        for instruction in kept:
            doubtful = opaque_words(instruction)
            if not gone_ids.isdisjoint(doubtful):
                raise unsafe(instruction, "remove the debug information")
            strings.difference_update(instruction.ids, doubtful)

    needless = _extensions(module[:], imports) - _extensions(kept, imports)
    module[:] = [
        each
        for each in kept
        if not (each._form.number == opcodes.OpString and each.result_id in strings)
        and not (
            each._form.number == opcodes.OpExtension and read_string(each.words[1:]) in needless
        )
    ]


def _debug_ids(module: Module, imports: dict[Id, str]) -> set[int]:
    """The debug sets, their instructions, and the non-semantic instructions built on those."""
    waiting: list[int] = [
        id
        for id, name in imports.items()
        if (found := find_set(name)) and found.pattern in roles.SETS_DEBUG_INFORMATION
    ]
    debug_sets, gone = set(waiting), set(waiting)
    while waiting:
        for user in module.uses(waiting.pop()):
            if user._form.number in roles.DEBUG or user._form.number in ANNOTATIONS:
                continue
            if user.result_id in gone:
                continue
            is_extended = user._form.number in roles.EXTENDED and user.operands
            owner = user.operands[0] if is_extended else Id(0)
            if owner not in debug_sets and not imports.get(owner, "").startswith(
                NON_SEMANTIC_PREFIX
            ):
                raise EditError(f"cannot remove the debug information that {user!r} uses")
            gone.add(user.result)
            waiting.append(user.result)
    return gone


def _is_debug(instruction: Instruction, gone_ids: set[int]) -> bool:
    opcode = instruction._form.number
    if opcode in roles.DEBUG:
        return opcode != opcodes.OpString
    if not gone_ids:
        return False
    if opcode in ANNOTATIONS:
        return not gone_ids.isdisjoint(instruction.words[1:2])
    return instruction.result_id in gone_ids


def _extensions(instructions: list[Instruction], imports: dict[Id, str]) -> set[str]:
    """The extensions that these instructions need only for their extended sets."""
    needed = set()
    for each in instructions:
        opcode = each._form.number
        if opcode == opcodes.OpExtInstImport and each.result_id is not None:
            if imports[each.result].startswith(NON_SEMANTIC_PREFIX):
                needed.add(NON_SEMANTIC_EXTENSION)
        elif opcode in roles.EXTENDED and opcode != opcodes.OpExtInst:
            needed.add(_FORWARD_REFERENCES)
    return needed
