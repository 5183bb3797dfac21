"""What an instruction does besides giving a result. One that is not known here may do anything."""

from functools import cache

from spvtables._analysis.values.semantics import traits_of
from spvtables._binary.tables.known import BUILT_IN, DECORATION, OP, STORAGE, KnownBits
from spvtables._generated import groups
from spvtables._ir.declarations import Constant, Variable
from spvtables._ir.nodes import NAMES, Node
from spvtables._optimize.context import Context, is_marked_unsteady

CHAINS = OP("AccessChain InBoundsAccessChain")
_ADDRESSES = groups.ACCESS_CHAINS | OP(
    "ConvertPtrToU ConvertUToPtr PtrCastToGeneric GenericCastToPtr GenericCastToPtrExplicit "
    "PtrEqual PtrNotEqual PtrDiff ImageTexelPointer ArrayLength"
)
_ABOUT_IMAGES = OP(
    "SampledImage Image ImageQuerySize ImageQuerySizeLod ImageQueryLevels ImageQuerySamples "
    "ImageQueryFormat ImageQueryOrder ImageSparseTexelsResident"
)
# These are pure, but need code to run, and so have no line in the table of semantics.
_PURE = {NAMES.get(opcode) for opcode in _ADDRESSES | _ABOUT_IMAGES} | {"Undef"}
_ONLY_LOOKING = (groups.SAMPLES | groups.GATHERS | groups.DERIVATIVES | groups.VARIABLES) | OP(
    "Phi ImageFetch ImageSparseFetch ImageQueryLod"
)
_ACCESS = KnownBits("MemoryAccess")
_HINTS = _ACCESS.Aligned | _ACCESS.Nontemporal
_OWN = STORAGE("Function Private")
_NEVER_WRITTEN = STORAGE("UniformConstant PushConstant Input")


@cache
def _is_pure(name: str) -> bool:
    return name in _PURE or traits_of(name).pure


def is_pure(node: Node) -> bool:
    """Whether its result depends on its operands alone, and it does nothing else."""
    if _is_pure(node.name):
        return True
    # All that touch memory take a pointer, printf included.
    return node.name.startswith("OpenCL.") and not any(e.type.is_pointer for e in node.inputs)


def is_removable(node: Node, context: Context) -> bool:
    """Whether it can go if nothing uses its result."""
    if node.opcode == OP.Load:
        return is_plain_access(node, context)
    if node.opcode == OP.FunctionCall:
        return node.operands[0] in context.harmless
    if is_pure(node) or node.name.startswith("GLSL.Interpolate"):
        return True
    if node.opcode == OP.ImageRead:
        return not context.has_unsteady_memory and len(node.operands) == 2
    return node.opcode in _ONLY_LOOKING


def is_debug(node: Node) -> bool:
    return node.ext is not None and node.name.startswith("Debug.")


def is_undecorated(node: Node) -> bool:
    """Whether nothing is asked of it. `RelaxedPrecision` only allows something."""
    return not node.decorations or all(
        note.kind == DECORATION.RelaxedPrecision for note in node.decorations
    )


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
    if not isinstance(root, Variable):
        return False
    storage = root.storage_class
    return storage in _OWN or (storage == STORAGE.Output and context.has_own_outputs)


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


def substitute(node: Node, value: Node) -> None:
    """Replaces a load or a call by its value. A copy carries on what is said of its uniformity."""
    if node.decoration(DECORATION.NonUniform) and not isinstance(value, Constant):
        node.become(OP.CopyObject, [value])
    else:
        node.replace(value)
