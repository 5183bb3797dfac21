"""Pointers into a matrix that is stored by rows, whose columns do not lie together in memory."""

from spvtables._analysis.ids.access_chains import CHAINS, walked_type
from spvtables._binary.tables.known import CAPABILITY, DECORATION, OP, STORAGE
from spvtables._binary.tables.sets import NON_SEMANTIC_PREFIX
from spvtables._validate.interface._wording import standalone
from spvtables._validate.registry import checks_module
from spvtables._validate.rules import Rule
from spvtables._validate.validation import Validation

ROW_MAJOR_POINTER = Rule(
    "row-major-pointer",
    "The numbers in a column of a RowMajor matrix lie apart, and a pointer's type does not say "
    "so. In a module with physical addresses, a pointer into such a matrix is therefore only "
    "loaded from or stored to.",
    immediate=False,
)

_POINTER_AT = {OP.Load: 3, OP.Store: 1}


@checks_module
def _row_major_pointers(v: Validation) -> None:
    if not (v.is_vulkan and v.has(CAPABILITY.PhysicalStorageBufferAddresses)):
        return
    inside = _chains_into_row_major(v)
    for chain, index in sorted(v.snapshot.uses_of(inside)) if inside else ():
        words = v.snapshot.words[index]
        if v.bodies.function_at[index] and not _is_allowed(v, chain, index):
            message = (
                f"{v.name(chain)} points into a RowMajor matrix, so it can only be loaded from "
                f"or stored to, but {v.subject(words)} uses it otherwise"
            )
            vuid = standalone(v, "PhysicalStorageBuffer64-04709")
            v.warn(ROW_MAJOR_POINTER, message, on=index, vuid=vuid, related=(chain,))


def _is_allowed(v: Validation, chain: int, index: int) -> bool:
    words = v.snapshot.words[index]
    opcode = words[0] & 0xFFFF
    if opcode in _POINTER_AT:
        return words[_POINTER_AT[opcode]] == chain
    # Compilers take a logical pointer apart a step at a time, and drivers follow that.
    if opcode in CHAINS:
        return v.type_of(chain).storage_class != STORAGE.PhysicalStorageBuffer
    return str(v.snapshot.context(words)).startswith(NON_SEMANTIC_PREFIX)


def _chains_into_row_major(v: Validation) -> set[int]:
    # These point to such a matrix, or to an array of them, or into one.
    by_rows: set[int] = set()
    inside: set[int] = set()
    for words in v.find(OP.CopyObject, *CHAINS):
        if (places := CHAINS.get(words[0] & 0xFFFF)) is None:
            if words[3] in by_rows:
                by_rows.add(words[2])
            continue
        type, base = walked_type(v.types, words), words[places.base]
        is_by_rows, is_inside = base in by_rows, base in inside
        for index in words[places.first_index :]:
            if not type.is_struct:
                type, is_inside = type.element, is_inside or (is_by_rows and type.is_matrix)
            elif (member := v.types.fixed_integer(index)) is not None and 0 <= member < len(
                type.members
            ):
                is_by_rows = v.annotations.has(type.id, DECORATION.RowMajor, member)
                type = type.members[member]
        if is_by_rows:
            by_rows.add(words[2])
        if is_inside:
            inside.add(words[2])
    return inside
