"""Shaders that tests write in GLSL. Their binaries are stored, so the tests need no compiler.

With SPVTABLES_REFRESH=1 and glslang on the PATH, a missing binary is compiled. Delete the folder
first to be rid of those that no test uses.
"""

import hashlib
import os
import subprocess
import tempfile
from pathlib import Path
from textwrap import dedent

from tests.support import DATA

IS_REFRESHING = bool(os.environ.get("SPVTABLES_REFRESH"))
_FOLDER = DATA / "run" / "compiled"
# The extensions that a word in a shader asks for.
_EXTENSIONS = {
    "subgroup": [
        f"KHR_shader_subgroup_{each}"
        for each in "vote ballot arithmetic shuffle shuffle_relative clustered quad rotate".split()
    ],
    "gl_Scope": ["KHR_memory_scope_semantics"],
    "_t": ["EXT_shader_explicit_arithmetic_types"],
    "buffer_reference": ["EXT_buffer_reference"],
    "nonuniform": ["EXT_nonuniform_qualifier"],
    "scalar": ["EXT_scalar_block_layout"],
    "debugPrintf": ["EXT_debug_printf"],
    "demote": ["EXT_demote_to_helper_invocation"],
}


def glsl(source, stage="comp", flags="-g"):
    """A binary for Vulkan 1.3, whose source lines count from the first of `source`."""
    wanted = [name for word, names in _EXTENSIONS.items() if word in source for name in names]
    head = "".join(f"#extension GL_{name} : enable\n" for name in wanted)
    text = f"#version 460\n{head}#line 1\n{dedent(source).strip()}\n"
    text = source if source.startswith("#version") else text
    path = _FOLDER / f"{hashlib.sha256(f'{stage} {flags} {text}'.encode()).hexdigest()[:16]}.spv"
    if IS_REFRESHING and not path.exists():
        _FOLDER.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, f"a.{stage}").write_text(text)
            command = ["glslang", "--target-env", "vulkan1.3", *flags.split(), f"a.{stage}"]
            done = subprocess.run(
                [*command, "-o", path], cwd=folder, capture_output=True, text=True
            )
        assert done.returncode == 0, done.stdout
    return path.read_bytes()
