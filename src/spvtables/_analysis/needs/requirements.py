"""What the grammar demands of a module for the things that it uses."""

from collections.abc import Iterator
from dataclasses import dataclass

from spvtables._analysis.needs.declared import Features
from spvtables._analysis.needs.grammar_needs import AMD_BALLOT, needs_of
from spvtables._analysis.snapshot import Snapshot
from spvtables._binary.instruction import Instruction
from spvtables._binary.module import Module, checked_module
from spvtables._binary.tables.descriptions import descriptors_of
from spvtables._core.pickling import public
from spvtables.enums import Capability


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

    It knows nothing of the rules that are only in the specification's prose. `validate` does.

    Raises:
        TypeError: `module` is not a `Module`.
    """
    snapshot = Snapshot.of(checked_module(module))
    declared, version = Features(snapshot.find), snapshot.header.version
    needed: dict[tuple[object, ...], Requirement] = {}
    for table, value, index in _first_uses(snapshot):
        for subject, numbers, *others in needs_of(table, value, AMD_BALLOT in declared.extensions):
            key = (tuple(map(Capability, numbers)), *others)
            if key not in needed:
                needed[key] = Requirement(subject, module[index], *key)  # type: ignore[arg-type]

    def is_met(need: Requirement) -> bool:
        return (
            not declared.capabilities.isdisjoint(need.capabilities)
            or not declared.extensions.isdisjoint(need.extensions)
            or (need.version is not None and version >= need.version)
            or (need.last_version is not None and version <= need.last_version)
        )

    return Requirements([*needed.values()], [each for each in needed.values() if not is_met(each)])


def _first_uses(snapshot: Snapshot) -> Iterator[tuple[str, int, int]]:
    """(table, value, index) of the opcodes and enumerants that the grammar has, in order."""
    for anatomy, indices in sorted(snapshot.alike.items(), key=lambda item: item[1][0]):
        uses = [("Op", anatomy.opcode)]
        if anatomy.ext_set:
            uses.append((anatomy.ext_set.table, anatomy.ext_number))
        for table, value in [*uses, *(each[:2] for each in anatomy.enumerants)]:
            if value in descriptors_of(table):
                yield table, value, indices[0]
