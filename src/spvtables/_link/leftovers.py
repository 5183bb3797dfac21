"""Takes away the linkage and the capabilities that the linked module no longer needs."""

from collections.abc import Collection, Sequence

from spvtables._analysis.ids.linkage import LINKAGE
from spvtables._binary.tables.known import CAPABILITY, DECORATION, OP
from spvtables._ir.declarations import Type
from spvtables._ir.program import Program

# A capability that serves only one width of a type -> the type's opcode, and that width.
_FOR_NUMBERS = {
    CAPABILITY.Int8: (OP.TypeInt, 8),
    CAPABILITY.Int16: (OP.TypeInt, 16),
    CAPABILITY.Int64: (OP.TypeInt, 64),
    CAPABILITY.Float16: (OP.TypeFloat, 16),
    CAPABILITY.Float16Buffer: (OP.TypeFloat, 16),
    CAPABILITY.Float64: (OP.TypeFloat, 64),
}
_LONGEST_PLAIN_VECTOR = 4
_ONCE_EXTENSION = "SPV_KHR_linkonce_odr"


def drop_exports(program: Program) -> None:
    """Vulkan takes no module with the capability Linkage, so that goes too if it can."""
    has_imports = False
    for node in (*program.variables, *program.functions):
        if note := node.decoration(DECORATION.LinkageAttributes):
            if note.operands[-1] == LINKAGE.Import:
                has_imports = True
            else:
                node.decorations = tuple(n for n in node.decorations if n.kind != note.kind)
    program.extensions = [each for each in program.extensions if each != _ONCE_EXTENSION]
    if not has_imports:
        program.capabilities = [each for each in program.capabilities if each != CAPABILITY.Linkage]


def drop_idle_capabilities(program: Program, own: Collection[int]) -> None:
    """A library's double or half functions must not ask that of a device which never runs them.

    `own` has the capabilities of the modules that are kept whole.
    """
    types: Sequence[Type] = [node for node in program.globals if isinstance(node, Type)]
    numbers = {(each.opcode, each.width) for each in types if each.is_scalar}
    idle = {capability for capability, number in _FOR_NUMBERS.items() if number not in numbers}
    if not any(each.is_vector and (each.count or 0) > _LONGEST_PLAIN_VECTOR for each in types):
        idle.add(CAPABILITY.Vector16)
    program.capabilities = [c for c in program.capabilities if c in own or c not in idle]
