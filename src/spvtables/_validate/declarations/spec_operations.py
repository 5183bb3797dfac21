"""OpSpecConstantOp: which operations it may hold, and that each is well typed."""

from spvtables._analysis.ids.access_chains import CHAINS
from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import CAPABILITY, OP
from spvtables._binary.tables.spellings import name_of
from spvtables._validate.computations import checks_for
from spvtables._validate.context import Context
from spvtables._validate.registry import INSTRUCTION_CHECKS, checks
from spvtables._validate.rules import Broken

_OPERATION = 3
_OF_KERNELS = OP(
    "ConvertFToS ConvertFToU ConvertSToF ConvertUToF ConvertPtrToU ConvertUToPtr "
    "GenericCastToPtr PtrCastToGeneric Bitcast FNegate FAdd FSub FMul FDiv FRem FMod "
    "AccessChain InBoundsAccessChain PtrAccessChain InBoundsPtrAccessChain"
)


@checks("SpecConstantOp")
def _operation_is_allowed(v: Context, words: Words) -> None:
    operation = words[_OPERATION]
    subject = f"{name_of('Op', operation)} in a specialization constant"
    if operation in _OF_KERNELS:
        v.require(subject, capabilities=(CAPABILITY.Kernel,), at=_OPERATION)
    elif operation == OP.QuantizeToF16:
        v.require(subject, capabilities=(CAPABILITY.Shader,), at=_OPERATION)
    elif operation == OP.UConvert and not v.has(CAPABILITY.Kernel):
        v.require(subject, extensions=("SPV_AMD_gpu_shader_int16",), version=(1, 4), at=_OPERATION)


@checks("SpecConstantOp")
def _operation_is_well_typed(v: Context, words: Words) -> None:
    """The operation is checked as the instruction that it stands for, which has one word less."""
    operation = words[_OPERATION]
    inner = (len(words) - 1 << 16 | operation, *words[1:_OPERATION], *words[_OPERATION + 1 :])
    if operation in CHAINS:
        return
    try:
        for check in (*checks_for(operation), *INSTRUCTION_CHECKS.get(operation, ())):
            if not check.needs_module:
                check.function(v, inner)
    except Broken as fault:
        if fault.at is not None and fault.at >= _OPERATION:
            fault.at += 1
        raise
