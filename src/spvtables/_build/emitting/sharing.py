"""Finds a declaration or an import that the module already has."""

from collections.abc import Sequence

from spvtables._analysis.lookups import Lookups
from spvtables._binary.instruction import Instruction
from spvtables._binary.module import Module
from spvtables._binary.operands.context import lead_of
from spvtables._binary.tables.known import OP
from spvtables._binary.tables.sets import ExtSet, find_set
from spvtables._binary.words.strings import read_string
from spvtables._edit.safety import make
from spvtables._generated import roles
from spvtables._generated.extended_sets import VERSIONS

_POINTERS = OP("TypePointer TypeUntypedPointerKHR")


def equal_declaration(
    module: Module, words: Sequence[int], made: dict[int, tuple[Instruction, bool]]
) -> Instruction | None:
    """One that can stand in for `words`, whatever their result id.

    `made` holds the Builder's own by `id()`, each with whether it was asked for by `result_id=`.
    """
    for found in module._index(_by_content).get(_content(words)):
        opcode, result = found._number, found.result_id
        if result is None or (opcode in roles.TYPES and opcode not in _POINTERS):
            return found  # It may not be stated twice.
        is_own, is_apart = id(found) in made, made.get(id(found), (found, False))[1]
        # A decoration sets one apart too, but a pointer that we shared is decorated for all.
        is_decorated = bool(Lookups.of(module).annotations.decorations(result))
        if not is_apart and (not is_decorated or (is_own and opcode in _POINTERS)):
            return found
    return None


def existing_import(
    module: Module, ext_set: ExtSet, number: int | str, operands: int
) -> int | None:
    """The id of a set. Its version is raised if it lacks this instruction, since sets only grow."""
    needed = max(
        (
            version
            for added, fewest, version in VERSIONS.get(ext_set.pattern, ())
            if added == number and operands >= fewest
        ),
        default=0,
    )
    too_old = []
    for imported in module.find(OP.ExtInstImport):
        name = read_string(imported.words[2:])
        if (found := find_set(name)) and found.pattern == ext_set.pattern:
            version = name.rpartition(".")[2]
            if not (version.isdecimal() and len(version) < 10 and int(version) < needed):
                return imported.result
            too_old.append(imported)
    for imported in too_old:
        name = f"{ext_set.pattern.removesuffix('*')}{needed}"
        module.replace(imported, make(module, OP.ExtInstImport, (name,), None, imported.result))
        return imported.result
    return None


def _content(words: Sequence[int]) -> tuple[int, ...]:
    result_at = lead_of(words[0])
    return (*words[:result_at], *words[result_at + 1 :]) if result_at else tuple(words)


def _by_content(instruction: Instruction) -> Sequence[tuple[int, ...]]:
    return (_content(instruction.words),) if instruction._number in roles.SHARED else ()
