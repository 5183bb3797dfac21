"""The optional operands of an image instruction: a mask, and an id or two for some of its bits."""

from __future__ import annotations

from collections.abc import Callable

from spvtables._analysis.types.table import TypeInfo
from spvtables._binary.operands.anatomy import Words
from spvtables._binary.operands.walker import set_bits
from spvtables._binary.tables.known import CAPABILITY, DIM, OP, KnownBits
from spvtables._binary.tables.spellings import name_of
from spvtables._validate.context import Context
from spvtables._validate.faults import defined_by, standalone
from spvtables._validate.images._images import (
    FORMAT,
    IMAGE_FORMAT,
    WITH_LEVELS,
    axes,
    texel_of_format,
)
from spvtables._validate.memory.scopes import check_memory_scope
from spvtables._validate.rules import Broken, Rule
from spvtables._validate.type_kinds import component, is_float32, is_int32

IMAGE_OPERAND = Rule(
    "image-operand",
    "Each image operand goes with some instructions and images only: Bias with an implicit level "
    "of detail, Lod and Grad with an explicit one, Sample with a multisampled image, and an offset "
    "with anything but a cube. Some exclude each other.",
)
IMAGE_OPERAND_TYPE = Rule(
    "image-operand-type",
    "The values of image operands are made of 32-bit numbers. Gradients and offsets have one "
    "component for each dimension of the image, and ConstOffset and ConstOffsets are constants.",
)

BIT = KnownBits("ImageOperands")
IMPLICIT_LOD = OP(
    "ImageSampleImplicitLod ImageSampleDrefImplicitLod ImageSampleProjImplicitLod "
    "ImageSampleProjDrefImplicitLod ImageSparseSampleImplicitLod ImageSparseSampleDrefImplicitLod"
)
EXPLICIT_LOD = OP(
    "ImageSampleExplicitLod ImageSampleDrefExplicitLod ImageSampleProjExplicitLod "
    "ImageSampleProjDrefExplicitLod ImageSparseSampleExplicitLod ImageSparseSampleDrefExplicitLod"
)
COMPONENT_GATHERS = OP("ImageGather ImageSparseGather")
GATHERS = COMPONENT_GATHERS | OP("ImageDrefGather ImageSparseDrefGather")
FETCHES = OP("ImageFetch ImageSparseFetch")
READS = OP("ImageRead ImageSparseRead")
_STORAGE_ACCESSES = READS | {OP.ImageWrite}
_OFFSETS = BIT.Offset | BIT.ConstOffset | BIT.Offsets | BIT.ConstOffsets
_WITHOUT_VALUE = (
    BIT.NonPrivateTexel | BIT.VolatileTexel | BIT.SignExtend | BIT.ZeroExtend | BIT.Nontemporal
)


def check_image_operands(
    v: Context, words: Words, mask_at: int, image: TypeInfo, texel: TypeInfo
) -> None:
    """`mask_at` is the word of the mask, which may be absent."""
    mask = words[mask_at] if mask_at < len(words) else 0
    if image.multisampled and not mask & BIT.Sample:
        message = f"{v.subject(words)} needs the image operand Sample for a multisampled image"
        raise Broken(IMAGE_OPERAND, message)
    if mask:
        _Operands(v, words, mask_at, image, texel).check()
    if v.is_vulkan and image.format != FORMAT.Unknown and image.element.is_int:
        _check_signedness(v, words, mask, image)


def _check_signedness(v: Context, words: Words, mask: int, image: TypeInfo) -> None:
    signed = bool(mask & BIT.SignExtend) or (image.element.signed and not mask & BIT.ZeroExtend)
    if signed != texel_of_format(image.format).signed:
        message = (
            f"{v.subject(words)} treats texels as {'signed' if signed else 'unsigned'}, "
            f"but the image's format is {name_of('ImageFormat', image.format)}"
        )
        raise Broken(IMAGE_FORMAT, message, vuid=standalone(v, "Image-04965"))


