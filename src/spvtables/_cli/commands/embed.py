"""Write a module as an array for C or C++."""

import argparse
import os

from spvtables._cli import streams
from spvtables._files import c_names
from spvtables._files.c_array import to_c_array


def configure(parser: argparse.ArgumentParser) -> None:
    streams.add_single_input(parser, "a module")
    parser.add_argument("-o", "--output", metavar="FILE", help="default: standard output")
    parser.add_argument("--name", help="the array's name (default: from the input's name)")


def run(options: argparse.Namespace) -> int:
    name = options.name
    if name is None:
        name = c_names.name_after(os.path.basename(options.input))
    if not c_names.is_c_name(name):
        raise streams.UsageError(f"{name!r} is not a C identifier, or is one that C reserves")
    source = to_c_array(streams.read_module(options.input, options), name=name)
    streams.write(options.output or streams.STANDARD_STREAM, source)
    if name in c_names.TAKEN or name in c_names.TAKEN_IN_CPP:
        where = "" if name in c_names.TAKEN else " in C++"
        streams.say(f"spvtables: warning: {name!r} is taken{where}, so the array is {name}_{where}")
    return 0
