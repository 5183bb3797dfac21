"""Reads a file of Vulkan Profiles JSON, and the files beside it whose profiles it requires."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from spvtables._core.errors import SpirvError, UnknownNameError, brief, printable, suggestion
from spvtables._core.pickling import public
from spvtables._device.support import Support, Version, combined
from spvtables._generated.device_rules import RULES
from spvtables._generated.vulkan import FLAG_ALIASES, KINDS, STRUCTURES
from spvtables._generated.vulkan_enums import ShaderStage

# The largest of Khronos's files has less than 1 MiB.
MAX_PROFILE_SIZE = 64 * 1024 * 1024
_AXES = 3
_LIMITS = "VkPhysicalDeviceLimits"
# A structure and its member -> the structure that the member is.
_INNER = {
    ("VkPhysicalDeviceFeatures2", "features"): "VkPhysicalDeviceFeatures",
    ("VkPhysicalDeviceFeatures2KHR", "features"): "VkPhysicalDeviceFeatures",
    ("VkPhysicalDeviceProperties2", "properties"): "VkPhysicalDeviceProperties",
    ("VkPhysicalDeviceProperties2KHR", "properties"): "VkPhysicalDeviceProperties",
    ("VkPhysicalDeviceProperties", "limits"): _LIMITS,
}
_MASKS = {
    "VK_SHADER_STAGE_ALL_GRAPHICS": list(ShaderStage.ALL_GRAPHICS),
    "VK_SHADER_STAGE_ALL": list(ShaderStage),
}
_NOUNS = {dict: "an object", list: "a list", str: "text"}

Json = TypeVar("Json", dict[str, Any], list[Any], str)


@public
class ProfileError(SpirvError):
    """A file does not describe a device, or describes several and none was chosen."""


class Profile(NamedTuple):
    """A device has all of `blocks`, and one block of each list in `choices`."""

    name: str
    device_name: str | None
    version: Version
    blocks: list[Support]
    choices: list[list[Support]]


def read_profile(path: Path, name: str | None) -> Profile:
    first = _File(path)
    name = first.chosen(name)
    version, blocks, choices = (1, 0), [], []
    waiting = {name: first}
    for each in (order := [name]):
        file = waiting[each]
        stated = file.expect(file.profiles[each], dict, f"the profile {brief(each)}")
        version = max(version, file.version(each, stated.get("api-version")))
        for item in file.expect(stated.get("capabilities"), list, f"{brief(each)}'s capabilities"):
            options = [*map(file.block, item if isinstance(item, list) else [item])]
            if len(options) == 1:
                blocks += options
            elif options:
                choices.append(options)
        for other in file.expect(stated.get("profiles", []), list, f"{brief(each)}'s profiles"):
            if file.expect(other, str, "a required profile's name") not in waiting:
                waiting[other] = file.home_of(other, each)
                order.append(other)
    return Profile(name, first.device_name, version, blocks, choices)


class _File:
    def __init__(self, path: Path) -> None:
        self._path = path
        self.device_name: str | None = None
        with path.open("rb") as stream:
            content = stream.read(MAX_PROFILE_SIZE + 1)
        if len(content) > MAX_PROFILE_SIZE:
            raise self._error(f"it is larger than the limit of {MAX_PROFILE_SIZE:,} bytes")
        advice = "`vulkaninfo --json -o FILE` writes a device's profile"
        try:
            document = json.loads(content, parse_float=_number)
        except (ValueError, RecursionError) as error:
            cause = f"is not JSON ({error})" if content.strip() else "is empty"
            raise self._error(f"it {cause}; {advice}") from None
        for key in ("profiles", "capabilities"):
            if not (isinstance(document, dict) and isinstance(document.get(key), dict)):
                raise self._error(f'it is JSON, but no Vulkan profile: it has no "{key}"; {advice}')
        self.profiles: dict[str, Any] = document["profiles"]
        self._blocks: dict[str, Any] = document["capabilities"]

    def chosen(self, name: str | None) -> str:
        names = list(self.profiles)
        listed = ", ".join(map(printable, names))
        if not names:
            raise self._error("it holds no profile")
        if name is None and len(names) > 1:
            raise self._error(
                f"it holds {len(names)} profiles, so choose one, with profile= or as "
                f"FILE:PROFILE: {listed}"
            )
        if name is not None and name not in names:
            hint = printable(suggestion(name, names)) or f"; it has {listed}"
            raise UnknownNameError(f"{self._shown} has no profile {brief(name)}{hint}")
        return names[0] if name is None else name

    def home_of(self, name: str, required_by: str) -> "_File":
        if name in self.profiles:
            return self
        homes = []
        for path in filter(Path.is_file, sorted(self._path.parent.glob("*.json"))):
            with suppress(ProfileError, OSError):
                if name in (file := _File(path)).profiles:
                    homes.append(file)
        subject = f"{brief(required_by)} requires the profile {brief(name)}"
        if not homes:
            raise self._error(f"{subject}; put the file that holds it into the same folder")
        if any(each._content(name) != homes[0]._content(name) for each in homes):
            listed = " and ".join(each._shown for each in homes)
            raise self._error(f"{subject}, on which {listed} differ")
        return homes[0]

    def version(self, profile: str, stated: object) -> Version:
        match = re.fullmatch(r"([1-9])\.([0-9]{1,3})(\.[0-9]+)*", str(stated))
        if not match:
            raise self._error(
                f'{brief(profile)} needs an api-version such as "1.3.204", not {brief(stated)}'
            )
        return int(match[1]), int(match[2])

    def block(self, name: object) -> Support:
        """Where a block gives one thing two values, under two of its names, the weaker counts."""
        if not isinstance(name, str) or name not in self._blocks:
            raise self._error(f"a profile names the capabilities {brief(name)}, which are missing")
        block = self.expect(self._blocks[name], dict, brief(name))
        extensions = self.expect(block.get("extensions", {}), dict, f"{brief(name)}'s extensions")
        listed = {each: True for each in extensions if each.startswith("VK_")}
        return combined([listed, *self._members(name, block)], weakest=True)

    def expect(self, value: object, type: type[Json], what: str) -> Json:
        if not isinstance(value, type):
            raise self._error(f"{what} must be {_NOUNS[type]}, not {brief(value)}")
        return value

    def _members(self, name: str, block: dict[str, Any]) -> Iterator[Support]:
        waiting = [
            item
            for key in ("features", "properties")
            for item in self.expect(block.get(key, {}), dict, f"{brief(name)}'s {key}").items()
        ]
        for structure, members in waiting:
            known = STRUCTURES.get(structure, {})
            for own, value in self.expect(members, dict, printable(structure)).items():
                if own in known:
                    yield {known[own]: self._value(known[own], value, f"{structure}.{own}")}
                elif (structure, own) in _INNER:
                    waiting.append((_INNER[structure, own], value))
                elif own in STRUCTURES[_LIMITS] and _INNER.get((structure, "limits")):
                    raise self._error(f'{structure}.{own} must stand inside its "limits"')
                elif own == "deviceName" and isinstance(value, str):
                    self.device_name = value

    def _value(self, name: str, value: Any, where: str) -> object:
        kind = KINDS[name]
        if kind in ("feature", "bool"):
            if value in (True, False):
                return bool(value)
            expected = "true or false"
        elif kind == "flags":
            flags = value if isinstance(value, list) else [value]
            if all(isinstance(each, str) for each in flags):
                return _single_flags(flags)
            expected = "the names of flags"
        elif name in _by_axis():
            if isinstance(value, list) and [*map(type, value)] == [int] * _AXES:
                return tuple(value)
            expected = "three whole numbers"
        elif type(value) is int:
            return value
        else:
            expected = "a whole number"
        raise self._error(f"{where} must be {expected}, not {brief(value)}")

    def _content(self, name: str) -> object:
        return self.profiles[name], self._blocks

    @property
    def _shown(self) -> str:
        return printable(str(self._path))

    def _error(self, message: str) -> ProfileError:
        return ProfileError(f"{self._shown}: {message}")


@cache
def _by_axis() -> set[str]:
    return {name for ways, _ in RULES.values() for name, index, _ in ways if index is not None}


def _number(text: str) -> float:
    """To JSON, 128.0 is as whole a number as 128."""
    return int(value) if (value := float(text)).is_integer() else value


def _single_flags(names: list[str]) -> frozenset[str]:
    """A mask counts only if none of its stages is listed too.

    gpuinfo.org and older releases of vulkaninfo list a mask wherever one of its bits is set.
    """
    listed = {FLAG_ALIASES.get(name, name) for name in names} - _MASKS.keys()
    masks = (set(map(_flag_name, _MASKS[name])) for name in names if name in _MASKS)
    return frozenset(listed.union(*filter(listed.isdisjoint, masks)))


def _flag_name(stage: ShaderStage) -> str:
    return re.sub(r"(_EXT|_KHR)?$", r"_BIT\1", f"VK_SHADER_STAGE_{stage.name}", count=1)