class _Operands:
    """Walks one mask. `bit` is the operand in hand, and `at` the word of its value."""

    def __init__(
        self, v: Context, words: Words, mask_at: int, image: TypeInfo, texel: TypeInfo
    ) -> None:
        self.v, self.words, self.image, self.texel = v, words, image, texel
        self.opcode = words[0] & 0xFFFF
        self.mask_at, self.mask = mask_at, words[mask_at]
        self.bit, self.at = 0, mask_at + 1

    def check(self) -> None:
        for bit in set_bits(self.mask):
            self.bit = bit
            if self.bit & _OFFSETS:
                self.exclude(_OFFSETS)
            if self.bit in _CHECKS:
                _CHECKS[self.bit](self)
            if not self.bit & _WITHOUT_VALUE:
                self.at += 1

    def misplaced(self, complaint: str, vuid: str | None = None) -> Broken:
        message = f"the image operand {name_of('ImageOperands', self.bit)} {complaint}"
        return Broken(IMAGE_OPERAND, message, at=self.mask_at, vuid=vuid)

    def mistyped(self, expected: str, found: str = "") -> Broken:
        found = found or self.v.describe(self.value)
        name = name_of("ImageOperands", self.bit)
        message = f"the image operand {name} is {found}, but must be {expected}"
        return Broken(IMAGE_OPERAND_TYPE, message, at=self.at)

    @property
    def value(self) -> TypeInfo:
        return self.v.type_of(self.words[self.at])

    def exclude(self, bits: int) -> None:
        for other in set_bits(self.mask & bits & ~self.bit):
            raise self.misplaced(f"cannot stand beside {name_of('ImageOperands', other)}")

    def only_with(self, is_allowed: bool, purpose: str, vuid: str | None = None) -> None:
        if not is_allowed:
            raise self.misplaced(f"is for {purpose}, not for {self.v.subject(self.words)}", vuid)

    def is_amd_gather(self) -> bool:
        """Whether this is a gather, which only an extension lets choose a level of detail."""
        if self.opcode in COMPONENT_GATHERS:
            self.require(CAPABILITY.ImageGatherBiasLodAMD)
        return self.opcode in COMPONENT_GATHERS

    def require(self, capability: int) -> None:
        subject = f"{name_of('ImageOperands', self.bit)} on {self.v.subject(self.words)}"
        self.v.require(subject, capabilities=(capability,), at=self.mask_at)

    def check_level(self, is_float: bool) -> None:
        if not (is_float32 if is_float else is_int32)(self.value):
            raise self.mistyped("a 32-bit float" if is_float else "a 32-bit integer")
        if self.image.dim not in WITH_LEVELS or self.image.multisampled:
            raise self.misplaced(f"is not for {self.v.describe(self.image)}, which has no levels")

    def check_for_each_axis(self, is_part: Callable[[TypeInfo], bool], noun: str) -> None:
        count = axes(self.image)
        if not is_part(component(self.value)) or self.value.count != count:
            plural = f"a vector of {count} 32-bit {noun}s"
            raise self.mistyped(f"a 32-bit {noun}" if count == 1 else plural)

    def check_constant(self) -> None:
        if not self.v.is_constant(self.words[self.at]):
            raise self.mistyped("a constant", defined_by(self.v, self.words[self.at]))

    def check_not_cube(self) -> None:
        if self.image.dim == DIM.Cube:
            raise self.misplaced("is not for a cube")

    def bias(self) -> None:
        is_allowed = self.opcode in IMPLICIT_LOD or self.is_amd_gather()
        self.only_with(is_allowed, "an implicit level of detail")
        self.check_level(is_float=True)

    def lod(self) -> None:
        is_whole = self.opcode in FETCHES or self.opcode in _STORAGE_ACCESSES
        if self.opcode in _STORAGE_ACCESSES:
            self.require(CAPABILITY.ImageReadWriteLodAMD)
        is_allowed = is_whole or self.opcode in EXPLICIT_LOD or self.is_amd_gather()
        self.only_with(is_allowed, "an explicit level of detail or a fetch")
        self.exclude(BIT.Grad)
        self.check_level(is_float=not is_whole)

    def grad(self) -> None:
        self.only_with(self.opcode in EXPLICIT_LOD, "an explicit level of detail")
        self.check_for_each_axis(is_float32, "float")
        self.at += 1
        self.check_for_each_axis(is_float32, "float")

    def const_offset(self) -> None:
        self.check_not_cube()
        self.check_for_each_axis(is_int32, "integer")
        self.check_constant()
        if self.v.env.is_opencl and self.opcode in (OP.ImageRead, OP.ImageSampleExplicitLod):
            raise self.misplaced("does not exist in OpenCL")

    def offset(self) -> None:
        self.check_not_cube()
        self.check_for_each_axis(is_int32, "integer")
        options = self.v.options
        is_relaxed = options.allow_offset_texture_operand or options.before_hlsl_legalization
        if self.v.is_vulkan and not is_relaxed:
            vuid = "VUID-RuntimeSpirv-Offset-10213"
            self.only_with(self.opcode in GATHERS, "gathers in Vulkan", vuid)

    def const_offsets(self) -> None:
        self.only_with(self.opcode in GATHERS, "gathers")
        self.check_not_cube()
        offsets, offset = self.value, self.value.element
        is_pair = offset.is_vector and offset.count == 2 and is_int32(offset.element)
        if not (offsets.is_array and offsets.count == 4 and is_pair):
            raise self.mistyped("an array of 4 vectors of two 32-bit integers")
        self.check_constant()

    def sample(self) -> None:
        is_allowed = self.opcode in FETCHES or self.opcode in _STORAGE_ACCESSES
        self.only_with(is_allowed, "fetches, reads and writes")
        if not self.image.multisampled:
            raise self.misplaced(f"is not for {self.v.describe(self.image)}, which has one sample")
        if not is_int32(self.value):
            raise self.mistyped("a 32-bit integer")

    def min_lod(self) -> None:
        is_allowed = self.opcode in IMPLICIT_LOD or bool(self.mask & BIT.Grad)
        self.only_with(is_allowed, "an implicit level of detail or Grad")
        self.check_level(is_float=True)

    def make_available(self) -> None:
        self.only_with(self.opcode == OP.ImageWrite, "writes")
        self.check_shared_texel()

    def make_visible(self) -> None:
        self.only_with(self.opcode in READS, "reads")
        self.check_shared_texel()

    def check_shared_texel(self) -> None:
        if not self.mask & BIT.NonPrivateTexel:
            raise self.misplaced("needs NonPrivateTexel beside it")
        check_memory_scope(self.v, self.words, self.at)

    def extend(self) -> None:
        # Only a result that is the texel itself is held to this.
        if self.opcode == OP.ImageWrite or self.v.types[self.words[1]] is not self.texel:
            return
        part = component(self.texel)
        if not part.is_int or (part.signed and self.bit == BIT.ZeroExtend):
            kind = "unsigned integers" if self.bit == BIT.ZeroExtend else "integers"
            raise self.misplaced(f"is for {kind}, but the texel is {self.v.describe(self.texel)}")


_CHECKS: dict[int, Callable[[_Operands], None]] = {
    BIT.Bias: _Operands.bias,
    BIT.Lod: _Operands.lod,
    BIT.Grad: _Operands.grad,
    BIT.ConstOffset: _Operands.const_offset,
    BIT.Offset: _Operands.offset,
    BIT.ConstOffsets: _Operands.const_offsets,
    BIT.Sample: _Operands.sample,
    BIT.MinLod: _Operands.min_lod,
    BIT.MakeTexelAvailable: _Operands.make_available,
    BIT.MakeTexelVisible: _Operands.make_visible,
    BIT.SignExtend: _Operands.extend,
    BIT.ZeroExtend: _Operands.extend,
}
