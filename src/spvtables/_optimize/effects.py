"""What an instruction does besides giving a result. One that is not known here may do anything."""

from functools import cache

from spvtables._analysis.values.semantics import traits_of
from spvtables._binary.tables.known import DECORATION, OP
from spvtables._generated import groups
from spvtables._ir.declarations import Constant
from spvtables._ir.nodes import NAMES, Node
from spvtables._optimize.context import Context
from spvtables._optimize.pointers import is_plain_access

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


def is_undecorated(node: Node) -> bool:
    """Whether nothing is asked of it. `RelaxedPrecision` only allows something."""
    return not node.decorations or all(
        note.kind == DECORATION.RelaxedPrecision for note in node.decorations
    )


def substitute(node: Node, value: Node) -> None:
    """Replaces a load or a call by its value. A copy carries on what is said of its uniformity."""
    if node.decoration(DECORATION.NonUniform) and not isinstance(value, Constant):
        node.become(OP.CopyObject, [value])
    else:
        node.replace(value)
