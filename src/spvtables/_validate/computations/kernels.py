"""What signatures cannot say of OpenCL's instructions: pipe access, and sizes that fit a pointer."""

from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import ADDRESSING, CAPABILITY, OP, STORAGE, Known
from spvtables._binary.tables.spellings import name_of
from spvtables._validate.computations.extended import checks_extended
from spvtables._validate.computations.operation import FIRST_ARGUMENT, RESULT, Operation
from spvtables._validate.context import Context, either
from spvtables._validate.registry import checks
from spvtables._validate.rules import Broken, Rule

PIPE_ACCESS = Rule(
    "pipe-access", "A pipe is either read or written, as the access qualifier of its type says."
)
SIZE_TYPE = Rule(
    "size-type",
    "Offsets and counts in OpenCL have the type size_t: an integer as wide as a pointer of the "
    "module's addressing model.",
    immediate=False,
)

_OPENCL = "opencl_std_100"
_ACCESS = Known("AccessQualifier")
_READING = OP("ReadPipe ReservedReadPipe ReserveReadPipePackets CommitReadPipe")
_READING |= OP("GroupReserveReadPipePackets GroupCommitReadPipe")
_WRITING = OP("WritePipe ReservedWritePipe ReserveWritePipePackets CommitWritePipe")
_WRITING |= OP("GroupReserveWritePipePackets GroupCommitWritePipe")
_POINTER_WIDTHS = {
    ADDRESSING.Physical32: 32,
    ADDRESSING.Physical64: 64,
    ADDRESSING.PhysicalStorageBuffer64: 64,
}
_STORES = "vstoren vstore_half vstore_half_r vstore_halfn vstore_halfn_r vstorea_halfn"
_VECTOR_LOADS = "vloadn vload_halfn vloada_halfn"


@checks(_READING | _WRITING | OP("GetNumPipePackets GetMaxPipePackets"), by="types")
def _pipe_access(v: Context, words: Words) -> None:
    op, opcode = Operation(v, words), words[0] & 0xFFFF
    at = next(at for at in v.anatomy(words).ids if op.type(at).opcode == OP.TypePipe)
    allowed = ["ReadOnly"] * (opcode not in _WRITING) + ["WriteOnly"] * (opcode not in _READING)
    access = op.type(at).words[2]
    if access not in _ACCESS(" ".join(allowed)):
        complaint = f"is {name_of('AccessQualifier', access)}, but must be {either(allowed)}"
        raise op.broken(PIPE_ACCESS, at, complaint)


def _expect_size(op: Operation, at: int) -> None:
    model = op.v.addressing_model or 0
    width, name = _POINTER_WIDTHS.get(model), name_of("AddressingModel", model)
    if width is None:
        subject = op.v.subject(op.words)
        raise Broken(SIZE_TYPE, f"{subject} needs addresses, but the addressing model is {name}")
    if op.type(at).width != width:
        found = op.v.describe(op.type(at))
        raise op.broken(SIZE_TYPE, at, f"is {found}, but must have {width} bits under {name}")


@checks("GroupAsyncCopy", by="types")
def _async_copy(v: Context, words: Words) -> None:
    if v.addressing_model in (ADDRESSING.Physical32, ADDRESSING.Physical64):
        for at in (6, 7):
            _expect_size(Operation(v, words), at)


@checks("LifetimeStart LifetimeStop", by="types")
def _lifetime(v: Context, words: Words) -> None:
    if words[2]:
        v.require(f"{v.subject(words)} with a size", (CAPABILITY.Addresses,), at=2)


@checks_extended(_OPENCL, f"{_VECTOR_LOADS} vload_half", by="types")
def _load_offset(v: Context, words: Words) -> None:
    _expect_size(Operation(v, words), FIRST_ARGUMENT)


@checks_extended(_OPENCL, f"{_STORES} vstorea_halfn_r prefetch", by="types")
def _store_offset(v: Context, words: Words) -> None:
    _expect_size(Operation(v, words), FIRST_ARGUMENT + 1)


@checks_extended(_OPENCL, _VECTOR_LOADS, by="types")
def _load_count(v: Context, words: Words) -> None:
    op, count = Operation(v, words), words[FIRST_ARGUMENT + 2]
    op.expect(RESULT, op.size(op.result_type()) == count, f"a vector of n = {count} components")


@checks_extended(_OPENCL, "printf", by="types")
def _printf(v: Context, words: Words) -> None:
    storage = v.type_of(words[FIRST_ARGUMENT]).storage_class or 0
    if storage != STORAGE.UniformConstant:
        subject = f"a printf format in {name_of('StorageClass', storage)}"
        extension = "SPV_EXT_relaxed_printf_string_address_space"
        v.require(subject, extensions=(extension,), at=FIRST_ARGUMENT)
