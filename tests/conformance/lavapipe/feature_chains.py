"""Vulkan's structs of features, each of which is a header and a row of booleans."""

import re
from functools import cache

from .loader import ffi, vk

_HEADER = ffi.sizeof("VkBaseOutStructure")

# Younger than the headers of the `vulkan` package: the sType and the members.
_YOUNGER = {
    "VkPhysicalDeviceVulkan14Features": (
        55,
        """globalPriorityQuery shaderSubgroupRotate shaderSubgroupRotateClustered
        shaderFloatControls2 shaderExpectAssume rectangularLines bresenhamLines smoothLines
        stippledRectangularLines stippledBresenhamLines stippledSmoothLines
        vertexAttributeInstanceRateDivisor vertexAttributeInstanceRateZeroDivisor indexTypeUint8
        dynamicRenderingLocalRead maintenance5 maintenance6 pipelineProtectedAccess
        pipelineRobustness hostImageCopy pushDescriptor""".split(),
    ),
    "VkPhysicalDeviceShaderMaximalReconvergenceFeaturesKHR": (
        1000434000,
        ["shaderMaximalReconvergence"],
    ),
    # The package has this one with the suffix EXT, but with a wrong sType.
    "VkPhysicalDeviceMutableDescriptorTypeFeatures": (1000351000, ["mutableDescriptorType"]),
    "VkPhysicalDeviceShaderUntypedPointersFeaturesKHR": (1000387000, ["shaderUntypedPointers"]),
    "VkPhysicalDeviceMaintenance8FeaturesKHR": (1000574000, ["maintenance8"]),
    "VkPhysicalDeviceMaintenance9FeaturesKHR": (1000584000, ["maintenance9"]),
    "VkPhysicalDeviceShaderEnqueueFeaturesAMDX": (
        1000134000,
        ["shaderEnqueue", "shaderMeshEnqueue"],
    ),
    "VkPhysicalDeviceDescriptorHeapFeaturesEXT": (
        1000135009,
        ["descriptorHeap", "descriptorHeapCaptureReplay"],
    ),
    "VkPhysicalDeviceShaderSubgroupRotateFeatures": (
        1000416000,
        ["shaderSubgroupRotate", "shaderSubgroupRotateClustered"],
    ),
    "VkPhysicalDeviceShaderExpectAssumeFeatures": (1000544000, ["shaderExpectAssume"]),
    "VkPhysicalDeviceShaderFloatControls2Features": (1000528000, ["shaderFloatControls2"]),
    "VkPhysicalDeviceShaderQuadControlFeaturesKHR": (1000235000, ["shaderQuadControl"]),
    "VkPhysicalDeviceShaderRelaxedExtendedInstructionFeaturesKHR": (
        1000558000,
        ["shaderRelaxedExtendedInstruction"],
    ),
    "VkPhysicalDeviceShaderReplicatedCompositesFeaturesEXT": (
        1000564000,
        ["shaderReplicatedComposites"],
    ),
}


@cache
def structs():
    """Each struct's sType and members, by its name. The core's structs come first."""
    known = _YOUNGER | {
        "VkPhysicalDeviceFeatures2": (
            vk.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
            [name for name, _ in ffi.typeof("VkPhysicalDeviceFeatures").fields],
        )
    }
    for name in ffi.list_types()[1]:
        if re.fullmatch(r"VkPhysicalDevice\w+Features[A-Z]*", name) and hasattr(vk, name):
            members = [member for member, _ in ffi.typeof(name).fields[2:]]
            known[name] = getattr(vk, name)().sType, members
    ranked = sorted(
        known, key=lambda name: (name != "VkPhysicalDeviceFeatures2", since(name) is None)
    )
    return {name: known[name] for name in ranked}


def since(struct):
    """The version that brought a struct of a whole version's features, or None for another."""
    match = re.fullmatch(r"VkPhysicalDeviceVulkan1(\d)Features", struct)
    return (1, max(2, int(match[1]))) if match else None


class Chain:
    """Linked structs, from the members that are to be true in each."""

    def __init__(self, chosen):
        self.head = ffi.NULL
        self._memory = {}
        for name in reversed(chosen):
            kind, members = structs()[name]
            memory = ffi.new("uint64_t[]", _HEADER // 8 + len(members))
            header = ffi.cast("VkBaseOutStructure*", memory)
            header.sType, header.pNext = kind, self.head
            self.head, self._memory[name] = header, memory
            for member in chosen[name]:
                self._flags(name)[members.index(member)] = True

    def _flags(self, name):
        return ffi.cast("uint32_t*", self._memory[name]) + _HEADER // 4

    def true_members(self, name):
        flags = self._flags(name)
        return [member for at, member in enumerate(structs()[name][1]) if flags[at]]


def homes(names, version):
    """The members to set in each struct. A name is a member, or `Struct.member`."""
    chosen = {}
    for name in names:
        struct, _, member = name.rpartition(".")
        struct = struct or next(
            each
            for each, (_, members) in structs().items()
            if member in members and (since(each) or version) <= version
        )
        chosen.setdefault(struct, []).append(member)
    return chosen
