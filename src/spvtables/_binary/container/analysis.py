"""The one way in which what is known about a module stays right as the module is edited."""

from __future__ import annotations

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any, Self

    from spvtables._binary.instruction import Instruction


class Analysis:
    """Something worked out from a module, and kept with it. Its constructor takes the module.

    After each change the module calls `follow`, and drops the analysis unless that returns True.
    So ask `of` again after an edit, and never clear anything by hand. A change that replaces
    most of the module drops every analysis.
    """

    def __init__(self, module: Any) -> None:
        pass

    @classmethod
    def of(cls, module: Any) -> Self:
        """The module's analysis of this class, made now if it has none."""
        found: Self | None = module._analyses.get(cls)
        if found is None:
            found = module._analyses[cls] = cls(module)
        return found

    def follow(self, added: Sequence[Instruction], removed: Sequence[Instruction]) -> bool:
        """Take in a change that has just been made, and say whether the analysis still holds."""
        return False
