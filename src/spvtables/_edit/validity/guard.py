"""Checks a module after its edits, and undoes them if they have made it invalid."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress

from spvtables._binary.container.analysis import Analysis
from spvtables._binary.instruction import Instruction
from spvtables._binary.module import Module, checked_module
from spvtables._core.errors import EditError
from spvtables._edit.declaring import declare_for_an_edit
from spvtables._edit.validity.standard import Standard, standard_of

# A loop of edits on an invalid module would be quadratic if each asked whether it is valid yet. So
# the asking may read the module this many times and this many instructions, and more for each edit.
_FREE_READINGS, _FREE_INSTRUCTIONS, _INSTRUCTIONS_PER_EDIT = 4, 20_000, 16


class Pending:
    """Edits that are not checked yet. `standard` is None if they never will be."""

    def __init__(self, standard: Standard | None, *, follows_version: bool = True) -> None:
        self.standard = standard
        self.follows_version = follows_version
        self.may_declare = False
        self.advice = ""


# By `id()` of the module, since an edit may drop all that a module keeps.
_pending: dict[int, Pending] = {}


class _Effort(Analysis):
    """The instructions that have been read only to find the module invalid, less the allowance."""

    def __init__(self, module: Module) -> None:
        self.wasted = 0

    def follow(self, added: Sequence[Instruction], removed: Sequence[Instruction]) -> bool:
        return True


def together(module: Module, *, allow_invalid: bool = False) -> AbstractContextManager[None]:
    """`with edit.together(module):` makes the changes in its block one edit, checked at the end.

    So a step may leave the module invalid if a later one mends that. If the block raises, the
    module is as it was before the block.

    Args:
        module: The module to change.
        allow_invalid: Check nothing and declare nothing, not even at the end.

    Raises:
        EditError: The module was valid before the block, and would not be after it.
    """
    if is_deferred(checked_module(module)):
        return module._transaction()
    return held_to(module, Pending(None if allow_invalid else standard_of(module)))


def is_deferred(module: Module) -> bool:
    return id(module) in _pending


@contextmanager
def kept_valid(module: Module, *, declares: bool = False) -> Iterator[None]:
    """Around one edit. One that `declares` gets the capabilities and extensions that it needs."""
    if is_deferred(module):
        yield
        _pending[id(module)].may_declare |= declares
        return
    with held_to(module, pending := Pending(_standard_if_affordable(module))):
        pending.may_declare = declares
        yield


@contextmanager
def held_to(module: Module, pending: Pending) -> Iterator[None]:
    version = module._header.version
    _pending[id(module)] = pending
    try:
        with module._transaction():
            yield
            if standard := pending.standard:
                if pending.follows_version:
                    standard = standard.moved(version, module._header.version)
                _check(module, standard, pending)
    finally:
        del _pending[id(module)]


def _check(module: Module, standard: Standard, pending: Pending) -> None:
    faults = standard.faults(module)
    if faults and pending.may_declare:
        with suppress(EditError):  # The faults say more than its message.
            declare_for_an_edit(module, standard.target_env)
        faults = standard.faults(module)
    if faults:
        api = f" for {standard.target_env}" if standard.target_env else ""
        raise EditError(f"the edited module is not valid{api}: {faults[0]}{pending.advice}")


def _standard_if_affordable(module: Module) -> Standard | None:
    effort = _Effort.of(module)
    effort.wasted -= _INSTRUCTIONS_PER_EDIT
    if effort.wasted > _FREE_READINGS * len(module) + _FREE_INSTRUCTIONS:
        return None
    standard = standard_of(module)
    effort.wasted = 0 if standard else effort.wasted + len(module)
    return standard
