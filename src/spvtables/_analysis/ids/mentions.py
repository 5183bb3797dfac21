"""How a message speaks of an id."""

from spvtables._binary.module import Module
from spvtables._core.errors import brief


def named(module: Module, id: int) -> str:
    """An id for a message, with its name if it has one."""
    name = module.name_of(id)
    return f"%{id} ({brief(name)})" if name else f"%{id}"
