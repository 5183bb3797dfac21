"""Slang to SPIR-V, through the compiler that comes with slangpy. It needs no device."""

import ctypes
import tempfile
from functools import cache
from importlib.util import find_spec
from pathlib import Path


@cache
def _compiler():
    folder = Path(find_spec("slangpy").origin).parent
    library = ctypes.CDLL(str(next(folder.glob("libslang-compiler.so*"))))
    for name in ("spCreateSession", "spCreateCompileRequest", "spGetCompileRequestCode"):
        getattr(library, name).restype = ctypes.c_void_p
    library.spGetDiagnosticOutput.restype = ctypes.c_char_p
    return library, ctypes.c_void_p(library.spCreateSession(None))


def compile_slang(source):
    """The module of a compute shader whose entry point is `main`."""
    library, session = _compiler()
    request, size = ctypes.c_void_p(library.spCreateCompileRequest(session)), ctypes.c_size_t()
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "shader.slang")).write_text(source)
        words = [bytes(path), *b"-entry main -stage compute -target spirv".split()]
        library.spProcessCommandLineArguments(
            request, (ctypes.c_char_p * len(words))(*words), len(words)
        )
        if library.spCompile(request):
            raise ValueError(library.spGetDiagnosticOutput(request).decode())
    return ctypes.string_at(
        library.spGetCompileRequestCode(request, ctypes.byref(size)), size.value
    )
