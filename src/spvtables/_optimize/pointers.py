"""Where a pointer leads, and who else may read or write there."""

from spvtables._binary.tables.known import BUILT_IN, DECORATION, OP, STORAGE, KnownBits
from spvtables._ir.declarations import Variable, fixed_integer
from spvtables._ir.nodes import Node
from spvtables._optimize.context import Context, is_marked_unsteady

CHAINS = OP("AccessChain InBoundsAccessChain")
Path = tuple[int, ...]

_ACCESS = KnownBits("MemoryAccess")
_HINTS = _ACCESS.Aligned | _ACCESS.Nontemporal
OWN_STORAGE = STORAGE("Function Private")
_NEVER_WRITTEN = STORAGE("UniformConstant PushConstant Input")


def root_of(pointer: Node) -> Node:
    """What a pointer's access chains start from."""
    while pointer.opcode in CHAINS:
        pointer = pointer.operands[0]
    return pointer


def is_plain_access(access: Node, context: Context) -> bool:
    """Whether a load or a store is neither volatile nor a way to talk to other invocations."""
    operands = access.operands
    at = 1 if access.opcode == OP.Load else 2
    if len(operands) > at and operands[at] & ~_HINTS:
        return False
    root = root_of(operands[0])
    if root.decorations and is_marked_unsteady(root):
        return False
    if not context.has_unsteady_memory:
        return True
    return isinstance(root, Variable) and not context.has_unsteady_part(root.data_type)


def is_own(root: Node, context: Context) -> bool:
    """Whether it is a variable that no other invocation can see."""
    if not isinstance(root, Variable) or root.opcode != OP.Variable:
        return False
    storage = root.storage_class
    return storage in OWN_STORAGE or (storage == STORAGE.Output and context.has_own_outputs)


def is_never_written(root: Node, context: Context) -> bool:
    """Whether it is a variable that holds the same for as long as the invocation runs."""
    if not isinstance(root, Variable):
        return False
    if root.storage_class == STORAGE.Uniform:
        return root.data_type.without_arrays.decoration(DECORATION.Block) is not None
    built_in = root.decoration_value(DECORATION.BuiltIn)
    if built_in is not None and not context.has_fixed_built_ins:
        return False
    return root.storage_class in _NEVER_WRITTEN and built_in != BUILT_IN.HelperInvocation


def indices_of(pointer: Node) -> list[Node]:
    """Those of all its access chains, from the root on."""
    indices: list[Node] = []
    while pointer.opcode in CHAINS:
        indices[:0] = pointer.operands[1:]
        pointer = pointer.operands[0]
    return indices


def path_of(pointer: Node) -> tuple[int | None, ...]:
    """The values of its indices, with None for one that is not fixed."""
    return tuple(map(fixed_integer, indices_of(pointer)))


def accesses_of(variable: Node, context: Context) -> list[Node] | None:
    """Its access chains, loads and stores; None if any other instruction of a block names it."""
    uses = []
    pointers = [variable]
    for pointer in pointers:
        for user in pointer.users:
            if user.opcode in CHAINS:
                pointers.append(user)
            elif user.opcode == OP.EntryPoint or (user.ext and not user.block):
                continue
            elif (
                user.opcode not in (OP.Load, OP.Store)
                or pointer in user.operands[1:]
                or not is_plain_access(user, context)
            ):
                return None
            uses.append(user)
    return uses
