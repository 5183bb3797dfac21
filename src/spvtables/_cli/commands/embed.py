"""Write a module as a C array."""

import argparse
import os
import re

from spvtables._cli import streams
from spvtables._files.c_array import is_c_name, to_c_array


def configure(parser: argparse.ArgumentParser) -> None:
    streams.add_single_input(parser, "a module")
    parser.add_argument("-o", "--output", metavar="FILE", help="default: standard output")
    parser.add_argument("--name", help="the array's name (default: from the input's name)")


def run(options: argparse.Namespace) -> int:
    name = options.name
    if name is None:
        name = re.sub(r"[^A-Za-z0-9]", "_", os.path.basename(options.input)).strip("_")
        name = name if is_c_name(name) else f"spirv_{name}".rstrip("_")
    if not is_c_name(name):
        raise streams.UsageError(f"{name!r} is not a C identifier, or is one that C reserves")
    source = to_c_array(streams.read_module(options.input, options), name=name)
    streams.write(options.output or streams.STANDARD_STREAM, source)
    return 0
