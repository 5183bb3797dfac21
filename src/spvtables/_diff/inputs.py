"""Makes what is to be compared out of what the caller gave."""

from __future__ import annotations

from typing import TYPE_CHECKING

from spvtables._binary.codec import decode
from spvtables._binary.module import Module
from spvtables._binary.tables.known import OP
from spvtables._core.errors import EditError
from spvtables._edit.strip import strip_debug
from spvtables._generated.roles import DEBUG

if TYPE_CHECKING:
    from spvtables._binary.words.framing import Binary


def as_module(data: Module | Binary) -> Module:
    return data if isinstance(data, Module) else decode(data)


def without_debug(module: Module) -> Module:
    stripped = module.copy()
    try:
        strip_debug(stripped)
    except EditError:
        # Something that stays may use the debug sets, so only what defines no id can go.
        stripped[:] = [each for each in module if each._number not in DEBUG - {OP.String}]
    return stripped
