"""The one type that fills a buffer for every stage, where each declares only some of its members."""

from bisect import bisect_left
from dataclasses import replace
from itertools import count
from typing import Any

from spvtables._core.ids import Id
from spvtables._reflect.host.shapes import Field, Struct, open_end
from spvtables._reflect.pipeline.blocks import View
from spvtables._reflect.rows import UNKNOWN, Row, Table
from spvtables._reflect.types import Type, placed

# The types of other modules get ids from here on, far above Vulkan's bound.
_FIRST_FOREIGN_ID = 1 << 31


def merged_type(views: list[View]) -> Type:
    """Members that are used claim their bytes first, then the others, and the larger block's first.

    It is the largest view's own type if that has all the members that are chosen.
    """
    if len({each.shape for each in views}) == 1:
        return views[0].variable.type
    views = sorted(views, key=lambda each: (open_end(each.shape) is None, -each.shape.size))
    base, chosen = views[0], list[tuple[int, float, Field]]()
    offered = [
        (() not in paths and index not in firsts, -_length(field), field)
        for view in views
        if isinstance(view.shape, Struct)
        for paths in [set(view.variable.used_paths)]
        for firsts in [{path[0] for path in paths if path}]
        for index, field in enumerate(view.shape.fields.values())
    ]
    own = base.shape.fields.values() if isinstance(base.shape, Struct) else ()
    alike = {(field.offset, field.shape.name, field.shape.size): field for field in own}
    for _, _, field in sorted(offered, key=lambda each: each[:2]):
        field = alike.get((field.offset, field.shape.name, field.shape.size), field)
        start, end = field.offset, field.offset + _length(field)
        at = bisect_left(chosen, start, key=lambda each: each[0])
        is_after = not at or chosen[at - 1][1] <= start
        if start < end and is_after and (at == len(chosen) or end <= chosen[at][0]):
            chosen.insert(at, (start, end, field))
    fields = [field for _, _, field in chosen]
    return base.variable.type if set(fields) <= set(own) else _struct_of(base.variable.type, fields)


def _length(field: Field) -> float:
    return float("inf") if open_end(field.shape) else field.shape.extent


def _struct_of(base: Type, fields: list[Field]) -> Type:
    """A copy of `base` with these members, in a table of its own."""
    table: Table = {}
    numbers: dict[tuple[int, int], int] = {}
    fresh, waiting = count(_FIRST_FOREIGN_ID), list[tuple[Table, int, int]]()

    def copied(source: Table, type_id: int) -> Id:
        if (key := (id(source), type_id)) not in numbers:
            numbers[key] = type_id if source is base._table and type_id != base.id else next(fresh)
            waiting.append((source, type_id, numbers[key]))
        return Id(numbers[key])

    def changed(row: Row, **changes: Any) -> Row:
        return replace(row, made_members=None, twin=None, **changes)

    members = tuple(
        {**vars(each.member), "type": copied(each.member.type._table, each.member.type.id)}
        for each in fields
    )
    size = max(each.offset + each.shape.size for each in fields)
    table[base.id] = changed(base._row, members=members, size=size)
    for source, old, new in waiting:
        row = source.get(old, UNKNOWN)
        parts = tuple({**each, "type": copied(source, each["type"])} for each in row.members)
        table[new] = changed(
            row, members=parts, element=row.element and copied(source, row.element)
        )
    return placed(Type(table, base.id), base._placement)
