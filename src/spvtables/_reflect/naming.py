"""Makes names that are all different out of a module's, which may be missing or repeated."""

from collections.abc import Iterable, Sequence


class UniqueNames:
    """Hands out each name once. One that is taken gets a number: `light`, `light_2`."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._last_number = dict.fromkeys(taken, 1)

    def claim(self, wanted: str) -> str:
        name = wanted
        while name in self._last_number:
            self._last_number[wanted] += 1
            name = f"{wanted}_{self._last_number[wanted]}"
        self._last_number[name] = 1
        return name


def distinct(names: Sequence[str | None]) -> list[str]:
    """The first of each name stays as it is, and a missing one is `member_N`, by its index."""
    made_up = UniqueNames(filter(None, names))
    seen: set[str] = set()
    result = []
    for index, name in enumerate(names):
        if not name or name in seen:
            name = made_up.claim(name or f"member_{index}")
        seen.add(name)
        result.append(name)
    return result
