"""Control, memory and named barriers."""

from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import OP, STAGE
from spvtables._validate.context import Context
from spvtables._validate.faults import RESULT, mismatch
from spvtables._validate.memory.scopes import check_execution_scope, check_memory_scope
from spvtables._validate.memory.semantics import check_semantics
from spvtables._validate.registry import checks
from spvtables._validate.rules import OPERAND_TYPE, RESULT_TYPE
from spvtables._validate.type_kinds import is_int32

_WITH_EARLY_BARRIERS = STAGE("TessellationControl GLCompute Kernel TaskNV MeshNV")


@checks("ControlBarrier ControlBarrierArriveINTEL ControlBarrierWaitINTEL", by="operands")
def _control_barrier(v: Context, words: Words) -> None:
    if v.version < (1, 3) and words[0] & 0xFFFF == OP.ControlBarrier:
        v.only_in(_WITH_EARLY_BARRIERS, "OpControlBarrier before SPIR-V 1.3")
    check_execution_scope(v, words, 1)
    check_memory_scope(v, words, 2)
    check_semantics(v, words, 3, scope_at=2)


@checks("MemoryBarrier", by="operands")
def _memory_barrier(v: Context, words: Words) -> None:
    check_memory_scope(v, words, 1)
    check_semantics(v, words, 2, scope_at=1)


@checks("NamedBarrierInitialize")
def _new_named_barrier(v: Context, words: Words) -> None:
    if v.types[words[RESULT]].opcode != OP.TypeNamedBarrier:
        raise mismatch(v, RESULT_TYPE, words, RESULT, "a named barrier")
    if not is_int32(v.type_of(words[3])):
        raise mismatch(v, OPERAND_TYPE, words, 3, "a 32-bit integer")


@checks("MemoryNamedBarrier")
def _named_barrier(v: Context, words: Words) -> None:
    if v.type_of(words[1]).opcode != OP.TypeNamedBarrier:
        raise mismatch(v, OPERAND_TYPE, words, 1, "a named barrier")
    check_memory_scope(v, words, 2)
    check_semantics(v, words, 3, scope_at=2)
