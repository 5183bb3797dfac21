"""Buffers, images and samplers: what a caller describes, and its copy on a device."""

import time
from dataclasses import dataclass, field

import numpy

from .loader import constant, ffi, vk

_GENERAL = vk.VK_IMAGE_LAYOUT_GENERAL
# The package has no values for these two bits.
_USE_BY_ADDRESS, _WITH_ADDRESS = 0x20000, 0x2


def submit(device, record, rounds=1):
    """Runs the commands that `record` gives. Returns the seconds of the fastest round."""
    with device.scope():
        pool = device.create("CommandPool", vk.VkCommandPoolCreateInfo())
        info = vk.VkCommandBufferAllocateInfo(commandPool=pool, commandBufferCount=1)
        commands = vk.vkAllocateCommandBuffers(device.handle, info)[0]
        vk.vkBeginCommandBuffer(commands, vk.VkCommandBufferBeginInfo())
        record(commands)
        vk.vkEndCommandBuffer(commands)
        work, times = [vk.VkSubmitInfo(pCommandBuffers=[commands])], []
        for _ in range(rounds):
            start = time.perf_counter()
            vk.vkQueueSubmit(device.queue, 1, work, vk.VK_NULL_HANDLE)
            vk.vkQueueWaitIdle(device.queue)
            times.append(time.perf_counter() - start)
        return min(times)


def _allocate(device, size):
    """lavapipe has one type of memory, which the host can map."""
    flags = vk.VkMemoryAllocateFlagsInfo(flags=_WITH_ADDRESS)
    chained = flags if "bufferDeviceAddress" in device.features else None
    info = vk.VkMemoryAllocateInfo(pNext=chained, allocationSize=size)
    return device.own(vk.vkAllocateMemory(device.handle, info, None), vk.vkFreeMemory)


class Buffer:
    """Bytes or an array, on a device. Make one yourself only to learn its `address`."""

    def __init__(self, device, data):
        self.device, self.given = device, data
        raw = data.tobytes() if isinstance(data, numpy.ndarray) else bytes(data)
        usage = 2 * vk.VK_BUFFER_USAGE_STORAGE_BUFFER_BIT - 1  # and each use with a lower bit
        if "bufferDeviceAddress" in device.features:
            usage |= _USE_BY_ADDRESS
        self.handle = device.create("Buffer", vk.VkBufferCreateInfo(size=len(raw), usage=usage))
        memory = _allocate(
            device, vk.vkGetBufferMemoryRequirements(device.handle, self.handle).size
        )
        vk.vkBindBufferMemory(device.handle, self.handle, memory, 0)
        self._mapped = vk.vkMapMemory(device.handle, memory, 0, len(raw), 0)
        self._mapped[:] = raw

    @property
    def address(self):
        info = vk.VkBufferDeviceAddressInfo(buffer=self.handle)
        return vk.lib.vkGetBufferDeviceAddress(self.device.handle, ffi.addressof(info))

    def read(self):
        """The contents now, in the form that was given."""
        if isinstance(self.given, numpy.ndarray):
            return numpy.frombuffer(self._mapped, self.given.dtype).reshape(self.given.shape).copy()
        return bytes(self._mapped)

    def descriptor(self):
        return "pBufferInfo", vk.VkDescriptorBufferInfo(self.handle, 0, len(self._mapped))


@dataclass
class TexelBuffer:
    texels: numpy.ndarray
    format: str = "r32g32b32a32_sfloat"


class BoundTexelBuffer(Buffer):
    def __init__(self, device, given):
        super().__init__(device, given.texels)
        info = vk.VkBufferViewCreateInfo(
            buffer=self.handle, format=constant("FORMAT", given.format), range=given.texels.nbytes
        )
        self.view = device.create("BufferView", info)

    def descriptor(self):
        return "pTexelBufferView", self.view


@dataclass
class Sampler:
    """The values are the ends of Vulkan's names. `address` is one mode, or one for each axis."""

    mag_filter: str = "linear"
    min_filter: str = "linear"
    mipmap_mode: str = "linear"
    address: str | tuple = "repeat"
    border: str = "float_transparent_black"
    compare: str | None = None
    lod_bias: float = 0.0
    min_lod: float = 0.0
    max_lod: float = 1000.0
    unnormalized: bool = False

    def create(self, device):
        modes = [self.address] * 3 if isinstance(self.address, str) else self.address
        u, v, w = (constant("SAMPLER_ADDRESS_MODE", each) for each in modes)
        info = vk.VkSamplerCreateInfo(
            magFilter=constant("FILTER", self.mag_filter),
            minFilter=constant("FILTER", self.min_filter),
            mipmapMode=constant("SAMPLER_MIPMAP_MODE", self.mipmap_mode),
            addressModeU=u,
            addressModeV=v,
            addressModeW=w,
            mipLodBias=self.lod_bias,
            compareEnable=self.compare is not None,
            compareOp=constant("COMPARE_OP", self.compare or "never"),
            minLod=self.min_lod,
            maxLod=self.max_lod,
            borderColor=constant("BORDER_COLOR", self.border),
            unnormalizedCoordinates=self.unnormalized,
        )
        return device.create("Sampler", info)


