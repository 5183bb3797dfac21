"""Takes from vk.xml the facts that the tables need, in the form that `vulkan.json` keeps."""

import re
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element, ParseError, fromstring

from codegen.errors import CodegenError
from codegen.vulkan.conditions import alternatives, short
from codegen.vulkan.table import DeviceTable, name_in

Facts = dict[str, dict[str, Any]]

# Our enum -> Vulkan's, and the prefix of its members.
_ENUMS = {
    "DescriptorType": ("VkDescriptorType", "VK_DESCRIPTOR_TYPE_"),
    "ShaderStage": ("VkShaderStageFlagBits", "VK_SHADER_STAGE_"),
    "Format": ("VkFormat", "VK_FORMAT_"),
}
_FLAG_ENUMS = ("VkShaderStageFlagBits", "VkSubgroupFeatureFlagBits")
_FEATURES, _LIMITS = "VkPhysicalDeviceFeatures", "VkPhysicalDeviceLimits"
_EXTENSIONS_FROM, _PER_EXTENSION = 1_000_000_000, 1000
_SUFFIXES = ("", "KHR", "EXT")
# vk.xml states which members were renamed only from release 1.4.357 on.
_RENAMED = {
    ("VkPhysicalDeviceSubgroupProperties", name): f"subgroup{name[0].upper()}{name[1:]}"
    for name in ("supportedStages", "supportedOperations", "quadOperationsInAllStages")
}


def extract(xml: bytes, table: DeviceTable) -> Facts:
    try:
        return _Registry(fromstring(xml)).facts(table)
    except (ParseError, KeyError, ValueError) as error:
        raise CodegenError(f"vk.xml is not Vulkan's registry, or is damaged: {error!r}") from error


def _is_vulkan(element: Element, attribute: str = "api") -> bool:
    return "vulkan" in element.get(attribute, "vulkan").split(",")


def _suffix(structure: str) -> str:
    return structure[len(structure.rstrip("ABCDEFGHIJKLMNOPQRSTUVWXYZ")) :]


