"""The friendly names of a `Module` that is being edited, for `module.format` and for messages."""

from __future__ import annotations

from threading import Lock

from spvtables._binary.codec import encode
from spvtables._binary.container.analysis import Analysis
from spvtables._binary.container.index import by_result
from spvtables._binary.instruction import Instruction
from spvtables._binary.module import Module
from spvtables._binary.words import framing
from spvtables._disassembler.claims import Claims, by_named_id
from spvtables._disassembler.general_printer import format_any
from spvtables._disassembler.names import choose_names
from spvtables._disassembler.outline import Outline

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from spvtables._disassembler.general_printer import Names


def format_in_module(module: Module, instruction: Instruction) -> str:
    return format_any(instruction.words, instruction._context, names_of(module))


def friendly_name(module: Module, id: int) -> str:
    """What `format_in_module` prints for an id, less the percent sign."""
    return names_of(module).get(id) or str(id)


def names_of(module: Module) -> Names:
    return _ModuleNames.of(module).current(module)


class _ModuleNames(Analysis):
    """The disassembler's names until the first edit, and from then on claims that follow edits.

    Claims take three times as long to set up, which a module that is only read is spared.
    """

    def __init__(self, module: Module) -> None:
        outline = Outline(framing.as_words(encode(module))[0])
        self._unedited: Names | None = choose_names(outline, skip_malformed=True)
        self._claims: Claims | None = None
        self._edited: set[int] = set()
        self._catching_up = Lock()  # Several threads may read a module at once.

    def follow(self, added: Sequence[Instruction], removed: Sequence[Instruction]) -> bool:
        self._unedited = None
        if self._claims is not None:
            for instruction in (*added, *removed):
                self._edited.update(by_result(instruction) or by_named_id(instruction))
        return True

    def current(self, module: Module) -> Names:
        if self._unedited is not None:
            return self._unedited
        with self._catching_up:
            if self._claims is None:
                self._claims = Claims(module)
            elif self._edited:
                self._claims.revise(self._edited)
                self._edited = set()
            return self._claims
