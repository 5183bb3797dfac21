"""Lets pickles name a class by its public path, so that its file is free to move."""

from __future__ import annotations

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from typing import TypeVar

    Class = TypeVar("Class", bound=type)


def public(cls: Class) -> Class:
    """Marks a class that `spvtables` exports. It goes above `@dataclass`."""
    cls.__module__ = "spvtables"
    return cls


def public_in_grammar(cls: Class) -> Class:
    """Marks a class that `spvtables.grammar` exports."""
    cls.__module__ = "spvtables.grammar"
    return cls
