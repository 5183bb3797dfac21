"""The `VkFormat` that holds a scalar or a vector as it is."""

from enum import IntEnum

from spvtables._core.pickling import public
from spvtables._reflect.types import Type


@public
class Format(IntEnum):
    """The `VkFormat`s of plain integers and floats, with Vulkan's names and numbers."""

    UNDEFINED = 0
    R8_UINT = 13
    R8_SINT = 14
    R8G8_UINT = 20
    R8G8_SINT = 21
    R8G8B8_UINT = 27
    R8G8B8_SINT = 28
    R8G8B8A8_UINT = 41
    R8G8B8A8_SINT = 42
    R16_UINT = 74
    R16_SINT = 75
    R16_SFLOAT = 76
    R16G16_UINT = 81
    R16G16_SINT = 82
    R16G16_SFLOAT = 83
    R16G16B16_UINT = 88
    R16G16B16_SINT = 89
    R16G16B16_SFLOAT = 90
    R16G16B16A16_UINT = 95
    R16G16B16A16_SINT = 96
    R16G16B16A16_SFLOAT = 97
    R32_UINT = 98
    R32_SINT = 99
    R32_SFLOAT = 100
    R32G32_UINT = 101
    R32G32_SINT = 102
    R32G32_SFLOAT = 103
    R32G32B32_UINT = 104
    R32G32B32_SINT = 105
    R32G32B32_SFLOAT = 106
    R32G32B32A32_UINT = 107
    R32G32B32A32_SINT = 108
    R32G32B32A32_SFLOAT = 109
    R64_UINT = 110
    R64_SINT = 111
    R64_SFLOAT = 112
    R64G64_UINT = 113
    R64G64_SINT = 114
    R64G64_SFLOAT = 115
    R64G64B64_UINT = 116
    R64G64B64_SINT = 117
    R64G64B64_SFLOAT = 118
    R64G64B64A64_UINT = 119
    R64G64B64A64_SINT = 120
    R64G64B64A64_SFLOAT = 121


def format_of(scalar: Type, count: int) -> Format:
    """`UNDEFINED` where Vulkan has no format for `count` such scalars."""
    if count > len("RGBA") or scalar.encoding is not None:
        return Format.UNDEFINED
    channels = "".join(f"{channel}{scalar.width}" for channel in "RGBA"[:count])
    numbers = "SFLOAT" if scalar.kind == "float" else "SINT" if scalar.signed else "UINT"
    return Format.__members__.get(f"{channels}_{numbers}", Format.UNDEFINED)
