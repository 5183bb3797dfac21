"""What a caller gives for an image or a sampler."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import KW_ONLY, dataclass, field
from numbers import Real
from typing import TYPE_CHECKING

from spvtables._core.errors import SpirvError, brief
from spvtables._core.pickling import public

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

FILTERS = ("nearest", "linear")
ADDRESS_MODES = (
    *("repeat", "mirrored_repeat", "clamp_to_edge", "clamp_to_border", "mirror_clamp_to_edge"),
)
_SHORT_MODES = {"mirror": "mirrored_repeat", "clamp": "clamp_to_edge", "border": "clamp_to_border"}
COMPARISONS = (
    *("never", "less", "equal", "less_or_equal"),
    *("greater", "not_equal", "greater_or_equal", "always"),
)


def _check_choice(option: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise SpirvError(f"{option} is {brief(value)}, but must be one of {', '.join(choices)}")


@public
@dataclass(frozen=True, kw_only=True, eq=False)
class Sampler:
    """How `run` reads between and beyond the texels of a texture.

    Args:
        filter: "linear" blends the nearest texels, and "nearest" takes one. A texture of
            integers is never blended.
        min_filter: The filter for a texture that is drawn smaller than it is, if not `filter`.
        mip_filter: The filter between mip levels, if not `filter`.
        address: What lies beyond the edge: "repeat", "mirrored_repeat", "clamp_to_edge",
            "clamp_to_border" or "mirror_clamp_to_edge". A tuple gives u, v and w their own.
        border: The red, green, blue and alpha of "clamp_to_border".
        compare: How a shadow sampler compares its reference with a texel, such as "less".
        lod_bias: What is added to each level of detail.
        min_lod: The lowest level of detail.
        max_lod: The highest level of detail.
        normalized: Whether coordinates go from 0 to 1. If not, they count texels.
    """

    filter: str = "linear"
    min_filter: str | None = None
    mip_filter: str | None = None
    address: str | Sequence[str] = "repeat"
    border: Sequence[float] = (0, 0, 0, 0)
    compare: str = "less_or_equal"
    lod_bias: float = 0.0
    min_lod: float = 0.0
    max_lod: float = 1000.0
    normalized: bool = True

    def __post_init__(self) -> None:
        _check_choice("filter", self.filter, FILTERS)
        _check_choice("min_filter", self.min_filter or self.filter, FILTERS)
        _check_choice("mip_filter", self.mip_filter or self.filter, FILTERS)
        _check_choice("compare", self.compare, COMPARISONS)
        address_modes(self)
        is_colour = isinstance(self.border, Collection) and len(self.border) == 4
        if not is_colour or not all(isinstance(each, Real) for each in self.border):
            raise SpirvError(f"border is {brief(self.border)}, but must be four numbers")
        for option in ("lod_bias", "min_lod", "max_lod"):
            value = getattr(self, option)
            if not isinstance(value, Real) or value != value:
                raise SpirvError(f"{option} is {brief(value)}, but must be a number")
        if self.min_lod > self.max_lod:
            raise SpirvError(f"min_lod is {self.min_lod}, which is above max_lod, {self.max_lod}")


def address_modes(sampler: Sampler) -> tuple[str, ...]:
    """The modes of u, v and w, by their whole names. The last one given serves the rest."""
    given = sampler.address
    modes = [*given] if isinstance(given, (tuple, list)) and 0 < len(given) <= 3 else [given]
    for each in modes:
        _check_choice("address", _SHORT_MODES.get(str(each), each), ADDRESS_MODES)
    return tuple(_SHORT_MODES.get(str(each), str(each)) for each in modes + modes[-1:] * 2)[:3]


@public
@dataclass(frozen=True, eq=False)
class Texture(Sampler):
    """An image for `run`, together with the options of its `Sampler`.

    Args:
        pixels: An array of (height, width, channels). Layers, a cube's six faces or the depth
            come before the height, and samples come before the channels.
        mips: True to make all the smaller mip levels by averaging, or the arrays of the levels
            that follow `pixels`.
        format: A format as GLSL spells it, such as "rgba16f". By default it is the one that the
            shader declares, or else the one that the array's element type suggests.
        srgb: Whether red, green and blue are stored in sRGB, and are read as linear values.
    """

    pixels: ArrayLike = field(repr=False)
    _: KW_ONLY
    mips: bool | Sequence[ArrayLike] = field(default=False, repr=False)
    format: str | None = None
    srgb: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.mips, (bool, list, tuple)):
            raise SpirvError(f"mips is {brief(self.mips)}, but must be True or a list of arrays")
