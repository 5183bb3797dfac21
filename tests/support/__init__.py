"""What the tests share."""

import os
import shutil
import struct
import subprocess
import sys
from pathlib import Path

import spvtables as spv

ROOT = Path(__file__).parent.parent.parent
DATA = ROOT / "tests" / "data"
EXAMPLE_SHADERS = ROOT / "examples" / "shaders"
CLEAN = (DATA / "forms" / "clean.spv").read_bytes()
MAGIC = struct.unpack_from("<I", CLEAN)[0]
SHADERS = sorted([*DATA.glob("shaders/*.spv"), *EXAMPLE_SHADERS.glob("*.spv")])
EDGES = sorted(DATA.glob("edges/*.spv"))


def binary(*instructions, version=0x10600, bound=100):
    """A module from (opcode, word, ...) tuples, made without the code under test."""
    words = [MAGIC, version, 0, bound, 0]
    for opcode, *rest in instructions:
        words += [len(rest) + 1 << 16 | opcode, *rest]
    return struct.pack(f"<{len(words)}I", *words)


def words_of(data):
    return list(struct.unpack(f"<{len(data) // 4}I", data))


def module_of(text, **options):
    return spv.decode(spv.assemble(text, preserve_numeric_ids=True, **options))


def lines_of(module):
    return [str(instruction) for instruction in module]


def rebuilt(module):
    """Each instruction made again from its typed operands."""
    return [
        module.make(each.opcode, each.operands, type_id=each.type_id, result_id=each.result_id)
        for each in module
    ]


def run_python(*arguments, source=ROOT / "src", **options):
    """A fresh interpreter that finds the package in `source`."""
    environment = {**os.environ, "PYTHONPATH": str(source), **options.pop("env", {})}
    options.setdefault("capture_output", "stdout" not in options)
    return subprocess.run([sys.executable, *map(str, arguments)], env=environment, **options)


def start_python(*arguments, **options):
    """Like `run_python`, but gives the running process."""
    environment = {**os.environ, "PYTHONPATH": str(ROOT / "src")}
    return subprocess.Popen([sys.executable, *map(str, arguments)], env=environment, **options)


def run_example(name, *arguments):
    result = run_python(ROOT / "examples" / name, *arguments, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


def copy_project(target, *folders):
    for folder in folders:
        shutil.copytree(
            ROOT / folder, target / folder, ignore=shutil.ignore_patterns("__pycache__")
        )
    return target
