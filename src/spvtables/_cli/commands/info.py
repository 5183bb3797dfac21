"""Show a module's header, interface and opcode counts."""

import argparse

from spvtables._cli import streams


def configure(parser: argparse.ArgumentParser) -> None:
    streams.add_single_input(parser, "a module")
    parser.add_argument("--json", action="store_true", help="print JSON, for scripts")


def run(options: argparse.Namespace) -> int:
    import json

    from spvtables._cli.summary import summarise
    from spvtables._cli.summary_text import as_text

    summary = summarise(streams.read_module(options.input, options))
    text = json.dumps(summary, indent=2) if options.json else as_text(summary)
    streams.write(streams.STANDARD_STREAM, text + "\n")
    return 0
