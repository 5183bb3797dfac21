"""What a device has, and what follows from that without its saying so."""

from collections.abc import Iterable, Mapping
from typing import Any

from spvtables._assembler.targets import TARGET_ENVIRONMENTS
from spvtables._core.errors import UnknownNameError, brief
from spvtables._generated.device_rules import GUARANTEES
from spvtables._generated.vulkan import KINDS, Way

Version = tuple[int, int]
# By name. A version such as "1.2", an extension, a feature or a property is True or False. A limit
# is a number or a tuple of them, and flags are a frozenset.
Support = Mapping[str, Any]

VERSIONS: dict[str, Version] = {
    name.removeprefix("vulkan"): (int(name[-3]), int(name[-1]))
    for name in TARGET_ENVIRONMENTS
    if name.startswith("vulkan") and "spv" not in name
}


def version_of(target_env: str) -> Version:
    version = VERSIONS.get(str(target_env).removeprefix("vulkan").removesuffix("spv1.4"))
    if version is None or target_env not in TARGET_ENVIRONMENTS:
        names = ", ".join(f"vulkan{each}" for each in VERSIONS)
        raise UnknownNameError(f"{brief(target_env)} is no version of Vulkan; expected {names}")
    return version


def allows(support: Support, way: Way, amount: int = 0) -> bool:
    value = value_of(support, way)
    if value is None:
        return False
    if way[2]:
        return way[2] in value
    if isinstance(value, bool):
        return value
    return bool(value <= amount if KINDS[way[0]] == "min" else value >= amount)


def value_of(support: Support, way: Way) -> Any:
    name, index, _ = way
    value = support.get(name)
    return value if index is None or value is None else value[index]


def combined(parts: Iterable[Support], *, weakest: bool = False) -> dict[str, Any]:
    """Where parts state one thing differently, the best value counts, or else the weakest."""
    found: dict[str, Any] = {}
    for part in parts:
        for name, value in part.items():
            found[name] = _pick(name, found[name], value, weakest) if name in found else value
    return found


def completed(support: Support, version: Version, *, is_exact: bool = False) -> dict[str, Any]:
    """Adds what Vulkan guarantees. If `support` `is_exact`, what it states stands all the same."""
    found = {**support, **{name: True for name, each in VERSIONS.items() if each <= version}}
    waiting = dict(GUARANTEES)
    while ready := [causes for causes in waiting if all(map(found.get, causes))]:
        for causes in ready:
            for name, stated in waiting.pop(causes).items():
                if not (is_exact and name in support):
                    value = _as_value(stated)
                    found[name] = _pick(name, found.get(name, value), value, False)
    return found


def _as_value(stated: object) -> object:
    if isinstance(stated, str):
        return frozenset(stated.split())
    return tuple(stated) if isinstance(stated, list) else stated


def _pick(name: str, one: Any, other: Any, weakest: bool) -> Any:
    if isinstance(one, frozenset):
        return one & other if weakest else one | other
    choose = min if weakest != (KINDS.get(name) == "min") else max
    return tuple(map(choose, one, other)) if isinstance(one, tuple) else choose(one, other)
