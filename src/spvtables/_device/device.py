"""`Device`: what one device, or every device of a profile, supports."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spvtables._core.errors import UnknownNameError, brief, printable, suggestion
from spvtables._core.limits import MAX_QUOTED
from spvtables._core.pickling import public
from spvtables._device.judging import Judge
from spvtables._device.profiles import read_profile
from spvtables._device.support import VERSIONS, Support, combined, completed, version_of
from spvtables._device.wording import kind_of
from spvtables._generated.vulkan import KINDS, STRUCTURES

if TYPE_CHECKING:
    from spvtables._reflect.pipeline.results import Pipeline, PipelineProblem
    from spvtables._reflect.pipeline.stages import Stage


@public
@dataclass(frozen=True, eq=False)
class Device:
    """A Vulkan device, or the least that a family of devices supports. Get one with `Device.load`.

    Attributes:
        name: The device's own name if the file gives one, or else the profile's.
        profile: The profile's name.
        version: The version of Vulkan, such as (1, 3).
    """

    name: str
    profile: str
    version: tuple[int, int]
    _support: Support = field(repr=False)
    _choices: tuple[tuple[Support, ...], ...] = field(repr=False)

    @classmethod
    def load(cls, path: str | os.PathLike[str], profile: str | None = None) -> Device:
        """Read a file of Vulkan Profiles JSON, which is also what `vulkaninfo --json` writes.

        Args:
            path: The file. A profile that this one requires may be in another file of its folder.
            profile: The profile's name. It is needed if the file holds several.

        Raises:
            ProfileError: The file is no profile, or holds several and none was chosen.
            UnknownNameError: The file has no such profile.
            OSError: The file cannot be read.
        """
        read = read_profile(Path(path), profile)
        # One block describes a device as it is, and so does a report that names its device, which
        # has two blocks on macOS. Otherwise they are lower bounds, of which the best counts.
        is_exact = (len(read.blocks) == 1 or bool(read.device_name)) and not read.choices
        support = completed(combined(read.blocks), read.version, is_exact=is_exact)
        choices = tuple(
            tuple(completed(combined([support, each]), read.version) for each in options)
            for options in read.choices
        )
        shared = (
            {
                name: value
                for name, value in weakest.items()
                if all(name in each for each in options)
            }
            for options in choices
            for weakest in [combined(options, weakest=True)]
        )
        name = read.device_name if is_exact and read.device_name else read.name
        return cls(name, read.name, read.version, combined([support, *shared]), choices)

    @property
    def extensions(self) -> frozenset[str]:
        """The names of its extensions."""
        return frozenset(name for name in self._support if kind_of(name) == "extension")

    @property
    def features(self) -> frozenset[str]:
        """The features that it has, among those that a shader can need."""
        return frozenset(name for name in KINDS if KINDS[name] == "feature" and self.has(name))

    @property
    def limits(self) -> dict[str, Any]:
        """Its limits and other properties by name, among those that a shader can need."""
        known = (name for name in self._support if KINDS.get(name, "feature") != "feature")
        return {name: self._support[name] for name in known}

    def has(self, name: str) -> bool:
        """Whether it has this extension, or this one of the features that a shader can need.

        Raises:
            UnknownNameError: It is neither, so the device was not asked about it.
        """
        structure, _, member = name.partition("::")
        name = STRUCTURES.get(structure, {}).get(member, name)
        if KINDS.get(name, "feature") not in ("feature", "bool"):
            raise UnknownNameError(f"{brief(name)} is no feature; `limits` has its value")
        if not (name in KINDS or name.startswith("VK_")):
            hint = suggestion(name, list(KINDS))
            raise UnknownNameError(f"{brief(name)} is no feature that a shader can need{hint}")
        return self._support.get(name) is True

    def __str__(self) -> str:
        return "{} (Vulkan {}.{})".format(printable(self.name), *self.version)

    # `validate` and `pipeline` lie below this layer, and reach it through the next two methods.

    def _judge(self, target_env: str | None) -> Judge:
        """`target_env` is the version that the application asks for, if that is an older one."""
        if target_env is None:
            return self._own_judge
        return self._at(min(version_of(target_env), self.version))._own_judge

    def _pipeline_problems(
        self, stages: Sequence[Stage], merged: Pipeline
    ) -> list[PipelineProblem]:
        # Imported here to save start-up time.
        from spvtables._device.spanning import pipeline_problems

        return pipeline_problems(self._own_judge, stages, merged)

    @cached_property
    def _own_judge(self) -> Judge:
        return Judge(printable(self.name, MAX_QUOTED), self.version, self._support, self._choices)

    def _at(self, version: tuple[int, int]) -> Device:
        later = {name: False for name, each in VERSIONS.items() if each > version}
        choices = tuple(tuple({**each, **later} for each in options) for options in self._choices)
        return replace(self, version=version, _support={**self._support, **later}, _choices=choices)
