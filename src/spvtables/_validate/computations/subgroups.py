"""What signatures cannot say of subgroup instructions: clusters, ballots and the clock's scope."""

from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import SCOPE, Known
from spvtables._binary.tables.spellings import name_of
from spvtables._validate.computations.operation import Operation
from spvtables._validate.context import Context, either
from spvtables._validate.registry import checks
from spvtables._validate.rules import Broken, Rule

GROUP_OPERATION = Rule(
    "group-operation",
    "A clustered reduction ends in a cluster size, and a partitioned one in a ballot. "
    "Vulkan counts the bits of a ballot only as a plain reduction or scan.",
)
CLUSTER_SIZE = Rule("cluster-size", "A cluster of invocations has a size that is a power of two.")
CLOCK_SCOPE = Rule("clock-scope", "Vulkan and OpenCL each have clocks for only a few scopes.")

_GROUP = Known("GroupOperation")
_PARTITIONED = _GROUP(
    "PartitionedReduceEXT PartitionedInclusiveScanEXT PartitionedExclusiveScanEXT"
)
_PLAIN = _GROUP("Reduce InclusiveScan ExclusiveScan")
_REDUCTIONS = "IAdd FAdd IMul FMul SMin UMin FMin SMax UMax FMax"
_REDUCTIONS += " BitwiseAnd BitwiseOr BitwiseXor LogicalAnd LogicalOr LogicalXor"
_OPERATION_AT, _LAST_AT = 4, 6


@checks(" ".join(f"GroupNonUniform{each}" for each in _REDUCTIONS.split()), by="operands")
def _reduction(v: Context, words: Words) -> None:
    op, operation = Operation(v, words), words[_OPERATION_AT]
    is_partitioned = operation in _PARTITIONED
    if not op.has(_LAST_AT):
        if is_partitioned or operation == _GROUP.ClusteredReduce:
            subject = f"{v.subject(words)} with {name_of('GroupOperation', operation)}"
            missing = "a ballot" if is_partitioned else "a cluster size"
            raise Broken(GROUP_OPERATION, f"{subject} needs {missing}", at=_OPERATION_AT)
        return
    last = op.type(_LAST_AT)
    if is_partitioned:
        is_ballot = last.scalar.is_int and op.size(last) == 4
        op.expect(_LAST_AT, is_ballot, "a ballot, which is an integer vector of 4 components")
    else:
        op.expect(_LAST_AT, last.is_int and not last.signed, "an unsigned integer")
        op.expect_origin(_LAST_AT, op.is_constant(_LAST_AT), "a constant")
        if finding := _odd_cluster(op):
            op.warn(finding)


@checks("GroupNonUniformRotateKHR", by="operands")
def _rotation(v: Context, words: Words) -> None:
    op = Operation(v, words)
    if op.has(_LAST_AT) and (finding := _odd_cluster(op)):
        raise finding


def _odd_cluster(op: Operation) -> Broken | None:
    size = op.integer(_LAST_AT)
    if size is None or size.bit_count() == 1:
        return None
    return op.broken(CLUSTER_SIZE, _LAST_AT, f"is {size}, but must be a power of two")


@checks("GroupNonUniformBroadcast GroupNonUniformQuadBroadcast", by="operands")
def _broadcast(v: Context, words: Words) -> None:
    if not v.is_constant(words[5]):
        v.require(f"{v.subject(words)} from an index that is no constant", version=(1, 5), at=5)


@checks("GroupNonUniformBallotBitCount", by="types")
def _bit_count(v: Context, words: Words) -> None:
    if v.is_vulkan and words[_OPERATION_AT] not in _PLAIN:
        found = name_of("GroupOperation", words[_OPERATION_AT])
        raise Operation(v, words).broken(
            GROUP_OPERATION,
            _OPERATION_AT,
            f"is {found}, but Vulkan allows only Reduce, InclusiveScan or ExclusiveScan",
            vuid="VUID-StandaloneSpirv-OpGroupNonUniformBallotBitCount-04685",
        )


@checks("ReadClockKHR", by="operands")
def _clock(v: Context, words: Words) -> None:
    allowed = ["Subgroup", *["Workgroup"] * v.env.is_opencl, "Device"]
    scope = v.integer(words[3])
    if (v.is_vulkan or v.env.is_opencl) and scope not in (None, *SCOPE(" ".join(allowed))):
        complaint = f"is {name_of('Scope', scope or 0)}, but must be {either(allowed)}"
        vuid = "VUID-StandaloneSpirv-OpReadClockKHR-04652" if v.is_vulkan else None
        raise Operation(v, words).broken(CLOCK_SCOPE, 3, complaint, vuid=vuid)
