"""Reflected types: views of a flat table, so that depth and cycles cost nothing."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from spvtables._core.ids import Id

if TYPE_CHECKING:
    from spvtables.enums import BuiltIn, Dim, ImageFormat, StorageClass


@dataclass(frozen=True)
class Member:
    """A member of a struct. What its decorations do not say is None; sizes are in bytes."""

    name: str | None
    type: Type
    offset: int | None
    size: int | None
    matrix_stride: int | None
    row_major: bool
    read_only: bool
    location: int | None
    built_in: BuiltIn | None


@dataclass(slots=True)
class Row:
    """A type's entry in the table. `members` holds the fields of `Member`, with ids for types."""

    kind: str = "unknown"
    name: str | None = None
    element: int | None = None
    width: int | None = None
    signed: bool | None = None
    count: int | None = None
    count_id: Id | None = None
    stride: int | None = None
    size: int | None = None
    storage_class: StorageClass | None = None
    dim: Dim | None = None
    depth: int | None = None
    arrayed: bool | None = None
    multisampled: bool | None = None
    sampled: int | None = None
    format: ImageFormat | None = None
    members: tuple[dict[str, object], ...] = ()


class Type:
    """A type of a reflected module. It compares by id; what does not apply to its kind is None."""

    __slots__ = ("_id", "_table")

    def __init__(self, table: dict[int, Row], id: int) -> None:
        self._table = table
        self._id = Id(id)

    @property
    def _row(self) -> Row:
        return self._table.get(self._id) or Row()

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
        return [
            Member(**{**fields, "type": Type(self._table, fields["type"])})  # type: ignore[arg-type]
            for fields in self._row.members
        ]

    @property
    def width(self) -> int | None:
        """The bits of an integer or a float."""
        return self._row.width

    @property
    def signed(self) -> bool | None:
        """Whether an integer is signed."""
        return self._row.signed

    @property
    def count(self) -> int | None:
        """The number of components, columns or elements; by default, if it can be specialised."""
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
        return self._id == other._id if isinstance(other, Type) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._id)

    def __repr__(self) -> str:
        name = "" if self.name is None else f" {self.name!r}"
        return f"<Type %{self._id}: {self.kind}{name}>"
