"""The Builder's types and constants."""

from typing import Any, Self, SupportsFloat, SupportsIndex, overload

from spvtables._binary.tables.known import OP
from spvtables._build.emitting.emitter import Emitter
from spvtables._build.emitting.undoing import whole_call
from spvtables._build.expressions import layouts
from spvtables._build.expressions.constants import constant, plain
from spvtables._build.expressions.layouts import Members
from spvtables._build.expressions.types import named_type
from spvtables._build.values import Argument, Integer, TypeId, Value
from spvtables._core.errors import EditError, EditOperandError, brief
from spvtables._core.ids import Id
from spvtables._edit.spec_constants import is_truth_value
from spvtables.enums import Decoration


class _Named:
    """A type that is declared when it is first asked for."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    @overload
    def __get__(self, builder: None, owner: type) -> Self: ...
    @overload
    def __get__(self, builder: "Types", owner: type) -> TypeId: ...

    def __get__(self, builder: "Types | None", owner: type) -> Any:
        if builder is None:
            return self
        with builder._emitter.module._transaction():
            return builder._emitter.public_type(named_type(builder._emitter, self._name).id)


class Types:
    _emitter: Emitter

    void, bool = _Named(), _Named()
    f16, f32, f64 = _Named(), _Named(), _Named()
    i8, i16, i32, i64 = _Named(), _Named(), _Named(), _Named()
    u8, u16, u32, u64 = _Named(), _Named(), _Named(), _Named()
    vec2, vec3, vec4 = _Named(), _Named(), _Named()
    dvec2, dvec3, dvec4 = _Named(), _Named(), _Named()
    ivec2, ivec3, ivec4 = _Named(), _Named(), _Named()
    uvec2, uvec3, uvec4 = _Named(), _Named(), _Named()
    bvec2, bvec3, bvec4 = _Named(), _Named(), _Named()
    mat2, mat3, mat4 = _Named(), _Named(), _Named()

    def vector(self, scalar: Id, count: SupportsIndex) -> TypeId:
        """The type of a vector that has `count` components of the type `scalar`."""
        return self._emitter.OpTypeVector(scalar, count)

    def matrix(self, column: Id, count: SupportsIndex) -> TypeId:
        """The type of a matrix that has `count` columns of the vector type `column`."""
        return self._emitter.OpTypeMatrix(column, count)

    @whole_call
    def array(self, element: Id, length: Integer | None = None) -> TypeId:
        """An array type, which is made once.

        Args:
            element: The type of its elements.
            length: An int or a constant. Without one, the array runs to the end of a storage
                buffer.

        Raises:
            EditError: `length` is below 1.
        """
        e = self._emitter
        return e.public_type(
            layouts.array_of(e, e.type(element, "array", "the element"), length).id
        )

    @whole_call
    def struct(self, members: Members, *, name: str | None = None) -> TypeId:
        """A new struct type.

        It has no offsets. A buffer lays out its own copy, and the Builder converts between the two.

        Args:
            members: A dict of names and types, or a sequence of types.
            name: A name for debuggers and reflection.

        Raises:
            EditError: A member is not a type.
        """
        e = self._emitter
        struct = layouts.new_struct(e, layouts.named_members(e, members, "struct"))
        e.name(struct, name)
        return e.public_type(struct)

    @whole_call
    def constant(self, type_id: Id, value: Argument) -> Value:
        """The constant of a type.

        Args:
            type_id: The type.
            value: A bool or a number, or a sequence for a composite. A matrix is a sequence of
                columns. numpy's scalars and arrays serve too.

        Raises:
            EditError: `value` does not fit the type.
        """
        e = self._emitter
        id = e.id(type_id, "constant", "the type")
        if not e.types[id].id:
            raise EditError(f"%{id} is not a type that is defined")
        return constant(e, e.types[id], value)

    @whole_call
    def spec_constant(
        self, type: Id, default: SupportsFloat, *, spec_id: SupportsIndex, name: str | None = None
    ) -> Value:
        """A constant that the application can set when it makes a pipeline.

        Args:
            type: A bool, integer or float type.
            default: Its value otherwise.
            spec_id: The number by which the application sets it.
            name: A name for debuggers and reflection.

        Raises:
            EditError: `default` does not fit the type, or `spec_id` is taken.
        """
        e, default = self._emitter, plain(default)
        info = e.type(type, "spec_constant")
        if not info.is_bool:
            made = e.op(OP.SpecConstant, info, default)
        elif is_truth_value(default):
            made = e.op(OP.SpecConstantTrue if default else OP.SpecConstantFalse, info)
        else:
            raise EditOperandError(f"a boolean constant cannot be {brief(default)}")
        e.OpDecorate(made, Decoration.SpecId, plain(spec_id))
        e.name(made, name)
        return made