class _Registry:
    def __init__(self, root: Element) -> None:
        self._root = root
        self._extensions = {
            each.attrib["name"]: each
            for each in root.iterfind("extensions/extension")
            if _is_vulkan(each, "supported")
        }
        versions = [each for each in root.iterfind("feature") if _is_vulkan(each)]
        # (the version or extension, one of its blocks of requirements)
        self._blocks = [
            (short(owner.attrib["name"]), block)
            for owner in (*versions, *self._extensions.values())
            for block in owner.iterfind("require")
            if _is_vulkan(block)
        ]
        self._aliases = {
            each.attrib["name"]: each.attrib["alias"]
            for each in root.iterfind("types/type[@alias]")
        }
        self._flags: dict[str, str] = {}
        self._kinds: dict[str, str] = {}
        self._names = self._name_members()

    def facts(self, table: DeviceTable) -> Facts:
        self._flags = {
            each.attrib["name"]: each.attrib["alias"]
            for enum in _FLAG_ENUMS
            for each in self._enumerants(enum)
            if "alias" in each.attrib
        }
        capabilities = self._enabled("spirvcapabilities/spirvcapability")
        if not capabilities:
            raise CodegenError("vk.xml says nothing of SPIR-V's capabilities")
        spirv_extensions = self._enabled("spirvextensions/spirvextension")
        ways = (way for each in (capabilities | spirv_extensions).values() for way in each)
        wanted = table.names() | set(map(name_in, ways))
        required = self._required(wanted)
        wanted |= {part for each in required.values() for way in each for part in way.split("+")}
        members = {name: self._member(name) for name in sorted(wanted & self._kinds.keys())}
        wanted |= {provider for each in members.values() for provider in each["from"]}
        return {
            "capabilities": capabilities,
            "spirv_extensions": spirv_extensions,
            "members": members,
            "required_features": required,
            "extensions": self._with_dependencies(wanted),
            "flag_aliases": self._flags,
            "enums": dict(self._enums(table)),
        }

    def _name_members(self) -> dict[tuple[str, str], str]:
        """One name for each feature and property, by its structure and its name there."""
        own: dict[tuple[str, str], tuple[str, str]] = {}
        renamed = dict(_RENAMED)
        for type in self._root.iterfind("types/type[@category='struct']"):
            structure, extends = type.attrib["name"], type.get("structextends", "")
            is_feature = structure == _FEATURES or f"{_FEATURES}2" in extends
            if is_feature or structure == _LIMITS or "VkPhysicalDeviceProperties2" in extends:
                for member in filter(_is_vulkan, type.iterfind("member")):
                    name = member.findtext("name", "")
                    own[structure, name] = _suffix(structure), _kind(member, is_feature)
                    for each in member.iterfind("name[@alias]"):
                        other, _, its_name = each.attrib["alias"].partition("::")
                        renamed[self._aliases.get(other, other), its_name] = name
        first: dict[str, str] = {}
        for (_, name), (suffix, _) in sorted(own.items(), key=lambda item: _rank(item[1][0])):
            first.setdefault(name, suffix)
        names = {}
        for key, (suffix, kind) in own.items():
            names[key] = renamed.get(key) or key[1] + suffix * (suffix != first[key[1]])
            self._kinds.setdefault(names[key], kind)
        return names

    def _name(self, structure: str, member: str) -> str:
        return self._names.get((self._aliases.get(structure, structure), member), member)

    def _member(self, name: str) -> dict[str, Any]:
        """Its kind, its name in each structure, and the structure that each provider gives."""
        homes = {structure: own for (structure, own), each in self._names.items() if each == name}
        homes |= {alias: homes[real] for alias, real in self._aliases.items() if real in homes}
        providers: dict[str, str] = {}
        for provider, block in self._blocks:
            for type in block.iterfind("type"):
                if (structure := type.get("name", "")) in homes:
                    providers[provider] = max(providers.get(provider, ""), structure, key=_merit)
        return {"kind": self._kinds[name], "in": homes, "from": providers}

    def _enabled(self, path: str) -> dict[str, list[str]]:
        return {
            each.attrib["name"]: list(dict.fromkeys(map(self._way, each.iterfind("enable"))))
            for each in self._root.iterfind(path)
        }

    def _way(self, enable: Element) -> str:
        given = enable.attrib
        if "feature" in given:
            return self._name(given["struct"], given["feature"])
        if "property" in given:
            name, value = self._name(given["property"], given["member"]), given["value"]
            return name if value == "VK_TRUE" else f"{name}={self._flags.get(value, value)}"
        return short(given.get("version", "").replace("_API_", "_") or given["extension"])

    def _required(self, wanted: set[str]) -> dict[str, list[str]]:
        """For each feature that matters, the conditions under which every device has it."""
        found: dict[str, dict[str, None]] = {}
        for provider, block in self._blocks:
            for feature in block.iterfind("feature"):
                # A list of names promises only one of them.
                name = self._name(feature.attrib["struct"], feature.attrib["name"])
                for parts in alternatives(block.get("depends")) if name in wanted else ():
                    named = (
                        self._name(*each.split("::")) if ":" in each else each for each in parts
                    )
                    found.setdefault(name, {})["+".join([provider, *named])] = None
        return {name: list(found[name]) for name in sorted(found)}

    def _with_dependencies(self, wanted: set[str]) -> dict[str, dict[str, Any]]:
        """Extensions of the instance are left out: a device neither has nor enables them."""
        of_instance = {n for n, each in self._extensions.items() if each.get("type") == "instance"}
        found = {}
        waiting = list(wanted)
        for name in waiting:
            if name in self._extensions and name not in found:
                given = self._extensions[name].attrib
                ways = [
                    [part for part in parts if part not in of_instance]
                    for parts in alternatives(given.get("depends"))
                ]
                found[name] = {
                    "depends": ["+".join(parts) for parts in ways] if all(ways) else [],
                    "promoted_to": short(given.get("promotedto", "")),
                }
                waiting += [part for parts in ways for part in parts]
        return dict(sorted(found.items()))

    def _enumerants(self, enum: str) -> Iterator[Element]:
        yield from self._root.iterfind(f"enums[@name='{enum}']/enum")
        for provider, block in self._blocks:
            for each in block.iterfind(f"enum[@extends='{enum}']"):
                if provider in self._extensions:
                    each.attrib.setdefault("extnumber", self._extensions[provider].attrib["number"])
                yield each

    def _enums(self, table: DeviceTable) -> Iterator[tuple[str, int]]:
        for ours, (enum, prefix) in _ENUMS.items():
            entries = {each.attrib["name"]: each.attrib for each in self._enumerants(enum)}
            for name, given in entries.items():
                member = re.sub(r"_BIT(?=_|$)", "", name.removeprefix(prefix))
                if member in table.enums.get(ours, ()):
                    yield f"{ours}.{member}", _number(entries.get(given.get("alias", ""), given))


def _merit(structure: str) -> tuple[bool, int]:
    """A version's own structure may not stand in one chain with those that it sums up.

    Of two names for one structure, the longer is the corrected one.
    """
    return structure.startswith("VkPhysicalDeviceVulkan1"), len(structure)


def _rank(suffix: str) -> int:
    return _SUFFIXES.index(suffix) if suffix in _SUFFIXES else len(_SUFFIXES)


def _kind(member: Element, is_feature: bool) -> str:
    type = member.findtext("type", "")
    if type == "VkBool32":
        return "feature" if is_feature else "bool"
    if type.startswith("Vk") and type != "VkDeviceSize":
        return "flags"
    return "min" if "min" in member.get("limittype", "").split(",") else "max"


def _number(given: dict[str, str]) -> int:
    if "bitpos" in given:
        return 1 << int(given["bitpos"])
    if "offset" in given:
        block = (int(given["extnumber"]) - 1) * _PER_EXTENSION
        return _EXTENSIONS_FROM + block + int(given["offset"])
    return int(given["value"], 0)
