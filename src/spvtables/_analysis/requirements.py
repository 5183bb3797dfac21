"""What the grammar demands of a module for the things that it uses."""

from collections.abc import Iterator
from dataclasses import dataclass

from spvtables._binary.descriptions import descriptors_of
from spvtables._binary.instruction import Instruction
from spvtables._binary.module import Module, checked_module
from spvtables._binary.typed_operands import table_of
from spvtables._binary.walker import set_bits
from spvtables._core.descriptors import Descriptor, EnumerantInfo, InstructionInfo
from spvtables._core.pickling import public
from spvtables._generated.masks import MASKS
from spvtables.enums import Capability, Op

# What the validator waives, though the grammar does not say so.
_FREE_BUILT_INS = {"ClipDistance", "CullDistance", "PointSize"}
_NEEDS_VERSION_TOO = "OpTerminateInvocation"
_AMD_BALLOT = "SPV_AMD_shader_ballot"
_AMD_BALLOT_OPERATIONS = {"Reduce", "InclusiveScan", "ExclusiveScan"}


@public
@dataclass(frozen=True)
class Requirement:
    """What `subject` needs: any one of `capabilities`, or else `version` or any of `extensions`.

    `last_version` is set for what later versions have dropped. `instruction` is the first that
    has the need.
    """

    subject: str
    instruction: Instruction
    capabilities: tuple[Capability, ...] = ()
    extensions: tuple[str, ...] = ()
    version: tuple[int, int] | None = None
    last_version: tuple[int, int] | None = None

    def __str__(self) -> str:
        options = [f"the capability {each.name}" for each in self.capabilities]
        options += ["SPIR-V {}.{}".format(*self.version)] if self.version else []
        options += ["SPIR-V {}.{} or older".format(*self.last_version)] if self.last_version else []
        return f"{self.subject} needs {' or '.join([*options, *self.extensions])}"


@public
@dataclass(frozen=True)
class Requirements:
    """Each distinct need of a module, in order of first use, and those that it does not declare."""

    needed: list[Requirement]
    missing: list[Requirement]

    @property
    def capabilities(self) -> list[Requirement]:
        """The needs that a capability meets."""
        return [each for each in self.needed if each.capabilities]

    @property
    def extensions(self) -> list[Requirement]:
        """The needs that an extension meets."""
        return [each for each in self.needed if each.extensions]

    @property
    def version(self) -> tuple[int, int]:
        """The lowest version that meets every need for which there is no extension."""
        versions = (each.version for each in self.needed if each.version and not each.extensions)
        return max(versions, default=(1, 0))


def requirements(module: Module) -> Requirements:
    """The capabilities, extensions and version that the grammar demands for what `module` uses.

    This is no validator: it knows nothing of rules that are only in the specification's prose.
    """
    version = checked_module(module).header.version
    extensions = {name for each in module.find(Op.Extension) for name in each.operands[:1]}
    capabilities = _with_implied(
        [value for each in module.find(Op.Capability) for value in each.operands[:1]]
    )
    needed: dict[tuple[object, ...], Requirement] = {}
    for info, instruction in _first_uses(module):
        for each in _needs(info, instruction, extensions):
            key = (each.capabilities, each.extensions, each.version, each.last_version)
            needed.setdefault(key, each)

    def is_met(need: Requirement) -> bool:
        return (
            not capabilities.isdisjoint(need.capabilities)
            or not extensions.isdisjoint(need.extensions)
            or (need.version is not None and version >= need.version)
            or (need.last_version is not None and version <= need.last_version)
        )

    return Requirements([*needed.values()], [each for each in needed.values() if not is_met(each)])


def _with_implied(waiting: list[int]) -> set[int]:
    known, found = descriptors_of("Capability"), set()
    while waiting:
        value = waiting.pop()
        if value in known and value not in found:
            found.add(value)
            waiting += _members(known[value].capabilities)
    return found


def _members(names: tuple[str, ...]) -> tuple[Capability, ...]:
    known = descriptors_of("Capability")
    return tuple(known[name].value for name in names if name in known and not known[name].retired)


def _first_uses(module: Module) -> Iterator[tuple[Descriptor, Instruction]]:
    seen: set[tuple[str, int]] = set()
    for instruction in module:
        uses = [("Op", instruction._number)]
        for operand in instruction.operands:
            # An Op operand, in OpSpecConstantOp, needs nothing of its own.
            if (table := table_of(operand)) and table != "Op":
                values = set_bits(int(operand)) if table in MASKS else [int(operand)]
                uses += [(table, value) for value in values]
        for use in uses:
            if use not in seen:
                seen.add(use)
                if info := descriptors_of(use[0]).get(use[1]):
                    yield info, instruction


def _needs(info: Descriptor, instruction: Instruction, declared: set[str]) -> Iterator[Requirement]:
    kind = info.kind if isinstance(info, EnumerantInfo) else ""
    subject = f"{kind} {info.name}".lstrip()
    waived = (
        kind == "Capability"  # It implies the ones that it lists.
        or (kind == "BuiltIn" and info.name in _FREE_BUILT_INS)
        or (
            _AMD_BALLOT in declared
            and (
                _AMD_BALLOT in info.extensions
                or (kind == "GroupOperation" and info.name in _AMD_BALLOT_OPERATIONS)
            )
        )
    )
    if (capabilities := _members(info.capabilities)) and not waived:
        yield Requirement(subject, instruction, capabilities=capabilities)
    if info.last_version:
        yield Requirement(subject, instruction, last_version=info.last_version)
    if isinstance(info, InstructionInfo) and info.capabilities and info.name != _NEEDS_VERSION_TOO:
        return
    # An extended instruction has no version, so only its extensions can provide it.
    version = info.version if kind or isinstance(info, InstructionInfo) else None
    if version != (1, 0) and (version or info.extensions):
        yield Requirement(subject, instruction, extensions=info.extensions, version=version)
