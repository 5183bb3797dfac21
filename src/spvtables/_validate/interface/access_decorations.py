"""NonWritable and NonReadable, which only some memory can have."""

from spvtables._analysis.types.table import TypeInfo
from spvtables._binary.tables.known import DECORATION, OP, STORAGE
from spvtables._validate.interface._decorated import Use, decorated, is_block
from spvtables._validate.interface._variables import data_type, global_variables, without_array
from spvtables._validate.interface._wording import decoration_name, storage_name
from spvtables._validate.interface.decoration_targets import MEMORY_OBJECTS
from spvtables._validate.registry import checks_module
from spvtables._validate.rules import Rule
from spvtables._validate.validation import Validation

ACCESS_DECORATION = Rule(
    "access-decoration",
    "NonWritable and NonReadable are for storage images, tensors and buffers. From SPIR-V 1.4, "
    "NonWritable is also for Private and Function variables.",
    immediate=False,
)

_STORAGE_IMAGE = 2
_OWN_MEMORY = STORAGE("Private Function")
_OWN_MEMORY_FROM = (1, 4)
_INTO_BUFFERS = OP("RawAccessChainNV BufferPointerEXT")


@checks_module
def _access_decorations(v: Validation) -> None:
    uses = [
        use
        for use in decorated(v, DECORATION.NonWritable, DECORATION.NonReadable)
        if use.member is None
        and v.opcode_of(use.target) in MEMORY_OBJECTS - _INTO_BUFFERS
        and v.type_of(use.target).is_pointer
    ]
    # A parameter points to a buffer if it has the type of a variable that does.
    buffers = {words[1] for words in global_variables(v) if _is_buffer(v, words[2])} if uses else ()
    for use in uses:
        pointer = v.type_of(use.target)
        if pointer.id in buffers or _is_image_or_tensor(pointer) or _is_own_memory(v, use):
            continue
        allowed = "a storage image, a tensor or a buffer"
        if use.kind == DECORATION.NonWritable and v.version >= _OWN_MEMORY_FROM:
            allowed = "a storage image, a tensor, a buffer, or a Private or Function variable"
        message = (
            f"{decoration_name(use.kind)} is for {allowed}, but {v.name(use.target)} points to "
            f"{v.describe(data_type(v, use.target))} in {storage_name(pointer.storage_class)}"
        )
        v.report(ACCESS_DECORATION, message, v.definitions[use.target])


def _is_buffer(v: Validation, variable: int) -> bool:
    storage, struct = v.type_of(variable).storage_class, without_array(data_type(v, variable))
    if storage == STORAGE.StorageBuffer:
        return v.annotations.has(struct.id, DECORATION.Block)
    return storage == STORAGE.Uniform and is_block(v, struct.id)


def _is_image_or_tensor(pointer: TypeInfo) -> bool:
    if pointer.storage_class == STORAGE.TileAttachmentQCOM:
        return True
    held = without_array(pointer.element)
    is_storage_image = held.is_image and held.sampled == _STORAGE_IMAGE
    return pointer.storage_class == STORAGE.UniformConstant and (
        is_storage_image or held.opcode == OP.TypeTensorARM
    )


def _is_own_memory(v: Validation, use: Use) -> bool:
    return (
        use.kind == DECORATION.NonWritable
        and v.version >= _OWN_MEMORY_FROM
        and v.opcode_of(use.target) == OP.Variable
        and v.type_of(use.target).storage_class in _OWN_MEMORY
    )
