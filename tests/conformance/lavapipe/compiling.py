"""GLSL and HLSL to SPIR-V, through glslang."""

import subprocess
import tempfile
from functools import cache
from pathlib import Path

from .prefixes import prefix


@cache
def compile_glsl(source, stage="comp", *flags, target="vulkan1.2"):
    """The module's bytes. `flags` go to glslang, such as `-g`, or `-D` for HLSL."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, f"shader.{stage}").write_text(source)
        command = [prefix("GLSLANG") / "bin/glslang", "--target-env", target, *flags]
        done = subprocess.run(
            [*command, f"shader.{stage}", "-o", "out.spv"],
            cwd=folder,
            capture_output=True,
            text=True,
        )
        if done.returncode:
            raise ValueError(f"glslang refuses:\n{done.stdout}{done.stderr}\n{source}")
        return Path(folder, "out.spv").read_bytes()
