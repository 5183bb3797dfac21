"""Respells what a later version of SPIR-V has taken away."""

from spvtables._binary.tables.known import BUILT_IN, CAPABILITY, DECORATION, MEMORY_MODEL, OP, Known
from spvtables._edit.versions.writing import code_of
from spvtables._ir.declarations import NO_TYPE, Type
from spvtables._ir.program import Program, decorate, make

_BUFFER = Known("Dim").Buffer
_VOLATILE = Known("MemoryAccess").Volatile


def strong_exchanges(program: Program) -> None:
    for node in code_of(program, OP.AtomicCompareExchangeWeak):
        node.become(OP.AtomicCompareExchange, node.operands)


def ordered_comparisons(program: Program) -> None:
    for node in code_of(program, OP.LessOrGreater):
        node.become(OP.FOrdNotEqual, node.operands)


def distinct_targets(program: Program) -> None:
    """A conditional branch may no longer name one block twice."""
    for branch in code_of(program, OP.BranchConditional):
        condition, target, other = branch.operands[:3]
        if target is not other or (block := branch.block) is None:
            continue
        if block.merge is None or block.merge.opcode == OP.LoopMerge:
            branch.become(OP.Branch, [target])
            continue
        # The selection stays, since the code in it may leave by its merge block.
        function, never = block.function, block.function.new_block()
        never.insert(make(OP.Unreachable, NO_TYPE))
        after = function.blocks.index(block) + 1
        function.blocks = [*function.blocks[:after], never, *function.blocks[after:]]
        branch.set_operands([program.scalar(condition.type, True), target, never])


def plain_texel_buffers(program: Program) -> None:
    """A texel buffer has no sampler, and its type may no longer pretend that it has."""
    images = {
        node: node.element
        for node in program.globals
        if isinstance(node, Type) and node.opcode == OP.TypeSampledImage
        if node.element.dim == _BUFFER
    }
    if not images:
        return
    for node in code_of(program, OP.Image, OP.SampledImage):
        if node.type in images or node.operands[0].type in images:
            node.become(OP.CopyObject, node.operands[:1])
    for function in program.functions:
        for node in (function, *function.parameters, *function.instructions):
            node.type = images.get(node.type, node.type)
    for combined, image in images.items():
        combined.replace(image)
    program.globals = [node for node in program.globals if node not in images]
    program.forget_declarations()


def volatile_helpers(program: Program) -> None:
    """An invocation may become a helper while it runs, so each read must ask again."""
    if CAPABILITY.DemoteToHelperInvocation not in program.capabilities:
        return
    for variable in program.variables:
        if variable.decoration_value(DECORATION.BuiltIn) != BUILT_IN.HelperInvocation:
            continue
        if program.memory_model == MEMORY_MODEL.Vulkan:
            for load in [user for user in variable.users if user.opcode == OP.Load]:
                flags, *parameters = load["memory_access"] or (0,)
                load.set_operands([variable, flags | _VOLATILE, *parameters])
        elif not variable.decoration(DECORATION.Volatile):
            decorate(variable, DECORATION.Volatile)
