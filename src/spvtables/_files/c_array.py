"""Writes a module as a C array."""

from __future__ import annotations

import re
from struct import iter_unpack
from typing import TYPE_CHECKING

from spvtables._binary.codec import decode, encode
from spvtables._binary.module import Module
from spvtables._core.errors import SpirvError, brief

if TYPE_CHECKING:
    from spvtables._binary.framing import Binary

_WORDS_PER_LINE = 8
_IDENTIFIER = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
# What the compiler or <stdint.h> may define.
_RESERVED = re.compile(
    r"_[A-Z_]\w*|u?int\w*_t|U?INT\w*_(?:MIN|MAX|C|WIDTH)"
    r"|(?:SIZE|PTRDIFF|WCHAR|WINT|SIG_ATOMIC)_(?:MIN|MAX|WIDTH)"
    r"|alignas|alignof|asm|auto|bool|break|case|char|const|constexpr|continue|default|do|double"
    r"|else|enum|extern|false|float|for|goto|if|inline|int|linux|long|nullptr|register|restrict"
    r"|return|short|signed|sizeof|static|static_assert|struct|switch|thread_local|true|typedef"
    r"|typeof|typeof_unqual|union|unix|unsigned|void|volatile|while"
)


def is_c_name(name: str) -> bool:
    return bool(_IDENTIFIER.fullmatch(name)) and not _RESERVED.fullmatch(name)


def to_c_array(module: Module | Binary, *, name: str = "spirv") -> str:
    """C source that defines `name` as an array of `uint32_t`. `load` reads it back."""
    if not is_c_name(name):
        raise SpirvError(f"{brief(name)} is not a C identifier, or is one that C reserves")
    data = encode(module if isinstance(module, Module) else decode(module))
    # Read as little-endian whatever the module's order, so that it loads back to the same bytes.
    words = [f"{word:#010x}," for (word,) in iter_unpack("<I", data)]
    rows = "".join(
        f"    {' '.join(words[start : start + _WORDS_PER_LINE])}\n"
        for start in range(0, len(words), _WORDS_PER_LINE)
    )
    return f"#include <stdint.h>\n\nstatic const uint32_t {name}[] = {{\n{rows}}};\n"
