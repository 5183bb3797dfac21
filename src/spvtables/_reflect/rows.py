"""The flat table behind reflected types. It refers to types by id, so depth and cycles cost nothing."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any
from weakref import ref

from spvtables._core.ids import Id

if TYPE_CHECKING:
    from spvtables.enums import Dim, FPEncoding, ImageFormat, StorageClass


@dataclass
class Row:
    """A type's entry in the table. `members` holds the fields of `Member`, with ids for types.

    It has no slots, so that a field that a stored pickle lacks has its default.
    """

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
    members: tuple[dict[str, Any], ...] = ()
    encoding: FPEncoding | None = None
    # These follow from the rest. `twin` is the row of another table that was last found the same.
    text: str | None = field(default=None, compare=False)
    locations: int | None = field(default=None, compare=False)
    made_members: SharedList | None = field(default=None, compare=False, repr=False)
    twin: ref[Row] | None = field(default=None, compare=False, repr=False)

    def parts(self) -> list[int]:
        """The ids of the types that it is made of, or points to."""
        return [each["type"] for each in self.members] if self.element is None else [self.element]

    def __reduce__(self) -> tuple[Any, ...]:
        """It is stored as a dict, so that pickles name no private class. `revive` undoes that."""
        fields = {name: value for name, value in vars(self).items() if value is not None}
        for cached in ("made_members", "twin"):
            fields.pop(cached, None)
        return dict, (fields,)


Table = dict[int, Row]
UNKNOWN = Row()


def revive(table: dict[int, Any]) -> Table:
    """Makes rows of an unpickled table in place, since many types share it."""
    if isinstance(next(iter(table.values()), None), dict):
        table.update({id: Row(**fields) for id, fields in table.items()})
    return table


def same_rows(first: Table, second: Table, id: int) -> bool:
    """Whether two tables say the same of a type and of all that it leads to."""
    pairs: dict[int, tuple[Row, Row]] = {}
    waiting = [id]
    while waiting:
        id = waiting.pop()
        row, other = first.get(id, UNKNOWN), second.get(id, UNKNOWN)
        if id not in pairs and not (row is other or (row.twin and row.twin() is other)):
            if row != other:
                return False
            pairs[id] = row, other
            waiting += row.parts()
    for row, other in pairs.values():
        row.twin = ref(other)
    return True


class SharedList(list[Any]):
    """A list that every caller gets, until one of them changes it and so takes it over.

    A copy for each caller would make `type.members[k]` in a loop quadratic.
    """

    changed = False

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)


def _noting_change(method: Callable[..., Any]) -> Callable[..., Any]:
    def change(self: SharedList, *arguments: Any, **options: Any) -> Any:
        self.changed = True
        return method(self, *arguments, **options)

    return change


_CHANGING_METHODS = """
    append clear extend insert pop remove reverse sort __delitem__ __iadd__ __imul__ __setitem__
"""
for _name in _CHANGING_METHODS.split():
    setattr(SharedList, _name, _noting_change(getattr(list, _name)))
