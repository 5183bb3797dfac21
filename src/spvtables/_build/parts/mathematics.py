"""The Builder's functions on values. Most are generated; these are the ones that need code."""

from spvtables._binary.tables.known import OP
from spvtables._build.emitting.emitter import Emitter
from spvtables._build.emitting.undoing import whole_call
from spvtables._build.expressions import library, memory, operators
from spvtables._build.expressions.coercion import alike, fit, operand
from spvtables._build.expressions.types import matrix_of, named_type, shaped_like, vector_of
from spvtables._build.refusals import EditTypeError
from spvtables._build.values import Argument, Reference, Value
from spvtables._core.ids import Id
from spvtables._generated.builder_functions import BuilderFunctions, Function
from spvtables.ext import glsl_std_450


class Mathematics(BuilderFunctions):
    _emitter: Emitter

    @whole_call
    def select(self, condition: Reference, yes: Argument, no: Argument, /) -> Value:
        """`yes` where `condition` is true and `no` elsewhere, as `numpy.where` gives them.

        Both are computed. To compute only one, use `if_`.

        Raises:
            EditError: The condition is no bool, or the two have different types.
        """
        return operators.select(self._emitter, condition, yes, no)

    def any(self, flags: Reference, /) -> Value:
        """Whether some component of `flags` is true."""
        return self._reduced(OP.Any, "any", flags)

    def all(self, flags: Reference, /) -> Value:
        """Whether every component of `flags` is true."""
        return self._reduced(OP.All, "all", flags)

    @whole_call
    def dot(self, x: Argument, y: Argument, /) -> Value:
        """The dot product of the vectors `x` and `y`."""
        return operators.binary(self._emitter, "@", x, y)

    @whole_call
    def outer_product(self, column: Argument, row: Argument, /) -> Value:
        """The matrix that is the vector `column` times the vector `row`."""
        e = self._emitter
        column, row = alike(e, (column, row), "outer_product", floats=True)
        type = matrix_of(e, column._info, row._info.count or 0)
        return e.op(OP.OuterProduct, type, column, row)

    @whole_call
    def transpose(self, matrix: Reference, /) -> Value:
        """`matrix` with its rows as columns."""
        e = self._emitter
        matrix = operand(e, matrix, "transpose")
        if not (old := matrix._info).is_matrix:
            raise EditTypeError(f"transpose takes a matrix, not {e.a(old)}")
        type = matrix_of(e, vector_of(e, old.scalar, old.count or 0), old.element.count or 0)
        return e.op(OP.Transpose, type, matrix)

    @whole_call
    def bitcast(self, type: Id, value: Reference, /) -> Value:
        """The bits of `value`, read as another `type`."""
        e = self._emitter
        info, value = e.type(type, "bitcast"), operand(e, value, "bitcast")
        return value if info.id == value._info.id else e.op(OP.Bitcast, info, value)

    def modf(self, x: Argument, /) -> tuple[Value, Value]:
        """The fraction of `x` and its whole part, as `math.modf` gives them."""
        return self._pair(glsl_std_450.Op.ModfStruct, "modf", x)

    def frexp(self, x: Argument, /) -> tuple[Value, Value]:
        """The significand of `x` and its exponent, as `math.frexp` gives them."""
        return self._pair(glsl_std_450.Op.FrexpStruct, "frexp", x)

    def interpolate_at_centroid(self, input: Reference, /) -> Value:
        """A fragment shader's `input`, at a place that the primitive covers."""
        return self._interpolated(glsl_std_450.Op.InterpolateAtCentroid, input)

    def interpolate_at_sample(self, input: Reference, sample: Argument, /) -> Value:
        """A fragment shader's `input`, at the sample with the `i32` number `sample`."""
        return self._interpolated(glsl_std_450.Op.InterpolateAtSample, input, i32=sample)

    def interpolate_at_offset(self, input: Reference, offset: Argument, /) -> Value:
        """A fragment shader's `input`, at an `offset` from the centre of the pixel."""
        return self._interpolated(glsl_std_450.Op.InterpolateAtOffset, input, vec2=offset)

    @whole_call
    def _call(self, function: Function, arguments: tuple[Argument, ...]) -> Value:
        return library.call(self._emitter, function, arguments)

    @whole_call
    def _reduced(self, opcode: int, name: str, given: Reference) -> Value:
        e = self._emitter
        flags = operand(e, given, name)
        if not (type := flags._info).scalar.is_bool:
            raise EditTypeError(f"{name} takes bools, not {e.a(type)}; compare it first")
        return flags if type.is_scalar else e.op(opcode, type.scalar, flags)

    @whole_call
    def _pair(self, instruction: int, name: str, given: Argument) -> tuple[Value, Value]:
        e = self._emitter
        (x,) = alike(e, (given,), name, floats=True)
        second = x._info if name == "modf" else shaped_like(e, named_type(e, "i32"), x._info)
        pair = e.ext(instruction, e.OpTypeStruct(x.type, Id(second.id)), x)
        return pair[0], pair[1]

    @whole_call
    def _interpolated(self, instruction: int, input: Reference, /, **by_type: Argument) -> Value:
        e = self._emitter
        pointer = memory.pointer_of(e, input, "interpolation")
        more = [
            fit(e, named_type(e, type), each, "interpolation") for type, each in by_type.items()
        ]
        return e.ext(instruction, Id(pointer._info.element_id), pointer, *more)
