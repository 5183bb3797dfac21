"""Runs Khronos's tools, and finds the inputs that were named on the command line."""

import os
import shutil
import subprocess
from functools import cache
from pathlib import Path

from tests.support import DATA, EXAMPLE_SHADERS

RELEASE = "2026.3"

_GIVEN = [Path(each) for each in os.environ.get("SPVTABLES_INPUTS", "").split(os.pathsep) if each]


def inputs(pattern, *, own=True):
    """The files that match among the given ones, and among the project's own."""
    roots = _GIVEN + [DATA / "shaders", DATA / "edges", EXAMPLE_SHADERS] * own
    found = (path for root in roots for path in (root.rglob(pattern) if root.is_dir() else [root]))
    return sorted({path for path in found if path.match(pattern)})


@cache
def tool(name):
    prefix = os.environ.get("SPIRV_TOOLS")
    path = shutil.which(name, path=prefix and str(Path(prefix, "bin")))
    done = path and subprocess.run([path, "--version"], capture_output=True, text=True)
    if not done or RELEASE not in done.stdout + done.stderr:  # spirv-opt answers on the second.
        raise RuntimeError(
            f"{name} {RELEASE} is missing: install micromamba, or set SPIRV_TOOLS to a "
            "prefix that has conda-forge's spirv-tools of that version"
        )
    return path


class Crashed(Exception):
    pass


def _run(name, data, flags):
    result = subprocess.run([tool(name), "-", *flags], input=data, capture_output=True)
    if result.returncode < 0:
        raise Crashed(name)
    return None if result.returncode else result.stdout


def disassemble(data, *flags):
    """The text, or None if the reference refuses."""
    text = _run("spirv-dis", data, flags)
    return None if text is None else text.decode("utf-8", "surrogateescape")


def assemble(text, *flags):
    return _run("spirv-as", text.encode("utf-8", "surrogateescape"), ("-o", "-", *flags))


def is_valid(data, *flags):
    try:
        return _run("spirv-val", data, flags) is not None
    except Crashed:
        return False


def binary_of(path):
    """A binary as it is, or what the reference makes of assembly; None if it refuses."""
    if path.suffix != ".spvasm":
        return path.read_bytes()
    text = text_of(path)
    return assemble(text) or assemble(text, "--target-env", "spv1.6")


def text_of(path):
    return path.read_bytes().decode("utf-8", "surrogateescape")
