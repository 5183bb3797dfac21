"""Reflected types: views of a flat table, so that depth and cycles cost nothing."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from spvtables._core.errors import printable
from spvtables._core.ids import Id
from spvtables._core.pickling import public
from spvtables._reflect.naming import distinct
from spvtables._reflect.rows import UNKNOWN, SharedList, revive, same_rows
from spvtables._reflect.rows import Row as Row

if TYPE_CHECKING:
    from spvtables.enums import BuiltIn, Decoration, Dim, FPEncoding, ImageFormat, StorageClass

ARRAY_KINDS = ("array", "runtime_array")

Memory = Literal["uniform buffer", "storage buffer", "push constants"]


class Placement(NamedTuple):
    """The `memory` that a block's variable lies in, and the byte from which its offsets count."""

    memory: Memory
    base: int = 0


@public
@dataclass(frozen=True)
class Member:
    """A member of a struct. What its decorations do not say is None; sizes are in bytes.

    `key` is its name, made distinct from the others; a member without one is `member_N`, by its
    index. The fields from `location` on are for blocks of inputs and outputs.
    """

    name: str | None
    type: Type
    offset: int | None
    size: int | None
    matrix_stride: int | None
    row_major: bool
    read_only: bool
    location: int | None
    built_in: BuiltIn | None
    component: int | None = None
    interpolation: tuple[Decoration, ...] = ()
    patch: bool = False
    per_primitive: bool = False
    semantic: str | None = None
    write_only: bool = False
    key: str = field(default="", compare=False)


@public
class Type:
    """A type of a reflected module. What does not apply to its kind is None.

    It prints as in GLSL: `vec4`, `mat3x4`, `Light[2]`, `sampler2DArray`. Two types are equal if
    they have the same id and the same definition. `same_layout` ignores ids and names.
    """

    __slots__ = ("_id", "_placement", "_table")

    def __init__(self, table: dict[int, Row], id: int) -> None:
        self._table = table
        self._id = Id(id)
        self._placement: Placement | None = None

    @property
    def _row(self) -> Row:
        return self._table.get(self._id, UNKNOWN)

    @property
    def id(self) -> Id:
        """The id that defines it."""
        return self._id

    @property
    def kind(self) -> str:
        """Its opcode's name, as "int", "vector", "runtime_array" or "struct"; or "unknown"."""
        return self._row.kind

    @property
    def name(self) -> str | None:
        """What `OpName` calls it."""
        return self._row.name

    @property
    def element(self) -> Type | None:
        """The component, column, element, pointee, sampled type or image that it is made of."""
        element = self._row.element
        return None if element is None else Type(self._table, element)

    @property
    def members(self) -> list[Member]:
        """A struct's members."""
        row = self._row
        if not row.members:
            return []
        if row.made_members is None or row.made_members.changed:
            keys = distinct([fields["name"] for fields in row.members])
            row.made_members = SharedList(
                Member(**{**fields, "type": Type(self._table, fields["type"]), "key": key})
                for fields, key in zip(row.members, keys, strict=True)
            )
        return row.made_members

    @property
    def width(self) -> int | None:
        """The bits of an integer or a float."""
        return self._row.width

    @property
    def signed(self) -> bool | None:
        """Whether an integer is signed."""
        return self._row.signed

    @property
    def encoding(self) -> FPEncoding | None:
        """The encoding of a float that is not IEEE 754's, such as bfloat16."""
        return self._row.encoding

    @property
    def count(self) -> int | None:
        """The number of components, columns or elements, or None if it is not known."""
        return self._row.count

    @property
    def count_id(self) -> Id | None:
        """The specialisation constant that gives an array's length."""
        return self._row.count_id

    @property
    def stride(self) -> int | None:
        """The `ArrayStride` of an array or a pointer."""
        return self._row.stride

    @property
    def size(self) -> int | None:
        """Its bytes in an explicit layout. A struct ends with its last member, unpadded.

        A runtime array has none, and adds nothing to its struct. A matrix's is on its `Member`.
        """
        return self._row.size

    @property
    def storage_class(self) -> StorageClass | None:
        """Where a pointer points."""
        return self._row.storage_class

    @property
    def dim(self) -> Dim | None:
        """An image's dimensionality."""
        return self._row.dim

    @property
    def depth(self) -> int | None:
        """1 for a depth image, 0 for any other, 2 where the module does not say."""
        return self._row.depth

    @property
    def arrayed(self) -> bool | None:
        """Whether an image has layers."""
        return self._row.arrayed

    @property
    def multisampled(self) -> bool | None:
        """Whether an image is multisampled."""
        return self._row.multisampled

    @property
    def sampled(self) -> int | None:
        """1 for an image that is sampled, 2 for one that is read and written, 0 if unknown."""
        return self._row.sampled

    @property
    def format(self) -> ImageFormat | None:
        """An image's format."""
        return self._row.format

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Type):
            return NotImplemented
        return self._id == other._id and (
            self._table is other._table or same_rows(self._table, other._table, self._id)
        )

    def __hash__(self) -> int:
        return hash(self._id)

    def __getstate__(self) -> tuple[None, dict[str, Any]]:
        placement = self._placement and tuple(self._placement)
        return None, {"_table": self._table, "_id": self._id, "_placement": placement}

    def __setstate__(self, state: tuple[None, dict[str, Any]]) -> None:
        self._table, self._id = revive(state[1]["_table"]), state[1]["_id"]
        placement = state[1].get("_placement")
        self._placement = placement and Placement(*placement)

    def __str__(self) -> str:
        return printable(self._row.text or self.name or self.kind)

    def __repr__(self) -> str:
        name = "" if self.name is None else f" {self.name!r}"
        return f"<Type %{self._id}: {self.kind}{name}>"


def placed(type: Type, placement: Placement | None) -> Type:
    """The type as one variable has it. `HostLayout` needs that to size the whole block."""
    copy = Type(type._table, type.id)
    copy._placement = placement
    return copy


def base_of(type: Type) -> int:
    """The byte from which the offsets of a block's members count."""
    return type._placement.base if type._placement else 0


def is_wrapper(type: Type) -> bool:
    """Slang wraps arrays, and some matrices, in a struct of one member that its source lacks."""
    return (type.name or "").startswith(("_Array_", "_MatrixStorage_")) and len(type.members) == 1


def innermost(type: Type) -> Type:
    """A type without the arrays around it."""
    seen = set()
    while type.kind in ARRAY_KINDS and type.element is not None and type.id not in seen:
        seen.add(type.id)
        type = type.element
    return type
