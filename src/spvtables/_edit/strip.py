"""Removes debug information, or everything that has no meaning for a driver."""

from spvtables._analysis.ids.annotations import GROUP_OPCODES
from spvtables._binary.container.index import ANNOTATIONS
from spvtables._binary.instruction import Instruction
from spvtables._binary.module import Module
from spvtables._binary.operands.context import anchor_of
from spvtables._binary.tables.descriptions import descriptors_of
from spvtables._binary.tables.known import DECORATION, OP
from spvtables._binary.tables.sets import NON_SEMANTIC_EXTENSION, NON_SEMANTIC_PREFIX, find_set
from spvtables._binary.words.strings import read_string
from spvtables._core.errors import EditError
from spvtables._edit.annotations import needed_ids, without_targets
from spvtables._edit.safety import may_hide_ids, not_understood, whole_edit
from spvtables._generated import roles

_FORWARD_REFERENCES = "SPV_KHR_relaxed_extended_instruction"
_STRING_DECORATIONS = "SPV_GOOGLE_decorate_string"
# What HLSL compilers add for reflection, with the extension of each.
_HLSL_DECORATIONS = {
    DECORATION.UserSemantic: "SPV_GOOGLE_hlsl_functionality1",
    DECORATION.CounterBuffer: "SPV_GOOGLE_hlsl_functionality1",
    DECORATION.UserTypeGOOGLE: "SPV_GOOGLE_user_type",
}
_WITH_STRINGS = OP("DecorateString MemberDecorateString")
_DEBUG_BUT_STRINGS = roles.DEBUG - OP("String")


@whole_edit
def strip_debug(module: Module) -> None:
    """Remove names, lines, source text and the debug-information sets from `module`.

    Other non-semantic sets, such as `DebugPrintf` and `ClspvReflection`, stay with their strings.
    Ids keep their numbers.

    Raises:
        EditError: Code uses the debug information, or may.
    """
    sets = {
        id
        for id, name in _imports(module).items()
        if (found := find_set(name)) and found.pattern in roles.SETS_DEBUG_INFORMATION
    }
    strings = {each.result_id or 0 for each in module.find(OP.String)}
    gone = _built_on(module, sets, "the debug information")
    kept = [each for each in module if each._number not in _DEBUG_BUT_STRINGS]
    _keep_only(module, kept, gone, strings, "the debug information")


@whole_edit
def strip_nonsemantic(module: Module) -> None:
    """Remove every `NonSemantic.*` set from `module`, with what only those sets need.

    That takes `DebugPrintf`, `ClspvReflection` and `Shader.DebugInfo`, and also the decorations
    that HLSL compilers add for reflection. Names, lines and source text stay.

    Raises:
        EditError: Code uses the result of a non-semantic instruction, or may.
    """
    sets = {id for id, name in _imports(module).items() if name.startswith(NON_SEMANTIC_PREFIX)}
    gone = _built_on(module, sets, "the non-semantic instructions")
    used = {id for each in filter(None, map(module.definition, gone)) for id in each.ids}
    strings = used.intersection(each.result_id for each in module.find(OP.String))
    needless = {NON_SEMANTIC_EXTENSION, *_HLSL_DECORATIONS.values()}
    kept = [each for each in module if _decoration_of(each) not in _HLSL_DECORATIONS]
    needless -= _providers(kept, module._header.version)
    kept = [each for each in kept if _extension_of(each) not in needless]
    if not any(each._number in _WITH_STRINGS for each in kept):
        kept = [each for each in kept if _extension_of(each) != _STRING_DECORATIONS]
    _keep_only(module, kept, gone, set(strings), "the non-semantic instructions")


def _providers(instructions: list[Instruction], version: tuple[int, int]) -> set[str]:
    """The extensions without which this version lacks an opcode that states a decoration."""
    declared, needed = set(map(_extension_of, instructions)), set()
    for opcode in {each._number for each in instructions} & roles.DECORATIONS:
        info = descriptors_of("Op")[opcode]
        if info.version and info.version > version:
            needed.update([each for each in info.extensions if each in declared][:1])
    return needed


def _imports(module: Module) -> dict[int, str]:
    return {
        each.result: read_string(each.words[2:])
        for each in module.find(OP.ExtInstImport)
        if each.result_id is not None
    }


def _built_on(module: Module, sets: set[int], what: str) -> set[int]:
    """The sets, their instructions, and the non-semantic instructions that use those."""
    imports = _imports(module)
    waiting, gone = list(sets), set(sets)
    while waiting:
        for user in module.uses(waiting.pop()):
            if user._number in roles.DEBUG or user._number in ANNOTATIONS or user.result_id in gone:
                continue
            owner = anchor_of(user.words) if user._number in roles.EXTENDED else None
            if owner not in sets and not imports.get(owner or 0, "").startswith(
                NON_SEMANTIC_PREFIX
            ):
                raise EditError(f"cannot remove {what} that {user!r} uses")
            gone.add(user.result)
            waiting.append(user.result)
    return gone


def _keep_only(
    module: Module, kept: list[Instruction], gone: set[int], strings: set[int], what: str
) -> None:
    """Leave `kept`, without the ids `gone` and those of `strings` that nothing uses any more."""
    if gone:
        kept = _without(kept, gone)
    if strings or gone:
        for instruction in kept:
            doubtful = instruction._opaque_words
            if not gone.isdisjoint(doubtful) and may_hide_ids(instruction):
                raise not_understood(instruction, f"remove {what}")
            strings.difference_update(needed_ids(instruction), doubtful)
        kept = _without(kept, strings)
    needless = _extensions(module[:]) - _extensions(kept)
    module[:] = [each for each in kept if _extension_of(each) not in needless] if needless else kept


def _without(instructions: list[Instruction], ids: set[int]) -> list[Instruction]:
    """Without the definitions of `ids`, and without their names and decorations."""
    left = (
        without_targets(each, ids) if each._number in ANNOTATIONS else each
        for each in instructions
        if each.result_id not in ids
    )
    return [each for each in left if each is not None]


def _decoration_of(instruction: Instruction) -> int | None:
    opcode = instruction._number
    if opcode not in roles.DECORATIONS or opcode in GROUP_OPCODES:
        return None
    after_subject = instruction.words[3 if opcode in roles.MEMBER_DECORATIONS else 2 :]
    return after_subject[0] if after_subject else None


def _extension_of(instruction: Instruction) -> str | None:
    return read_string(instruction.words[1:]) if instruction._number == OP.Extension else None


def _extensions(instructions: list[Instruction]) -> set[str]:
    """The extensions that these instructions need only for their extended sets."""
    needed = set()
    for each in instructions:
        opcode = each._number
        if opcode == OP.ExtInstImport:
            if read_string(each.words[2:]).startswith(NON_SEMANTIC_PREFIX):
                needed.add(NON_SEMANTIC_EXTENSION)
        elif opcode == OP.ExtInstWithForwardRefsKHR:
            needed.add(_FORWARD_REFERENCES)
    return needed
