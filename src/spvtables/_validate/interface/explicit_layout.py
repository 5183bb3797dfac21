"""Where offsets and strides must be stated, and where they must not."""

from collections.abc import Iterator

from spvtables._analysis.types.table import TypeInfo
from spvtables._binary.tables.known import DECORATION, OP, STORAGE
from spvtables._generated.roles import VARIABLES
from spvtables._validate.interface._decorated import decorated
from spvtables._validate.interface._laid_out import (
    block_variables,
    is_explicit_workgroup,
    untyped_views,
)
from spvtables._validate.interface._variables import data_type, is_heap
from spvtables._validate.interface._wording import (
    decoration_name,
    standalone,
    storage_name,
    target_name,
)
from spvtables._validate.registry import checks_module
from spvtables._validate.rules import Rule
from spvtables._validate.validation import Validation

MISSING = Rule(
    "layout-missing",
    "The layout of a buffer is stated in full. Each member has an Offset, each array an "
    "ArrayStride, and each matrix member a MatrixStride and either RowMajor or ColMajor.",
    immediate=False,
)
FORBIDDEN = Rule(
    "layout-forbidden",
    "In Vulkan, the driver lays out the memory that the host cannot see. So the type of a "
    "Workgroup or UniformConstant variable has no Block, Offset or stride, and from SPIR-V 1.5 "
    "neither has that of a Function or Private one. Declare a second type without them.",
)

_LACKS_OFFSET = "has no Offset"
_NO_OFFSET = (0xFFFFFFFF,)
_STRIDES = {(None, DECORATION.ArrayStride), (None, DECORATION.ArrayStrideIdEXT)}
_MATRIX_ORDERS = (DECORATION.RowMajor, DECORATION.ColMajor)
_LAYOUT_DECORATIONS = DECORATION("Block BufferBlock Offset ArrayStride MatrixStride")
_LAID_OUT = OP("TypeStruct TypeArray TypeRuntimeArray TypePointer TypeUntypedPointerKHR")
_OWN_MEMORY = STORAGE("Function Private")
_OWN_MEMORY_PLAIN_FROM = (1, 5)


@checks_module
def _missing_layout(v: Validation) -> None:
    # spirv-val asks only for offsets in what lies inside an array, so the rest are warnings there.
    seen: set[tuple[int, bool]] = set()
    # What it checks comes first, since each struct is looked at once.
    for laid_out in sorted(block_variables(v), key=lambda each: not each.is_enforced):
        block = laid_out.type
        waiting = [(block, False)]
        while waiting:
            struct, is_in_array = waiting.pop()
            if (struct.id, is_in_array) in seen:
                continue
            seen.add((struct.id, is_in_array))
            for member, lacking in _lacking(v, struct):
                message = f"{target_name(v, struct.id, member)} is in a buffer, but {lacking}"
                is_asked = laid_out.is_enforced and (not is_in_array or lacking == _LACKS_OFFSET)
                say = v.report if is_asked else v.warn
                say(MISSING, message, on=block.words, related=(struct.id,))
            for type in struct.members:
                if type.is_struct or (type.is_array and type.without_arrays.is_struct):
                    waiting.append((type.without_arrays, is_in_array or type.is_array))


def _lacking(v: Validation, struct: TypeInfo) -> Iterator[tuple[int, str]]:
    stated = v.annotations.firsts(struct.id)
    for member, type in enumerate(struct.members):
        has_offset = stated.get((member, DECORATION.Offset), _NO_OFFSET) != _NO_OFFSET
        if not has_offset and (member, DECORATION.OffsetIdEXT) not in stated:
            yield member, _LACKS_OFFSET
        if type.opcode == OP.TypeArray and _STRIDES.isdisjoint(v.annotations.firsts(type.id)):
            yield member, f"its type {v.name(type.id)} has no ArrayStride"
        if (type.without_arrays if type.is_array else type).is_matrix:
            if (member, DECORATION.MatrixStride) not in stated:
                yield member, "has no MatrixStride"
            if not any((member, order) in stated for order in _MATRIX_ORDERS):
                yield member, "is neither RowMajor nor ColMajor"


@checks_module
def _forbidden_layout(v: Validation) -> None:
    if not v.is_vulkan:
        return
    plain = {STORAGE.UniformConstant}
    if v.version >= _OWN_MEMORY_PLAIN_FROM:
        plain |= _OWN_MEMORY
    if not is_explicit_workgroup(v, STORAGE.Workgroup):
        plain.add(STORAGE.Workgroup)
    # Each instruction that gives such memory a type, with that type and the storage class.
    suspects = [
        (words, data_type(v, words[2]), words[3])
        for words in v.find(*VARIABLES)
        if words[3] in plain and not is_heap(v, words[2])
    ]
    suspects += [
        (words, view.type, view.storage)
        for words, view in untyped_views(v)
        if view.storage in plain
    ]
    uses = decorated(v, *_LAYOUT_DECORATIONS) if suspects else []
    laid_out = {use.target: use for use in reversed(uses) if v.opcode_of(use.target) in _LAID_OUT}

    def is_decorated(type: TypeInfo) -> bool:
        return type.id in laid_out and not type.is_pointer

    def is_laid_out(type: TypeInfo) -> bool:
        if not type.is_pointer:
            return type.id in laid_out
        # A pointer into a buffer may well be kept in a variable.
        return type.storage_class in plain and (
            type.id in laid_out or v.types.contains(type.element, is_decorated)
        )

    for words, type, storage in suspects if laid_out else ():
        pointer = words[1] if words[0] & 0xFFFF in VARIABLES else type.id
        if pointer in laid_out or v.types.contains(type, is_laid_out):
            use = laid_out.get(pointer) or laid_out.get(type.id)
            found = f"has {decoration_name(use.kind)}" if use else "holds a type with one"
            message = (
                f"Vulkan allows no explicit layout in {storage_name(storage)}, "
                f"but the type {v.type_name(type)} {found}"
            )
            vuid = standalone(v, "None-10684")
            v.report(FORBIDDEN, message, words, vuid=vuid, related=(type.id,))
