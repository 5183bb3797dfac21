"""Loads the descriptors of one table at a time, on first use."""

from functools import cache
from importlib import import_module
from typing import Any

from spvtables._core.descriptors import Descriptor, EnumerantInfo
from spvtables._generated.descriptors import MODULES


@cache
def descriptors_of(table: str) -> dict[int | str, Any]:
    """A table's descriptors by name, alias and number."""
    found: dict[int | str, Descriptor] = {}
    for module in MODULES.get(table, ()):
        for info in import_module(f"spvtables._generated.descriptors.{module}").DESCRIPTORS[table]:
            found.update(dict.fromkeys((info.name, *info.aliases), info))
            found[int(info.value if isinstance(info, EnumerantInfo) else info.opcode)] = info
    return found
