"""Show where each member of a block lies, or write the blocks as a C header."""

import argparse
import json
from typing import Any

from spvtables._cli import spec_options, streams
from spvtables._cli.block_tables import Block, MemberRows, blocks_of
from spvtables._cli.sections import Section, as_sections, table
from spvtables._core.errors import UnknownNameError, brief, printable, suggestion
from spvtables._reflect.cuts import sign_of_a_cut
from spvtables._reflect.host.errors import LayoutError
from spvtables._reflect.host.layout import header_for, pointees
from spvtables._reflect.host.shapes import Shape, Shapes, open_end
from spvtables._reflect.reflection import reflect

_COLUMNS = "offset size padding name type stride? matrix_stride? major?"


def configure(parser: argparse.ArgumentParser) -> None:
    streams.add_single_input(parser, "a module")
    parser.add_argument(
        "--block",
        action="append",
        metavar="NAME",
        help="only the block with this name or this type's name; may be repeated",
    )
    forms = parser.add_mutually_exclusive_group()
    forms.add_argument("--c", action="store_true", help="print a header for C and C++")
    forms.add_argument("--json", action="store_true", help="print JSON, for scripts")
    parser.add_argument("--prefix", default="", help="put this before the name of each C struct")
    parser.add_argument("-o", "--output", metavar="FILE", help="default: standard output")
    spec_options.configure(parser)


def run(options: argparse.Namespace) -> int:
    module = streams.read_module(options.input, options)
    face = reflect(module, spec_constants=dict(options.spec))
    blocks, file = _chosen(blocks_of(face), options.block), streams.display_name(options.input)
    shapes, laid_out = Shapes(), []
    for block in blocks:
        try:
            laid_out.append((block, shapes.of(block.type)))
        except LayoutError as error:
            streams.say(f"{file}: error: {block.type}: {error}")
    is_whole = len(laid_out) == len(blocks)
    if sign := sign_of_a_cut(module):
        streams.say(f"{file}: warning: the module seems cut short: {sign}")
    elif not blocks:
        streams.say(f"{file}: warning: the module has no blocks")
    # A header that lacks a block must not replace one that has it.
    if is_whole or not options.output:
        streams.write(options.output or streams.STANDARD_STREAM, _text(shapes, laid_out, options))
    return 0 if is_whole else 1


def _chosen(blocks: list[Block], names: list[str] | None) -> list[Block]:
    known = {name for block in blocks for name in (block.name, block.type.name) if name}
    for name in names or ():
        if name not in known:
            raise UnknownNameError(
                f"there is no block {brief(name)}{printable(suggestion(name, known))}"
            )
    return [each for each in blocks if not names or each.name in names or each.type.name in names]


def _text(shapes: Shapes, blocks: list[tuple[Block, Shape]], options: argparse.Namespace) -> str:
    roots = [shape for _, shape in blocks]
    if options.c:
        return header_for(shapes, dict.fromkeys(roots), options.prefix)
    blocks = blocks + [
        (Block(None, each.type, "through a pointer"), each) for each in pointees(shapes, roots)
    ]
    rows = MemberRows()
    described = [
        {
            "name": block.name,
            "type": str(block.type),
            "place": block.place,
            "size": shape.size,
            "stride": end[1].stride if (end := open_end(shape)) else None,
            "members": rows.of(shape),
        }
        for block, shape in blocks
    ]
    if options.json:
        return json.dumps(described, indent=2) + "\n"
    return as_sections(map(_section, described)) + "\n" if described else ""


def _section(block: dict[str, Any]) -> Section:
    name = f" {block['name']}" if block["name"] not in (None, block["type"]) else ""
    more = f", and {block['stride']} for each element" if block["stride"] else ""
    title = f"{block['type']}{name} ({block['place']}): {block['size']} bytes{more}"
    return (
        table(title, block["members"], _COLUMNS) if block["members"] else (title, [["no members"]])
    )
