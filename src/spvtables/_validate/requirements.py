"""What a module must declare for the things that it uses."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from spvtables._analysis.needs.grammar_needs import AMD_BALLOT
from spvtables._analysis.snapshot import Snapshot
from spvtables._binary.instruction import Instruction
from spvtables._binary.module import Module, checked_module
from spvtables._binary.tables.descriptions import descriptors_of
from spvtables._core.pickling import public
from spvtables._generated.environments import EXTENSIONS_SINCE
from spvtables._validate.driver import check_all
from spvtables._validate.naming import friendly_names
from spvtables._validate.needs import Survey
from spvtables._validate.options import Options, environment
from spvtables._validate.structure.features import grammar_needs, needs_of_the_grammar
from spvtables.enums import Capability

_FIRST = (1, 0)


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
        """The lowest version of SPIR-V that meets every need, with extensions where they serve."""
        return max(map(_lowest_version, self.needed), default=_FIRST)


def requirements(module: Module, *, target_env: str | None = None) -> Requirements:
    """The capabilities, extensions and version of SPIR-V that `module` needs for what it uses.

    These are the needs that `validate` checks. `vulkan_needs` says what a device must support.

    Args:
        module: Any module, valid or not.
        target_env: Adds what this API asks for, as in "vulkan1.1".

    Raises:
        TypeError: `module` is not a `Module`.
        UnknownNameError: There is no such `target_env`.
    """
    snapshot = Snapshot.of(checked_module(module))
    v = Survey(snapshot, environment(target_env), Options(), friendly_names(module))
    check_all(v)
    # The checks stop early at a module that is malformed, and the grammar still has its say.
    needs_of_the_grammar(v)
    found = []
    for need, (index, subject) in v.causes.items():
        capabilities = tuple(Capability(each) for each in need.capabilities if each >= 0)
        each = Requirement(subject, module[index], capabilities, need.extensions, need.version)
        found.append((index, each, need.is_met_by(v)))
    for last, (index, subject) in _dropped(v).items():
        each = Requirement(subject, module[index], last_version=last)
        found.append((index, each, v.version <= last))
    found.sort(key=lambda row: row[0])
    return Requirements(
        [each for _, each, _ in found], [each for _, each, is_met in found if not is_met]
    )


def _dropped(v: Survey) -> dict[tuple[int, int], tuple[int, str]]:
    """The first use of something that later versions lack, by the last version that has it."""
    uses = sorted(
        (indices[0], need.subject, need.last_version)
        for anatomy, indices in v.snapshot.alike.items()
        for need, *_ in grammar_needs(anatomy, AMD_BALLOT in v.extensions)
        if need.last_version
    )
    return {last: (index, subject) for index, subject, last in reversed(uses)}


def _lowest_version(need: Requirement) -> tuple[int, int]:
    versions = [*_versions_with(need.version, need.extensions)]
    for capability in need.capabilities:
        info = descriptors_of("Capability")[capability]
        versions += _versions_with(info.version, info.extensions)
    return min(versions, default=_FIRST)


def _versions_with(
    version: tuple[int, int] | None, extensions: Iterable[str]
) -> Iterator[tuple[int, int]]:
    if version:
        yield version
    yield from (EXTENSIONS_SINCE.get(each, _FIRST) for each in extensions)
