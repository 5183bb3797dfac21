"""Tells from its surroundings that a decoration cannot make a module invalid."""

from collections.abc import Sequence

from spvtables._analysis.ids.annotations import GROUP_OPCODES
from spvtables._analysis.lookups import Lookups
from spvtables._analysis.types.table import TypeInfo
from spvtables._binary.container import index
from spvtables._binary.instruction import Instruction
from spvtables._binary.module import Module
from spvtables._binary.tables.known import CAPABILITY, DECORATION, OP, STORAGE
from spvtables._edit.decorate import by_subject_and_kind
from spvtables._edit.directory import Directory
from spvtables._edit.validity.alone import Declared, is_fine_alone
from spvtables._generated import roles
from spvtables._generated.decorations import DECORATIONS

# No check of the whole module objects to these where the check of their own instruction does not.
_INDEPENDENT = DECORATION(
    "RelaxedPrecision NonUniform NoSignedWrap NoUnsignedWrap SpecId Binding DescriptorSet "
    "Restrict Aliased Alignment"
)
_TEXTS = DECORATION("UserSemantic UserTypeGOOGLE")
_ACCESS = DECORATION("NonWritable NonReadable")
_OPPOSITES = {kind: facts.excludes for kind, facts in DECORATIONS.items() if facts.excludes}
_OPPOSITES |= {other: kind for kind, other in _OPPOSITES.items()}
_BETWEEN_STAGES = STORAGE("Input Output")
_BYTE_BITS, _LOCATION_BITS = 8, 128
# Every layout of a number or a vector fits into this many bytes.
_WIDEST = 32


def can_decorate(module: Module, new: Instruction, *, replacing: bool) -> bool:
    """With `replacing`, the decoration takes the place of any of its kind."""
    *subject, kind = by_subject_and_kind(new)[0]
    target, statements = module.definition(subject[0]), module._index(by_subject_and_kind)
    is_member, old = len(subject) > 1, statements.get((*subject, kind))
    if target is None or target._number == OP.DecorationGroup or (old and not replacing):
        return False
    if old == [new]:
        return True
    if module._index(_by_listed_id).count(subject[0]):
        return False
    if statements.count((*subject, _OPPOSITES.get(kind))):
        return False
    if kind == DECORATION.Offset:
        is_safe = new._number == OP.MemberDecorate and _has_room(
            module, subject[0], subject[-1], new.words[-1]
        )
    elif kind == DECORATION.Location:
        is_safe = bool(old) and not is_member and _is_free(module, subject[0], new.words[-1])
    elif kind == DECORATION.NoContraction:
        is_safe = CAPABILITY.FloatControls2 not in Declared.of(module).features.capabilities
    elif kind in _ACCESS:
        is_safe = is_member or _is_a_buffer(module, target)
    else:
        is_described = is_member or target._number == OP.Variable
        is_safe = is_described if kind in _TEXTS else kind in _INDEPENDENT
    return is_safe and is_fine_alone(module, new, in_any_stage=True)


def _by_listed_id(instruction: Instruction) -> Sequence[int]:
    return index.by_target(instruction) if instruction._number in GROUP_OPCODES else ()


def _is_a_buffer(module: Module, target: Instruction) -> bool:
    lookups = Lookups.of(module)
    pointer = lookups.types.of_value(target.result)
    block = pointer.element.element if pointer.element.is_array else pointer.element
    is_buffer = pointer.storage_class in (STORAGE.StorageBuffer, STORAGE.Uniform)
    return target._number == OP.Variable and is_buffer and _is_block(module, block.id)


def _is_block(module: Module, struct: int) -> bool:
    count = module._index(by_subject_and_kind).count
    return bool(count((struct, DECORATION.Block)) or count((struct, DECORATION.BufferBlock)))


def _has_room(module: Module, struct: int, member: int, offset: int) -> bool:
    """In a block of numbers and vectors, whose size no other type depends on."""
    mentions = module._index(index.by_used_id).count(struct)
    if mentions == module._index(index.by_target).count(struct):
        return True
    types = Lookups.of(module).types
    members = types[struct].members
    if not _is_block(module, struct) or types.contains(types[struct], _is_nested_or_large):
        return False
    if CAPABILITY.TransformFeedback in Declared.of(module).features.capabilities:
        return False
    if member >= len(members) or offset % _alignment(members[member]) or offset >> 31:
        return False
    at_offset, size = module._index(_by_offset), _size(members[member])
    return not any(
        other.words[2] != member and start + _size(members[other.words[2]]) > offset
        for start in range(offset - _WIDEST + 1, offset + size)
        for other in at_offset.get((struct, start))
        if other.words[2] < len(members)
    )


def _is_nested_or_large(type: TypeInfo) -> bool:
    if type.is_struct:
        return any(each.is_struct for each in type.members)
    return not (type.is_scalar or type.is_vector) or not 0 < (type.count or 0) <= 4 or type.is_bool


def _size(type: TypeInfo) -> int:
    return (type.count or 1) * type.width // _BYTE_BITS


def _alignment(type: TypeInfo) -> int:
    """The strictest of any layout."""
    return 1 << (_size(type) - 1).bit_length()


def _by_offset(instruction: Instruction) -> Sequence[tuple[int, int]]:
    words = instruction.words if instruction._number == OP.MemberDecorate else ()
    return ((words[1], words[4]),) if len(words) == 5 and words[3] == DECORATION.Offset else ()


class _Locations(Directory[tuple[int, int | None]]):
    """By storage class and location. That is None for a variable that may fill several."""

    opcodes = roles.VARIABLES

    def key_of(self, lookups: Lookups, id: int) -> tuple[int, int | None] | None:
        pointer, annotations = lookups.types.of_value(id), lookups.annotations
        held = pointer.element
        if pointer.storage_class is None or pointer.storage_class not in _BETWEEN_STAGES:
            return None
        if annotations.has(id, DECORATION.BuiltIn):
            return None
        if annotations.has(held.without_arrays.id, DECORATION.BuiltIn, member=0):
            return None
        fills_one = (held.is_scalar or held.is_vector) and _size(held) * 8 <= _LOCATION_BITS
        location = annotations.value(id, DECORATION.Location)
        return pointer.storage_class, location if fills_one else None


def _is_free(module: Module, variable: int, location: int) -> bool:
    taken, lookups = _Locations.read(module), Lookups.of(module)
    storage = lookups.types.of_value(variable).storage_class
    is_known = storage in _BETWEEN_STAGES and not location >> 24
    return is_known and (storage, None) not in taken and (storage, location) not in taken
