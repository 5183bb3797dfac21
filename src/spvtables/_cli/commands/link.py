"""Join modules into one, and resolve their imports against their exports."""

import argparse
import sys

import spvtables
from spvtables._cli import streams, terminal
from spvtables._cli.streams import STANDARD_STREAM, UsageError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", metavar="FILE", help="a module; - for standard input")
    parser.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        help="where the result goes (default: standard output, unless it is a terminal)",
    )
    for flag, meaning in {
        "--create-library": "keep every export, so that the result can be linked again",
        "--allow-partial-linkage": "keep an import that no module exports",
    }.items():
        parser.add_argument(flag, action="store_true", help=meaning)
    streams.add_input_options(parser)


def run(options: argparse.Namespace) -> int:
    if options.inputs.count(STANDARD_STREAM) > 1:
        raise UsageError("only one of the modules can come from standard input")
    if options.output is None and terminal.is_terminal(sys.stdout):
        raise UsageError("say where the binary goes with -o")
    modules = []
    for path in options.inputs:
        options.input = path  # So that the message of a failure names the file.
        modules.append(streams.read_module(path, options))
    options.input = None
    try:
        linked = spvtables.link(
            modules,
            create_library=options.create_library,
            allow_partial_linkage=options.allow_partial_linkage,
            names=list(map(streams.display_name, options.inputs)),
        )
    except spvtables.LinkError as error:
        for cause in str(error).split("\n"):
            streams.say(f"spvtables: error: {cause}")
        return 1
    streams.write(options.output or STANDARD_STREAM, spvtables.encode(linked))
    return 0
