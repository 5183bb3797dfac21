"""Visits the types inside a type, parts first and without recursion."""

from collections.abc import Container, Iterator

from spvtables._analysis.types.table import TypeInfo


def parts_of(type: TypeInfo) -> tuple[TypeInfo, ...]:
    """What a struct or an array holds. Nothing lies inside a pointer."""
    if type.is_struct:
        return type.members
    return (type.element,) if type.is_array else ()


def bottom_up(type: TypeInfo, done: Container[int]) -> Iterator[TypeInfo]:
    """The type and each part whose id is not in `done`, once each and after their own parts.

    In a broken module a type may hold itself. It then comes after the part that leads back to it.
    """
    if type.id in done:
        return
    entered = {type.id}
    path = [(type, iter(parts_of(type)))]
    while path:
        whole, parts = path[-1]
        for part in parts:
            if part.id not in entered and part.id not in done:
                entered.add(part.id)
                path.append((part, iter(parts_of(part))))
                break
        else:
            path.pop()
            yield whole
