"""The one type that fills a buffer for every stage, where each declares only some of its members."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from typing import Any, NamedTuple

from spvtables._core.ids import Id
from spvtables._reflect.host.shapes import Array, Field, Shape, Struct, open_end
from spvtables._reflect.pipeline.blocks import View
from spvtables._reflect.pipeline.clashes import Used, storage_of
from spvtables._reflect.rows import UNKNOWN, Row, Table
from spvtables._reflect.types import Type, placed

# The types of other modules, and new ones, get ids from here on, far above Vulkan's bound.
_FIRST_FOREIGN_ID = 1 << 31
_NOTHING: Used = {}

_Struct = tuple[Struct, Used]


class _Offer(NamedTuple):
    """A member as one stage declares it, and what that stage uses of it."""

    field: Field
    used: Used

    @property
    def length(self) -> float:
        return float("inf") if open_end(self.field.shape) else self.field.shape.extent


def merged_type(views: list[View]) -> Type:
    """It is the largest view's own type if that has all the members that are chosen."""
    views = sorted(views, key=lambda each: (open_end(each.shape) is None, -each.shape.size))
    base = views[0].variable.type
    merger = _Merger(base)
    structs = [(each.shape, each.piece.used) for each in views if isinstance(each.shape, Struct)]
    if not (row := merger.row_for(structs)):
        return base
    return placed(Type(merger.table(row), base.id), base._placement)


class _Merger:
    """Makes a table of its own, with copies of the types that it takes from each module."""

    def __init__(self, base: Type) -> None:
        self._base = base
        self._table: Table = {}
        self._fresh = count(_FIRST_FOREIGN_ID)
        self._numbers: dict[tuple[int, int], int] = {}
        self._waiting: list[tuple[Table, int, int]] = []
        self._rows: dict[tuple[tuple[Struct, int], ...], Row | None] = {}

    def row_for(self, structs: list[_Struct]) -> Row | None:
        """A struct with the members of all of these, or None if the first one will do."""
        if len({struct for struct, _ in structs}) < 2:
            return None
        if (key := tuple((struct, id(used)) for struct, used in structs)) not in self._rows:
            first = structs[0][0]
            chosen = [(field, self._merged(field, rivals)) for field, rivals in _chosen(structs)]
            own = set(first.fields.values())
            is_new = any(merged or field not in own for field, merged in chosen)
            self._rows[key] = self._struct_row(first, chosen) if is_new else None
        return self._rows[key]

    def _merged(self, field: Field, rivals: list[_Offer]) -> Id | None:
        """A new type for a member that holds structs, if its rivals add to those."""
        arrays, held = _opened(field.shape)
        strides = [each.stride for each in arrays]
        structs = [
            (inner, each.used)
            for each in sorted(rivals, key=lambda each: each.field is not field)
            for around, inner in [_opened(each.field.shape)]
            if isinstance(inner, Struct) and [array.stride for array in around] == strides
        ]
        if not isinstance(held, Struct) or not (row := self.row_for(structs)):
            return None
        merged = self._added(row)
        for array in reversed(arrays):
            merged = self._added(_changed(array.type._row, element=merged))
        return merged

    def _struct_row(self, first: Struct, chosen: list[tuple[Field, Id | None]]) -> Row:
        members = tuple(
            {
                **vars(field.member),
                "type": merged or self._copied(field.member.type._table, field.member.type.id),
            }
            for field, merged in chosen
        )
        size = max(field.offset + field.shape.size for field, _ in chosen)
        return _changed(first.type._row, members=members, size=size)

    def _added(self, row: Row) -> Id:
        self._table[number := next(self._fresh)] = row
        return Id(number)

    def _copied(self, source: Table, type_id: int) -> Id:
        if (key := (id(source), type_id)) not in self._numbers:
            keeps_id = source is self._base._table and type_id != self._base.id
            self._numbers[key] = type_id if keeps_id else next(self._fresh)
            self._waiting.append((source, type_id, self._numbers[key]))
        return Id(self._numbers[key])

    def table(self, block: Row) -> Table:
        for source, old, new in self._waiting:
            row = source.get(old, UNKNOWN)
            members = [{**each, "type": self._copied(source, each["type"])} for each in row.members]
            element = row.element and self._copied(source, row.element)
            self._table[new] = _changed(row, members=tuple(members), element=element)
        return {**self._table, self._base.id: block}


def _chosen(structs: list[_Struct]) -> Iterator[tuple[Field, list[_Offer]]]:
    """Members that are used claim their bytes first, then the others, and the longer ones first.

    Each comes with the members that start where it does and are no longer, itself included.
    """
    offers = [
        _Offer(field, used and used.get(index, _NOTHING))
        for struct, used in structs
        for index, field in enumerate(struct.fields.values())
    ]
    starting: dict[int, list[_Offer]] = {}
    for offer in offers:
        starting.setdefault(offer.field.offset, []).append(offer)
    claims: list[tuple[int, float, _Offer]] = []
    for offer in sorted(offers, key=lambda each: (each.used == _NOTHING, -each.length)):
        start, end = offer.field.offset, offer.field.offset + offer.length
        at = bisect_left(claims, start, key=lambda each: each[0])
        is_after = not at or claims[at - 1][1] <= start
        if start < end and is_after and (at == len(claims) or end <= claims[at][0]):
            claims.insert(at, (start, end, offer))
    for start, _, offer in claims:
        rivals = [each for each in starting[start] if each.length <= offer.length]
        yield next(each.field for each in rivals if _can_stand_for(each, offer)), rivals


def _can_stand_for(one: _Offer, other: _Offer) -> bool:
    is_named_alike = other.field.member.name in (None, one.field.member.name)
    stored = [(each.length, storage_of(each.field.shape)) for each in (one, other)]
    return is_named_alike and stored[0] == stored[1]


def _opened(shape: Shape) -> tuple[list[Array], Shape]:
    """The arrays from the outermost on, and what they hold."""
    arrays = []
    while isinstance(shape, Array):
        arrays.append(shape)
        shape = shape.element
    return arrays, shape


def _changed(row: Row, **changes: Any) -> Row:
    return replace(row, made_members=None, twin=None, **changes)
