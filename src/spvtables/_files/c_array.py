"""Writes a module as a C array."""

from __future__ import annotations

from typing import TYPE_CHECKING

from spvtables._binary.codec import decode, encode
from spvtables._binary.module import Module
from spvtables._binary.words import framing
from spvtables._core.errors import SpirvError, brief
from spvtables._files.c_names import TAKEN, TAKEN_IN_CPP, is_c_name

if TYPE_CHECKING:
    from spvtables._binary.words.framing import Binary

_WORDS_PER_LINE = 8


def to_c_array(module: Module | Binary, *, name: str = "spirv") -> str:
    """Source for C or C++ that defines an array of `uint32_t`. `load` reads it back.

    The array holds the module's word values, whatever its byte order, so it can go to a driver as
    it is.

    Args:
        module: A `Module`, or its bytes or words.
        name: The array's name. One that is taken gets an underscore: `main` becomes `main_`, and
            `class` becomes `class_` when the source is compiled as C++.

    Raises:
        SpirvError: `name` is not an identifier, or C reserves it.
        DecodeError: The bytes are not a module.
    """
    if not is_c_name(name):
        raise SpirvError(f"{brief(name)} is not a C identifier, or is one that C reserves")
    values, _ = framing.as_words(encode(module if isinstance(module, Module) else decode(module)))
    words = [f"{word:#010x}," for word in values]
    rows = "".join(
        f"    {' '.join(words[start : start + _WORDS_PER_LINE])}\n"
        for start in range(0, len(words), _WORDS_PER_LINE)
    )
    return f"#include <stdint.h>\n\n{_declaration(name)}{{\n{rows}}};\n"


def _declaration(name: str) -> str:
    declare = "static const uint32_t {}[] =".format
    if name in TAKEN:
        return f"{declare(name + '_')} "
    if name in TAKEN_IN_CPP:
        return f"#ifdef __cplusplus\n{declare(name + '_')}\n#else\n{declare(name)}\n#endif\n"
    return f"{declare(name)} "
