"""Disassemble a module, as spirv-dis does."""

from __future__ import annotations

import sys

import spvtables
from spvtables._cli import batch, streams, terminal
from spvtables._cli.streams import STANDARD_STREAM

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    import argparse

_FLAGS = {
    "--raw-id": "print ids as numbers, not as friendly names",
    "--stable-names": "name ids by content and position, for a small text diff of two builds",
    "--no-indent": "do not align the opcodes",
    "--no-header": "leave out the header comments",
    "--offsets": "show each instruction's byte offset",
    "--comment": "add headings, and repeat decorations in comments",
    "--nested-indent": "indent blocks by their structured control flow",
    "--reorder-blocks": "print blocks in the order of their control flow",
    "--source": "show each line of the shader's source above its instructions",
    "--color": "use colour (the default on a terminal, unless NO_COLOR is set)",
    "--no-color": "use no colour, whatever --color says",
    "--handle-unknown-opcodes": "print what does not fit the grammar as OpUnknown",
    "--exact": "print text from which `as --exact` restores every byte",
}


def configure(parser: argparse.ArgumentParser) -> None:
    batch.configure(parser, ".spv", "standard output")
    for flag, meaning in _FLAGS.items():
        parser.add_argument(flag, action="store_true", help=meaning)
    parser.add_argument(
        "--function", metavar="NAME", help="print only this function and what it needs"
    )


def run(options: argparse.Namespace) -> int:
    to_stdout = options.out_dir is None and options.output in (None, STANDARD_STREAM)
    may_color = to_stdout and not options.no_color
    options.color = may_color and (terminal.wants_color(sys.stdout) or options.color)
    return batch.run(options, _convert, (".spv", ".spvasm"), STANDARD_STREAM)


def _convert(path: str, options: argparse.Namespace) -> tuple[str, list[str]]:
    text = spvtables.disassemble(
        streams.read_binary(path, options),
        friendly_names=not options.raw_id,
        stable_names=options.stable_names,
        header=not options.no_header,
        indent=not options.no_indent,
        color=options.color,
        comment=options.comment,
        offsets=options.offsets,
        nested_indent=options.nested_indent,
        reorder_blocks=options.reorder_blocks,
        handle_unknown_opcodes=options.handle_unknown_opcodes,
        exact=options.exact,
        source=options.source,
        function=options.function,
        max_size=options.max_size,
    )
    return text, []
