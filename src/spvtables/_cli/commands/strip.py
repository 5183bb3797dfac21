"""Remove names, lines, source text and debug information."""

import argparse
import sys

import spvtables
from spvtables._cli import batch, streams, terminal


def configure(parser: argparse.ArgumentParser) -> None:
    batch.configure(parser, ".spv", "standard output, unless it is a terminal")


def run(options: argparse.Namespace) -> int:
    if not options.output and options.out_dir is None and terminal.is_terminal(sys.stdout):
        raise streams.UsageError("say where the binary goes with -o, which may name the input")
    return batch.run(options, _convert, (".spv", ".spv"), streams.STANDARD_STREAM)


def _convert(path: str, options: argparse.Namespace) -> tuple[bytes, list[str]]:
    module = streams.read_module(path, options)
    spvtables.edit.strip_debug(module)
    return spvtables.encode(module), []
