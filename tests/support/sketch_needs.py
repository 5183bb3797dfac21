"""The capabilities and extensions that the module around a sketch declares."""

import re
from functools import cache

from spvtables import grammar

_ALWAYS = "Int8 Int16 Int64 Float16 Float64"
_SHADER = "Shader VulkanMemoryModel VulkanMemoryModelDeviceScope"
_KERNEL = "Kernel Addresses GenericPointer Vector16"
_KINDS_WITH_CAPABILITIES = ("StorageClass", "GroupOperation", "FPEncoding", "ExecutionModel")
_KINDS_WITH_CAPABILITIES += ("AddressingModel", "Dim")
# What only the prose of a specification asks for, by a word in the module.
_PROSE = {
    "OpTypeVectorIdEXT": "CooperativeVectorNV",
    "OpTypeCooperativeMatrixKHR": "CooperativeMatrixKHR",
    "BFloat16KHR": "BFloat16DotProductKHR BFloat16CooperativeMatrixKHR",
    "Float8E4M3EXT": "Float8CooperativeMatrixEXT",
    "Float8E5M2EXT": "Float8CooperativeMatrixEXT",
    "DotProduct": "DotProductInputAll DotProductInput4x8Bit DotProductInput4x8BitPacked",
}
_LONG_VECTOR = re.compile(r"Vector \S+ (1|[5-9]|\d\d)\b")


@cache
def described():
    """Each opcode and enumerant that may need a capability, by the word that names it."""
    found = {each.name: each for each in grammar.instructions()}
    for kind in _KINDS_WITH_CAPABILITIES:
        found.update({each.name: each for each in grammar.enumerants(kind)})
    return found


def declarations_for(text, settings, set_name):
    """The lines that the rest of the module, given as `text`, needs before it."""
    is_kernel, words = "kernel" in settings, list(dict.fromkeys(text.split()))
    capabilities = f"{_ALWAYS} {_KERNEL if is_kernel else _SHADER}".split()
    capabilities += ["Linkage"] * ("OpEntryPoint" not in words)
    extensions = ["SPV_KHR_non_semantic_info"] * set_name.startswith("NonSemantic")
    extensions += [set_name] * set_name.startswith("SPV_")
    for entry in filter(None, map(described().get, words)):
        if set(entry.capabilities).isdisjoint(capabilities):
            capabilities += sorted(entry.capabilities, key=lambda each: each == "Kernel")[:1]
        extensions += entry.extensions[:1]
    if not is_kernel and _LONG_VECTOR.search(text):
        capabilities.append("LongVectorEXT")
    for word in words + capabilities:
        capabilities += _PROSE.get(word, "").split()
    capabilities += [each[1:] for each in settings if each[0] == "+"]
    capabilities = [each for each in capabilities if f"-{each}" not in settings]
    for each in capabilities:
        extensions += grammar.enumerant("Capability", each).extensions[:1]
    return [
        *(f"OpCapability {each}" for each in dict.fromkeys(capabilities)),
        *(f'OpExtension "{each}"' for each in dict.fromkeys(extensions)),
    ]
