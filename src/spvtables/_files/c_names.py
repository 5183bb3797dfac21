"""Which names an array may have in C and in C++."""

import re

_IDENTIFIER = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
# C's keywords, and what the compiler or <stdint.h> may define.
_RESERVED = re.compile(
    r"_[A-Z_]\w*|u?int\w*_t|U?INT\w*_(?:MIN|MAX|C|WIDTH)"
    r"|(?:SIZE|PTRDIFF|WCHAR|WINT|SIG_ATOMIC)_(?:MIN|MAX|WIDTH)"
    r"|alignas|alignof|asm|auto|bool|break|case|char|const|constexpr|continue|default|do|double"
    r"|else|enum|extern|false|float|for|goto|if|inline|int|linux|long|nullptr|register|restrict"
    r"|return|short|signed|sizeof|static|static_assert|struct|switch|thread_local|true|typedef"
    r"|typeof|typeof_unqual|union|unix|unsigned|void|volatile|while"
)
# C allows these, but nearly every program or some platform already has them.
TAKEN = frozenset(
    "main errno NULL size_t ptrdiff_t wchar_t wint_t max_align_t nullptr_t i386 WIN32 WIN64".split()
)
TAKEN_IN_CPP = frozenset("""
    and and_eq bitand bitor catch char8_t char16_t char32_t class co_await co_return co_yield compl
    concept const_cast consteval constinit contract_assert decltype delete dynamic_cast explicit
    export friend mutable namespace new noexcept not not_eq operator or or_eq private protected
    public reinterpret_cast requires static_cast std template this throw try typeid typename using
    virtual xor xor_eq
""".split())


def is_c_name(name: str) -> bool:
    return bool(_IDENTIFIER.fullmatch(name)) and not _RESERVED.fullmatch(name)


def name_after(file_name: str) -> str:
    """A name that is free in both languages, such as `blur_spv` for `blur.spv`."""
    name = re.sub(r"[^A-Za-z0-9]", "_", file_name).strip("_")
    is_free = is_c_name(name) and name not in TAKEN and name not in TAKEN_IN_CPP
    return name if is_free else f"spirv_{name}".rstrip("_")
