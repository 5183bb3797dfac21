"""Hands out distinct names, each of which depends on as little as it can."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from zlib import crc32

from spvtables._disassembler.names import take_free

# Something more that can be said of an id: numbers, text, and tuples of them.
Detail = Callable[[int], object]


def digest(*parts: object) -> int:
    """Unlike `hash`, it is the same in every run and on every machine."""
    return crc32(ascii(parts).encode())


def tagged(stem: str, number: int) -> str:
    return f"{stem}_{number & 0xFFFFF:05x}"


class Register:
    """`names` has the name of each id that has been given one."""

    def __init__(self) -> None:
        self.names: dict[int, str] = {}
        self._suffixes: dict[str, int] = {}

    def give(self, stems: Mapping[int, str], details: Iterable[Detail], *, tag_all: bool) -> None:
        """Names ids after their stems. Those with equal stems get a tag that tells them apart.

        A tag takes in one detail after another, until it is unique. So a change elsewhere renames
        an id only if it touches a detail that the id needs. Full twins are counted off in order.
        """
        keys = {id: digest(stem) for id, stem in stems.items()}
        unclear = list(stems) if tag_all else _shared(keys, list(stems))
        in_need = set(unclear)
        for detail in details:
            for id in unclear:
                keys[id] = digest(keys[id], detail(id))
            unclear = _shared(keys, unclear)
        for id, stem in stems.items():
            wanted = tagged(stem, keys[id]) if id in in_need else stem
            self.names[id] = take_free(wanted, self._suffixes)


def _shared(keys: Mapping[int, int], ids: list[int]) -> list[int]:
    counts = Counter(map(keys.__getitem__, ids))
    return [id for id in ids if counts[keys[id]] > 1]
