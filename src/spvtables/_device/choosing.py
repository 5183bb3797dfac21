"""From needs with alternatives to one list: the version, and what to enable with it."""

from collections.abc import Sequence
from functools import cache

from spvtables._device.demands import Demand
from spvtables._device.support import VERSIONS, Version
from spvtables._generated.vulkan import DEPENDS, PROMOTED, PROVIDERS, Way

_FIRST = (1, 0)


@cache
def since(name: str) -> Version:
    """The lowest version of Vulkan with which a device can have it."""
    if name[0].isdigit():
        return int(name[0]), int(name[2:])
    if name in PROVIDERS:
        return min(map(since, PROVIDERS[name]), default=_FIRST)
    return min((max(map(since, parts)) for parts in DEPENDS.get(name, ())), default=_FIRST)


class Choice:
    """`demands` are those that apply, and `ways` holds what was chosen for each of them.

    `extensions` has those that were chosen, and those that they and the features depend on.
    """

    def __init__(self, demands: Sequence[Demand], at_least: Version) -> None:
        certain = [each for each in demands if not each.only_with]
        lowest = (min((since(way[0]) for way in each.ways), default=_FIRST) for each in certain)
        self.version = max([at_least, *lowest])
        self.extensions: set[str] = set()
        self.ways: dict[tuple[Way, ...], Way] = {}
        self._taken: set[Way] = set()
        self._choose(certain)
        names = {way[0] for way in self._taken} | set(filter(self._is_core, VERSIONS))
        self.demands = [each for each in demands if not each.only_with or each.only_with in names]
        self._choose(self.demands)

    def structure(self, name: str) -> str | None:
        """The structure that holds a feature or a property, with this version and extensions."""
        providers = PROVIDERS.get(name, {})
        at_hand = [each for each in providers if self._is_core(each)][::-1]
        at_hand += [each for each in providers if each in self.extensions]
        return next(map(providers.get, [*at_hand, *providers]), None)

    def _choose(self, demands: Sequence[Demand]) -> None:
        """Needs that leave no choice come first, since what they bring may meet the others.

        A feature does leave one: any of the extensions that bring it.
        """
        possible = {
            each.ways: [way for way in each.ways if since(way[0]) <= self.version]
            for each in demands
        }
        for ways, usable in sorted(possible.items(), key=lambda item: _freedom(item[1])):
            if usable and ways not in self.ways:
                way = self.ways[ways] = next(filter(self._is_free, usable), usable[0])
                self._taken.add(way)
                self.extensions |= self._extensions_for(way[0])

    def _is_free(self, way: Way) -> bool:
        return way in self._taken or way[0] in self.extensions or self._is_core(way[0])

    def _cost(self, extensions: set[str]) -> tuple[int, int]:
        """More devices have an extension that a version has taken in."""
        new = extensions - self.extensions
        return len(new - PROMOTED.keys()), len(new)

    def _is_core(self, name: str) -> bool:
        return name in VERSIONS and VERSIONS[name] <= self.version

    def _extensions_for(self, name: str) -> set[str]:
        """This recurses by the depth of vk.xml's dependencies, which no input changes."""
        if name in VERSIONS:
            return set()
        own, alternatives = {name}, DEPENDS.get(name, ())
        if name in PROVIDERS:
            own, alternatives = set(), tuple((each,) for each in sorted(PROVIDERS[name], key=_rank))
        found = [
            {
                extension
                for part in parts
                if not self._is_core(PROMOTED.get(part, ""))
                for extension in self._extensions_for(part)
            }
            for parts in alternatives
            if max(map(since, parts)) <= self.version
        ]
        return own | min(found, key=self._cost, default=set())


def _freedom(ways: list[Way]) -> tuple[int, bool]:
    return len(ways), any(way[0] in PROVIDERS for way in ways)


def _rank(provider: str) -> tuple[bool, bool]:
    """Khronos's extensions come before those that vendors share, and those before the rest."""
    return not provider.startswith("VK_KHR_"), not provider.startswith("VK_EXT_")
