"""The Builder's calls that sample, read and write images."""

from spvtables._analysis.types.table import TypeInfo
from spvtables._binary.tables.known import OP, STAGE
from spvtables._build.emitting.emitter import Emitter
from spvtables._build.emitting.undoing import whole_call
from spvtables._build.expressions.built_ins import current_entry_point
from spvtables._build.expressions.coercion import alike, fit, operand
from spvtables._build.expressions.types import named_type, vector_of
from spvtables._build.refusals import EditTypeError
from spvtables._build.values import Argument, Reference, Value
from spvtables.enums import ImageOperands

# OpTypeImage's operand "Sampled"
_WITH_A_SAMPLER = 1


class Images:
    _emitter: Emitter

    @whole_call
    def texture(
        self,
        image: Reference,
        coordinate: Argument,
        /,
        *,
        sampler: Reference | None = None,
        lod: Argument | None = None,
    ) -> Value:
        """Sample an image, and give four components.

        Args:
            image: An image from `image`.
            coordinate: Where, from 0 to 1 along each axis. A layer comes last.
            sampler: Its sampler, unless the image is combined with one.
            lod: The level of detail. A fragment shader works it out, and other stages take 0.

        Raises:
            EditError: There is no sampler, or the coordinate does not fit the image.
        """
        e = self._emitter
        joined = operand(e, image, "texture")
        if sampler is not None:
            type = e.OpTypeSampledImage(joined.type)
            joined = e.OpSampledImage(type, joined, operand(e, sampler, "texture"))
        if joined._info.opcode != OP.TypeSampledImage:
            raise EditTypeError("texture needs a sampler; give sampler=, or an image combined=True")
        texel = _texel(e, joined._info.element)
        (where,) = alike(e, (coordinate,), "texture", floats=True)
        if lod is None and current_entry_point(e)[0] in (None, STAGE.Fragment):
            return e.op(OP.ImageSampleImplicitLod, texel, joined, where)
        level = fit(e, named_type(e, "f32"), 0 if lod is None else lod, "lod")
        return e.op(OP.ImageSampleExplicitLod, texel, joined, where, ImageOperands.Lod, level)

    @whole_call
    def image_load(self, image: Reference, coordinate: Argument, /) -> Value:
        """The four components of the texel of `image` at an integer `coordinate`, at level 0."""
        e = self._emitter
        plain, (where,) = _image(e, image, "image_load"), alike(e, (coordinate,), "image_load")
        type = plain._info
        opcode = OP.ImageFetch if type.sampled == _WITH_A_SAMPLER else OP.ImageRead
        return e.op(opcode, _texel(e, type), plain, where)

    @whole_call
    def image_store(self, image: Reference, coordinate: Argument, texel: Argument, /) -> None:
        """Write the four components of `texel` to a storage `image`, at an integer `coordinate`."""
        e = self._emitter
        plain, (where,) = _image(e, image, "image_store"), alike(e, (coordinate,), "image_store")
        e.OpImageWrite(plain, where, fit(e, _texel(e, plain._info), texel, "image_store"))


def _image(e: Emitter, given: Reference, name: str) -> Value:
    image = operand(e, given, name)
    if (type := image._info).opcode == OP.TypeSampledImage:
        return e.op(OP.Image, type.element, image)
    if not type.is_image:
        raise EditTypeError(f"{name} takes an image, not {e.a(type)}")
    return image


def _texel(e: Emitter, image: TypeInfo) -> TypeInfo:
    return vector_of(e, image.element, 4)
