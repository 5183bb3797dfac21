"""Tells from its surroundings that a new or removed declaration cannot make a module invalid.

False only means that the whole module must be checked. These cases keep the usual loops linear.
"""

from collections.abc import Sequence

from spvtables._analysis.control.enclosing_block import LINES
from spvtables._analysis.ids.annotations import GROUP_OPCODES, NAME_OPCODES
from spvtables._analysis.lookups import Lookups
from spvtables._analysis.types.table import TypeInfo
from spvtables._binary.container import index
from spvtables._binary.instruction import Instruction
from spvtables._binary.module import Module
from spvtables._binary.tables.known import DECORATION, OP, STORAGE
from spvtables._edit.sections import GLOBALS, section_of
from spvtables._edit.validity.alone import is_fine_alone
from spvtables._edit.validity.harmless_decorations import can_decorate
from spvtables._generated import groups, roles
from spvtables._validate.options import Options

_TEXTS = OP("Name MemberName String SourceExtension ModuleProcessed")
_VALUES = OP(
    "Constant ConstantTrue ConstantFalse ConstantComposite ConstantNull Undef "
    "SpecConstant SpecConstantTrue SpecConstantFalse SpecConstantComposite"
)
_MAY_REPEAT = OP("TypeStruct TypeArray TypeRuntimeArray TypePointer")
_TYPES = _MAY_REPEAT | OP("TypeVector TypeMatrix TypeFunction")
_NEVER_NEEDED = LINES | OP(
    "Name MemberName SourceExtension ModuleProcessed Nop Store CopyMemory AtomicStore ImageWrite "
    "ControlBarrier MemoryBarrier"
)
_OPTIONAL_DECORATIONS = DECORATION(
    "RelaxedPrecision NoContraction NonUniform NoSignedWrap NoUnsignedWrap NonWritable "
    "NonReadable Restrict SpecId UserSemantic UserTypeGOOGLE"
)
_ONLY_MENTION = OP("Decorate DecorateString Variable ExtInst").union(NAME_OPCODES, GROUP_OPCODES)
_WORD_BITS = 32


def can_add(module: Module, new: Instruction) -> bool:
    opcode, types = new._number, Lookups.of(module).types
    if new.problem or not 0 < (1 if new.result_id is None else new.result) < Options.max_id_bound:
        return False
    if opcode in roles.DECORATIONS:
        return opcode not in GROUP_OPCODES and can_decorate(module, new, replacing=False)
    if opcode not in _TEXTS:
        if not all(_is_global(module.definition(id)) for id in new.ids):
            return False
        # What 8-bit and 16-bit numbers may do depends on all their uses.
        parts = [types[id] if types[id].id else types.of_value(id) for id in new.ids]
        if any(types.contains(each, _is_special, through_pointers=True) for each in parts):
            return False
        if any(_is_built_in(module, id) for id in new.ids):
            return False
        is_value = opcode in _VALUES and not types.contains(parts[0], _is_pointer)
        if not (is_value or _is_plain_type(module, new, parts) or _is_own(module, new)):
            return False
    return is_fine_alone(module, new, in_any_stage=True)


def can_remove(module: Module, old: Instruction) -> bool:
    """`remove` itself refuses a result that is still used."""
    opcode = old._number
    if old.result_id is not None:
        return opcode != OP.Label
    if opcode in roles.DECORATIONS and opcode not in GROUP_OPCODES:
        at = 3 if opcode in roles.MEMBER_DECORATIONS else 2
        return not _OPTIONAL_DECORATIONS.isdisjoint(old.words[at : at + 1])
    return opcode in _NEVER_NEEDED


def gives_no_size(module: Module, constants: Sequence[int]) -> bool:
    """Whether only code and other constants rest on these, so that any value suits them."""
    waiting, seen = list(constants), set(constants)
    annotations = Lookups.of(module).annotations
    while waiting:
        if annotations.has(id := waiting.pop(), DECORATION.BuiltIn):
            return False
        for user in module.uses(id):
            opcode = user._number
            if opcode in groups.SPEC_CONSTANTS or opcode in groups.CONSTANTS:
                waiting += {user.result} - seen
                seen.add(user.result)
            elif opcode not in _ONLY_MENTION and section_of(user) is not None:
                return False
    return True


def _is_global(definition: Instruction | None) -> bool:
    return definition is not None and section_of(definition) == GLOBALS


def _is_built_in(module: Module, id: int) -> bool:
    """Whatever mentions a built-in, or the block that holds some, comes under its rules."""
    lookups = Lookups.of(module)
    type = lookups.types[id]
    inner = (type.element if type.is_pointer else type).without_arrays
    has = lookups.annotations.has
    return has(id, DECORATION.BuiltIn) or has(inner.id, DECORATION.BuiltIn, member=0)


def _is_pointer(type: TypeInfo) -> bool:
    return type.is_pointer


def _is_special(type: TypeInfo) -> bool:
    if type.is_int or type.is_float:
        return type.width < _WORD_BITS
    return not (type.is_bool or type.is_void or type.opcode in _TYPES)


def _is_plain_type(module: Module, new: Instruction, parts: list[TypeInfo]) -> bool:
    if new._number == OP.TypeStruct:  # Not every struct may stand in another.
        return not any(part.without_arrays.is_struct for part in parts)
    if new._number == OP.TypeArray:
        return Lookups.of(module).types.fixed_integer(new.words[3]) is not None
    if new._number in _MAY_REPEAT:
        return True
    return new._number in _TYPES and not module._index(_by_content).count(_by_content(new)[0])


def _is_own(module: Module, new: Instruction) -> bool:
    """A private variable, of a type that can have no layout."""
    if new._number != OP.Variable or new.words[3] != STORAGE.Private:
        return False
    held = Lookups.of(module).types[new.type].element
    has_room = module._index(index.by_opcode).count(OP.Variable) < Options.max_global_variables
    is_plain = held.is_scalar or held.is_vector or held.is_matrix
    return has_room and is_plain and not module.decorations(new.type)


def _by_content(instruction: Instruction) -> Sequence[tuple[int, ...]]:
    is_unique = instruction._number in _TYPES and instruction._number not in _MAY_REPEAT
    return ((instruction._number, *instruction.words[2:]),) if is_unique else ()
