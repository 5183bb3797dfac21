"""Block and BufferBlock: which variables need one, and what may hold one."""

from spvtables._analysis.interface.listed_variables import Mentions
from spvtables._analysis.types.table import TypeInfo
from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import DECORATION, STORAGE
from spvtables._validate.interface._decorated import decorated, is_block
from spvtables._validate.interface._variables import (
    data_type,
    global_variables,
    is_heap,
    without_array,
)
from spvtables._validate.interface._wording import (
    decoration_name,
    standalone,
    storage_name,
)
from spvtables._validate.registry import checks_module
from spvtables._validate.rules import Rule
from spvtables._validate.validation import Validation

MISSING = Rule(
    "block-missing",
    "In Vulkan, the struct of a buffer or of push constants is decorated with Block. Only a buffer "
    "in the Uniform storage class may have the older BufferBlock instead.",
    immediate=False,
)
NESTED = Rule(
    "block-nested",
    "A Block is a whole buffer or interface. So no Block holds another, and an array of them, "
    "which is an array of buffers, has no stride.",
)
BINDING = Rule(
    "binding-missing",
    "In Vulkan, the host finds each buffer, image and sampler by its DescriptorSet and Binding. "
    "Only the descriptor heaps, which are built-ins, have neither. OpenGL needs a Binding on "
    "each buffer that is used.",
    immediate=False,
)

_BUFFERS = STORAGE("Uniform StorageBuffer PushConstant")
_RESOURCES = STORAGE("Uniform StorageBuffer UniformConstant")


@checks_module
def _resources(v: Validation) -> None:
    for words in global_variables(v):
        if v.is_vulkan and words[3] in _BUFFERS:
            _check_block(v, words)
        if words[3] == STORAGE.TileAttachmentQCOM:
            _check_binding(v, words, "TileAttachmentQCOM-10695")
        elif v.is_vulkan and words[3] in _RESOURCES and not _will_be_removed(v, words[2]):
            _check_binding(v, words, "UniformConstant-06677")
        elif v.env.is_opengl and words[3] in _BUFFERS and words[3] != STORAGE.PushConstant:
            _check_opengl_binding(v, words)


def _will_be_removed(v: Validation, variable: int) -> bool:
    """HLSL compilers give no binding to an unused resource, which legalization then drops."""
    is_early = v.options.before_hlsl_legalization
    return is_early and not v.snapshot.derived(Mentions).entries.get(variable)


def _check_block(v: Validation, words: Words) -> None:
    variable, storage = words[2:4]
    struct, is_uniform = without_array(data_type(v, variable)), storage == STORAGE.Uniform
    if not struct.is_struct or v.annotations.has(struct.id, DECORATION.Block):
        return
    is_old_buffer = v.annotations.has(struct.id, DECORATION.BufferBlock)
    if not (is_old_buffer and is_uniform):
        needed = "Block or BufferBlock" if is_uniform else "Block"
        message = (
            f"{v.name(variable)} is in {storage_name(storage)}, so its struct {v.name(struct.id)} "
            f"must be decorated with {needed}{', not BufferBlock' * is_old_buffer}"
        )
        vuid = standalone(v, "Uniform-06676" if is_uniform else "PushConstant-06675")
        on = words if is_old_buffer and storage == STORAGE.StorageBuffer else struct.words
        # spirv-val is content with a Block on a struct inside this one.
        inner = (member.id for member in struct.members if member.is_struct)
        is_inside = not is_old_buffer and any(
            is_block(v, id) if is_uniform else v.annotations.has(id, DECORATION.Block)
            for id in inner
        )
        say = v.warn if is_inside else v.report
        say(MISSING, message, on=on, vuid=vuid, related=(variable,))


def _check_binding(v: Validation, words: Words, vuid: str) -> None:
    has, variable = v.annotations.has, words[2]
    needed = (DECORATION.DescriptorSet, DECORATION.Binding)
    missing = [decoration_name(each) for each in needed if not has(variable, each)]
    if missing and not is_heap(v, variable):
        message = f"the resource {v.name(variable)} has no {' and no '.join(missing)}"
        v.report(BINDING, message, words, vuid=standalone(v, vuid))


def _check_opengl_binding(v: Validation, words: Words) -> None:
    is_used = v.snapshot.derived(Mentions).entries.get(words[2])
    if is_used and not v.annotations.has(words[2], DECORATION.Binding):
        v.warn(BINDING, f"the buffer {v.name(words[2])} has no Binding", on=words)


@checks_module
def _nesting(v: Validation) -> None:
    blocks = {use.target for use in decorated(v, DECORATION.Block, DECORATION.BufferBlock)}

    def is_one(type: TypeInfo) -> bool:
        return type.id in blocks

    for id in sorted(blocks) if len(blocks) > 1 else ():
        for at, member in enumerate(v.types[id].members, 2):
            if member.without_arrays.is_struct and v.types.contains(member, is_one):
                message = f"{v.name(id)} is a Block, so its member {at - 2} cannot hold another"
                v.report(NESTED, message, v.definitions[id], at=at, related=(member.id,))
                break
    for use in decorated(v, DECORATION.ArrayStride, DECORATION.ArrayStrideIdEXT) if blocks else ():
        array = v.types[use.target]
        if array.is_array and array.element.is_struct and array.element_id in blocks:
            message = (
                f"{v.name(array.id)} is an array of Blocks, "
                f"so it cannot have {decoration_name(use.kind)}"
            )
            v.report(NESTED, message, array.words, related=(array.element_id,))
