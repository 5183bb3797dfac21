"""Versions, extensions, features and limits as Vulkan spells them."""

from collections.abc import Iterable

from spvtables._core.errors import printable
from spvtables._device.support import Support, value_of
from spvtables._generated.device_rules import GUARANTEES
from spvtables._generated.vulkan import KINDS, PROVIDERS, STRUCTURES, Way
from spvtables._validate.context import either

_KINDS = {"feature": "feature", "bool": "property", "flags": "property"}


def kind_of(name: str) -> str:
    """One of version, extension, feature, property and limit."""
    if name in KINDS:
        return _KINDS.get(KINDS[name], "limit")
    return "version" if name[0].isdigit() else "extension"


def spelled(way: Way) -> str:
    """Where the name alone would mean another structure's member, the structure precedes it."""
    name, index, _ = way
    structures = PROVIDERS.get(name, {}).values()
    if structures and not any(name in STRUCTURES[each] for each in structures):
        structure = next(iter(structures))
        own = next(own for own, each in STRUCTURES[structure].items() if each == name)
        name = f"{structure}::{own}"
    return name if index is None else f"{name}[{index}]"


def bound(way: Way, amount: int) -> str:
    """Such as "maxPushConstantsSize >= 192", or a property with its flag; else just the name."""
    if kind_of(way[0]) == "limit":
        return f"{spelled(way)} {'<=' if KINDS[way[0]] == 'min' else '>='} {amount}"
    return f"{way[2]} in {spelled(way)}" if way[2] else spelled(way)


def needed(ways: Iterable[Way], amount: int) -> str:
    """The end of a sentence whose subject has the need."""
    phrases = []
    for way in ways:
        kind, text = kind_of(way[0]), bound(way, amount)
        article = "Vulkan " if kind == "version" else f"the {kind} "
        phrases.append(text if kind == "limit" or way[2] else article + text)
    return f"needs {either(phrases)}" if phrases else "is not available in Vulkan"


def shortfall(ways: tuple[Way, ...], support: Support, device: str, version: str) -> str:
    """What follows `needed`, for a device that has none of the ways."""
    if not ways:
        return ""
    measured = [way for way in ways if way[2] or kind_of(way[0]) == "limit"]
    values = dict.fromkeys(_shown(value_of(support, way)) for way in measured)
    if measured and any(values):
        return f", but {device} has {' and '.join(filter(None, values))}"
    if any(kind_of(way[0]) == "version" for way in ways):
        return f", but {device} has {'only ' * (len(ways) > 1)}Vulkan {version}"
    if not measured:
        return f", which {device} lacks"
    bringers = (
        f"; that comes with the feature {causes[0]}"
        for causes, values in GUARANTEES.items()
        if measured[0][0] in values and kind_of(causes[0]) == "feature"
    )
    return f", which {device} does not state{next(bringers, '')}"


def _shown(value: object) -> str:
    if isinstance(value, frozenset):
        return ", ".join(sorted(map(printable, value))) or "none"
    return "" if value is None else str(value)
