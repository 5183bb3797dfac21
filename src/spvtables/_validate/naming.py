"""The names that messages give to ids."""

from collections.abc import Callable

from spvtables._binary.module import Module
from spvtables._disassembler.module_names import friendly_name


def friendly_names(module: Module) -> Callable[[int], str]:
    """The disassembler's. They are worked out at the first message, so a valid module is spared."""
    return lambda id: friendly_name(module, id)
