"""A storage buffer is a `Uniform` with `BufferBlock` up to SPIR-V 1.3, and its own class from it."""

from spvtables._binary.tables.known import CAPABILITY, DECORATION, OP, STORAGE
from spvtables._edit.versions.writing import everything_in, undecorate
from spvtables._generated import groups
from spvtables._ir.declarations import Type, Variable
from spvtables._ir.nodes import Node
from spvtables._ir.program import Program, decorate

_CHAINS = OP("AccessChain InBoundsAccessChain CopyObject")
_OLD_USES = _CHAINS | groups.ATOMICS | OP("Load Store CopyMemory ArrayLength EntryPoint ExtInst")
# These speak only of the newer storage class.
_NEWER_ONLY = CAPABILITY(
    "VariablePointers VariablePointersStorageBuffer StorageBuffer8BitAccess UntypedPointersKHR "
    "UniformAndStorageBuffer8BitAccess VulkanMemoryModel"
)
_EXTENSIONS = {"SPV_KHR_storage_buffer_storage_class", "SPV_KHR_variable_pointers"}


def to_storage_class(program: Program) -> None:
    structs = {node for node in program.globals if node.decoration(DECORATION.BufferBlock)}
    waiting: list[Node] = [
        each
        for each in program.variables
        if each.storage_class == STORAGE.Uniform and each.data_type.without_arrays in structs
    ]
    for struct in [node for node in program.globals if node in structs]:
        _swap(struct, DECORATION.BufferBlock, DECORATION.Block)
    outdated = set()
    while waiting:
        pointer = waiting.pop()
        if pointer.type.storage_class != STORAGE.Uniform:
            continue
        outdated.add(old := pointer.type)
        pointer.type = program.type(old.opcode, STORAGE.StorageBuffer, *old.operands[1:])
        if isinstance(pointer, Variable):
            pointer.set_operand(0, STORAGE.StorageBuffer)
        for user in pointer.users:
            waiting += (
                _given_to(program, user, pointer) if user.opcode == OP.FunctionCall else [user]
            )
    outdated.difference_update(node.type for node in everything_in(program))
    program.globals = [node for node in program.globals if node not in outdated or node.users]
    program.forget_declarations()


def _given_to(program: Program, call: Node, pointer: Node) -> list[Node]:
    """The parameters that receive the pointer. Their function gets its new type."""
    function, *arguments = call.operands
    taken = [p for p, given in zip(function.parameters, arguments, strict=True) if given is pointer]
    result, *types = function["function_type"].operands
    types = [
        pointer.type if given is pointer else t for t, given in zip(types, arguments, strict=True)
    ]
    function.set_operand(1, program.type(OP.TypeFunction, result, *types))
    return taken


def to_buffer_block(program: Program) -> None:
    """Where that cannot say it all, the module is left to get an extension."""
    types = [n for n in program.globals if isinstance(n, Type) and _is_in_a_buffer(n)]
    if not types or _EXTENSIONS & {*program.extensions} or _NEWER_ONLY & {*program.capabilities}:
        return
    pointers = [node for node in everything_in(program) if _is_in_a_buffer(node.type)]
    buffers = [each for each in pointers if isinstance(each, Variable)]
    structs = dict.fromkeys(each.data_type.without_arrays for each in buffers)
    is_shared = any(
        isinstance(node, Type)
        and node.is_pointer
        and node.storage_class not in (STORAGE.StorageBuffer, STORAGE.Function, STORAGE.Private)
        and node.element.without_arrays in structs
        for node in program.globals
    )
    if is_shared or any(user.opcode not in _OLD_USES for each in pointers for user in each.users):
        return
    for node in (*types, *buffers):
        node.set_operand(0, STORAGE.Uniform)
    for struct in structs:
        _swap(struct, DECORATION.Block, DECORATION.BufferBlock)


def _is_in_a_buffer(pointer: Type) -> bool:
    return bool(pointer.storage_class == STORAGE.StorageBuffer)


def _swap(struct: Node, old: int, new: int) -> None:
    if note := struct.decoration(old):
        undecorate(struct, old, new)
        decorate(struct, new)
        struct.decorations[-1].index = note.index
