"""What the grammar says that an opcode or an enumerant needs, less what is waived in practice."""

from functools import cache
from typing import NamedTuple

from spvtables._binary.tables.descriptions import descriptors_of
from spvtables._core.descriptors import EnumerantInfo, InstructionInfo

AMD_BALLOT = "SPV_AMD_shader_ballot"

# What the validator waives, though the grammar does not say so.
_FREE_BUILT_INS = {"ClipDistance", "CullDistance", "PointSize"}
_NEEDS_VERSION_TOO = "OpTerminateInvocation"
_AMD_BALLOT_OPERATIONS = {"Reduce", "InclusiveScan", "ExclusiveScan"}


class GrammarNeed(NamedTuple):
    """Any one of `capabilities`; or `version` or any one of `extensions`; or `last_version`."""

    subject: str
    capabilities: tuple[int, ...] = ()
    extensions: tuple[str, ...] = ()
    version: tuple[int, int] | None = None
    last_version: tuple[int, int] | None = None


@cache
def needs_of(table: str, value: int, has_amd_ballot: bool) -> tuple[GrammarNeed, ...]:
    """`table` is "Op", an operand kind or an extended set's, and holds `value`."""
    info = descriptors_of(table)[value]
    kind = info.kind if isinstance(info, EnumerantInfo) else ""
    subject = f"{kind} {info.name}".lstrip()
    is_of_ballot = AMD_BALLOT in info.extensions or (
        kind == "GroupOperation" and info.name in _AMD_BALLOT_OPERATIONS
    )
    is_waived = (
        kind == "Capability"  # It implies the ones that it lists.
        or (kind == "BuiltIn" and info.name in _FREE_BUILT_INS)
        or (has_amd_ballot and is_of_ballot)
    )
    needs = []
    if (capabilities := _capabilities(info.capabilities)) and not is_waived:
        needs.append(GrammarNeed(subject, capabilities=capabilities))
    if info.last_version:
        needs.append(GrammarNeed(subject, last_version=info.last_version))
    is_opcode = isinstance(info, InstructionInfo)
    if not (is_opcode and info.capabilities and info.name != _NEEDS_VERSION_TOO):
        # An extended instruction has no version, so only its extensions can provide it.
        version = info.version if kind or is_opcode else None
        if version != (1, 0) and (version or info.extensions):
            needs.append(GrammarNeed(subject, extensions=info.extensions, version=version))
    return tuple(needs)


def _capabilities(names: tuple[str, ...]) -> tuple[int, ...]:
    known = descriptors_of("Capability")
    return tuple(known[name].value for name in names if name in known)
