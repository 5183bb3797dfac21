"""The `VkFormat` that holds a scalar or a vector as it is."""

from spvtables._generated.vulkan_enums import Format as Format
from spvtables._reflect.types import Type


def format_of(scalar: Type, count: int) -> Format:
    """`UNDEFINED` where Vulkan has no format for `count` such scalars."""
    if count > len("RGBA") or scalar.encoding is not None:
        return Format.UNDEFINED
    channels = "".join(f"{channel}{scalar.width}" for channel in "RGBA"[:count])
    numbers = "SFLOAT" if scalar.kind == "float" else "SINT" if scalar.signed else "UINT"
    return Format.__members__.get(f"{channels}_{numbers}", Format.UNDEFINED)
