"""How two types differ, whatever their ids and names."""

from collections import deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from enum import Enum
from typing import Any

from spvtables._core.errors import printable
from spvtables._core.limits import MAX_QUOTED
from spvtables._reflect.types import Member, Type
from spvtables._reflect.vulkan import ShaderStage, stage_words

# Types that differ in one of these are different types, and their parts are not compared.
_IDENTITY = (
    "kind width signed encoding count storage_class dim depth arrayed multisampled sampled format"
)
_MEMBER = "offset matrix_stride row_major location component interpolation patch per_primitive"


class TypeChanges:
    """Compares each pair of types once, so a struct that many blocks share is reported once."""

    def __init__(self) -> None:
        self._compared: set[tuple[int, int]] = set()

    def between(self, old: Type, new: Type, subject: str) -> Iterator[str]:
        waiting = deque([(old, new, "")])
        while waiting:
            old, new, path = waiting.popleft()
            where = f"{subject}: {path}" if path else subject
            if not _alike(old, new):
                yield from _replaced(old, new, where)
                continue
            if (old.id, new.id) in self._compared:
                continue
            self._compared.add((old.id, new.id))
            yield from changed(old, new, "stride", where)
            if old.element and new.element:
                waiting.append((old.element, new.element, path))
            for before, after in _paired_members(old.members, new.members):
                either = after or before
                inner = _shortened(f"{path}.{printable(either.key, MAX_QUOTED)}".lstrip("."))
                if before and after:
                    yield from changed(before, after, _MEMBER, f"{subject}: {inner}")
                    waiting.append((before.type, after.type, inner))
                else:
                    at = "" if either.offset is None else f" at offset {either.offset}"
                    done = "added" if after else "removed"
                    yield f"{subject}: {inner} was {done}: {either.type}{at}"


def _paired_members(old: list[Member], new: list[Member]) -> list[tuple[Any, Any]]:
    """A member is the same one if it has kept its name, or else its place."""
    members = (*old, *new)
    keys: list[Callable[[Member], Hashable]] = [
        lambda each: each.name and each.key,
        lambda each: each.offset,
    ]
    # Only where names or offsets are missing can the rest be the same members in other places.
    if not all(each.name and each.offset is not None for each in members):
        keys.append(lambda _: "any")
    return paired(old, new, *keys)


def _alike(old: Type, new: Type) -> bool:
    """A vector, a matrix or an image is named as a whole, so its element counts too."""
    pairs = [(old, new)]
    for _ in range(2):
        old, new = pairs[-1]
        if (
            old.kind in ("vector", "matrix", "image", "sampled_image")
            and old.element
            and new.element
        ):
            pairs.append((old.element, new.element))
    fields = _IDENTITY.split()
    return all(getattr(old, name) == getattr(new, name) for old, new in pairs for name in fields)


def _replaced(old: Type, new: Type, where: str) -> Iterator[str]:
    details = list(changed(old, new, _IDENTITY, where)) if str(old) == str(new) else []
    yield from details or [f"{where}: the type changed from {old} to {new}"]


def _shortened(path: str) -> str:
    return path if len(path) <= 4 * MAX_QUOTED else f"...{path[-2 * MAX_QUOTED :]}"


def changed(old: object, new: object, fields: str, subject: str) -> Iterator[str]:
    """A sentence for each of the named fields that differs."""
    for name in fields.split():
        before, after = getattr(old, name), getattr(new, name)
        # As text too, since a NaN equals nothing.
        if before != after and (texts := (shown(before), shown(after)))[0] != texts[1]:
            yield f"{subject}: {name.replace('_', ' ')} changed from {texts[0]} to {texts[1]}"


def paired(
    old: Sequence[Any], new: Sequence[Any], *keys: Callable[[Any], Hashable]
) -> list[tuple[Any, Any]]:
    """Pairs items by each key in turn; a key of None pairs nothing. The rest are paired with None."""
    partners: dict[int, int] = {}
    unpaired = dict.fromkeys(range(len(old)))
    for key in keys:
        candidates: dict[Hashable, deque[int]] = {}
        for index in unpaired:
            candidates.setdefault(key(old[index]), deque()).append(index)
        candidates.pop(None, None)
        for index, item in enumerate(new):
            if index not in partners and (found := candidates.get(key(item))):
                partners[index] = found.popleft()
                del unpaired[partners[index]]
    kept = [(old[partners[n]] if n in partners else None, item) for n, item in enumerate(new)]
    return [(old[index], None) for index in unpaired] + kept


def quoted(name: str | None) -> str:
    return f"'{printable(name, MAX_QUOTED)}'" if name else "unnamed"


def shown(value: object) -> str:
    if isinstance(value, ShaderStage):
        return stage_words(value) if value else "none"
    if isinstance(value, Enum):
        return value.name
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, tuple):
        return f"({', '.join(map(shown, value))})" if value else "none"
    return "none" if value is None else printable(str(value), MAX_QUOTED)