class BoundSampler:
    def __init__(self, device, given):
        self.handle = given.create(device)

    def descriptor(self):
        return "pImageInfo", vk.VkDescriptorImageInfo(sampler=self.handle)

    def read(self):
        return None


@dataclass
class Image:
    """`texels` is an array in the format's own bytes, or a list of them for the mip levels.

    An array's axes are the layers or the depth if the view has them, the height unless it is
    1D, the width, and the channels. `view` is "1d", "2d", "3d", "cube", or one with "_array".
    An image with several `samples` cannot be copied to: it takes only its size from `texels`.
    """

    texels: numpy.ndarray | list
    format: str = "r32g32b32a32_sfloat"
    view: str = "2d"
    sampler: Sampler = field(default_factory=Sampler)
    samples: int = 1

    def extent(self, level):
        """The width, height, depth and layers of one level's array."""
        sizes = list(level.shape[:-1])
        layers = sizes.pop(0) if self.view not in ("1d", "2d", "3d") else 1
        return (*sizes[::-1], 1, 1)[:3] + (layers,)


class BoundImage:
    def __init__(self, device, given, usage):
        self.device, self.given = device, given
        levels = given.texels if isinstance(given.texels, list) else [given.texels]
        *extent, layers = given.extent(levels[0])
        is_cube = given.view.startswith("cube")
        form = constant("FORMAT", given.format)
        info = vk.VkImageCreateInfo(
            flags=vk.VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT * is_cube,
            imageType=constant("IMAGE_TYPE", "2d" if is_cube else given.view[:2]),
            format=form,
            extent=vk.VkExtent3D(*extent),
            mipLevels=len(levels),
            arrayLayers=layers,
            samples=given.samples,
            usage=usage | vk.VK_IMAGE_USAGE_TRANSFER_SRC_BIT | vk.VK_IMAGE_USAGE_TRANSFER_DST_BIT,
        )
        self.handle = device.create("Image", info)
        size = vk.vkGetImageMemoryRequirements(device.handle, self.handle).size
        vk.vkBindImageMemory(device.handle, self.handle, _allocate(device, size), 0)
        self._aspect = constant(
            "IMAGE_ASPECT", "depth_bit" if given.format[0] == "d" else "color_bit"
        )
        self._range = vk.VkImageSubresourceRange(self._aspect, 0, len(levels), 0, layers)
        view = vk.VkImageViewCreateInfo(
            image=self.handle,
            viewType=constant("IMAGE_VIEW_TYPE", given.view),
            format=form,
            subresourceRange=self._range,
        )
        self.view = device.create("ImageView", view)
        self.sampler = given.sampler.create(device)
        self._staging = [Buffer(device, each) for each in levels if given.samples == 1]
        submit(device, self._upload)

    def _region(self, level):
        *extent, layers = self.given.extent(self._staging[level].given)
        where = vk.VkImageSubresourceLayers(self._aspect, level, 0, layers)
        return [vk.VkBufferImageCopy(imageSubresource=where, imageExtent=vk.VkExtent3D(*extent))]

    def _upload(self, commands):
        barrier = vk.VkImageMemoryBarrier(
            newLayout=_GENERAL, image=self.handle, subresourceRange=self._range
        )
        every = vk.VK_PIPELINE_STAGE_ALL_COMMANDS_BIT
        vk.vkCmdPipelineBarrier(commands, every, every, 0, 0, None, 0, None, 1, [barrier])
        for level, buffer in enumerate(self._staging):
            region = self._region(level)
            vk.vkCmdCopyBufferToImage(commands, buffer.handle, self.handle, _GENERAL, 1, region)

    def read(self):
        """The first level, as it is now."""
        if not self._staging:
            return None
        buffer, region = self._staging[0], self._region(0)
        copy = vk.vkCmdCopyImageToBuffer
        submit(self.device, lambda to: copy(to, self.handle, _GENERAL, buffer.handle, 1, region))
        return buffer.read()

    def descriptor(self):
        return "pImageInfo", vk.VkDescriptorImageInfo(self.sampler, self.view, _GENERAL)


_IMAGE_USES = {
    vk.VK_DESCRIPTOR_TYPE_STORAGE_IMAGE: vk.VK_IMAGE_USAGE_STORAGE_BIT,
    vk.VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT: vk.VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT,
}


def bound(device, given, descriptor_type):
    """The device's copy of what a caller gave for one descriptor."""
    if isinstance(given, Buffer | BoundImage):
        return given
    if isinstance(given, Image):
        usage = _IMAGE_USES.get(descriptor_type, vk.VK_IMAGE_USAGE_SAMPLED_BIT)
        return BoundImage(device, given, usage)
    kinds = {Sampler: BoundSampler, TexelBuffer: BoundTexelBuffer}
    return kinds.get(type(given), Buffer)(device, given)
