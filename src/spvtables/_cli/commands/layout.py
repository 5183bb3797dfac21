"""Show where each member of a block lies, or write the blocks as a C header."""

import argparse
import json
from typing import Any

from spvtables._cli import spec_options, streams
from spvtables._cli.block_tables import Block, MemberRows, blocks_of
from spvtables._cli.sections import Section, as_sections, table
from spvtables._core.errors import SpirvError, UnknownNameError, brief, printable, suggestion
from spvtables._core.limits import MAX_NESTED_ROWS
from spvtables._reflect.cuts import sign_of_a_cut
from spvtables._reflect.host.c_header import Header
from spvtables._reflect.host.errors import LayoutError
from spvtables._reflect.host.shapes import Shape, Shapes, open_end, pointees
from spvtables._reflect.language import indexes_rows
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
    if sign := sign_of_a_cut(module):
        raise SpirvError(f"the module seems cut short, so blocks may be missing: {sign}")
    face = reflect(module, spec_constants=dict(options.spec))
    blocks, file = _chosen(blocks_of(face), options.block), streams.display_name(options.input)
    shapes, laid_out = Shapes(), []
    for block in blocks:
        try:
            laid_out.append((block, shapes.of(block.type)))
        except LayoutError as error:
            streams.say(f"{file}: error: {block.type}: {error}")
    is_whole = len(laid_out) == len(blocks)
    if not blocks:
        streams.say(f"{file}: warning: the module has no blocks")
    # A header that lacks a block must not replace one that has it.
    if is_whole or not options.output:
        if options.c:
            header = Header(options.prefix)
            header.add_blocks(shapes, {shape: None for _, shape in laid_out})
            text = header.text()
        else:
            described = _described(shapes, laid_out, MemberRows(by_rows=indexes_rows(module)))
            text = json.dumps(described, indent=2) + "\n" if options.json else _text(described)
        streams.write(options.output or streams.STANDARD_STREAM, text)
    return 0 if is_whole else 1


def _chosen(blocks: list[Block], names: list[str] | None) -> list[Block]:
    known = {name for block in blocks for name in (block.name, block.type.name) if name}
    for name in names or ():
        if name not in known:
            raise UnknownNameError(
                f"there is no block {brief(name)}{printable(suggestion(name, known))}"
            )
    return [each for each in blocks if not names or each.name in names or each.type.name in names]


def _described(
    shapes: Shapes, blocks: list[tuple[Block, Shape]], rows: MemberRows
) -> list[dict[str, Any]]:
    """`same_as` numbers an earlier block with the same members, which are repeated up to a limit."""
    reached = pointees(shapes, [shape for _, shape in blocks])
    blocks = blocks + [(Block(None, each.type, "through a pointer"), each) for each in reached]
    described, firsts, repeats_left = [], dict[Shape, int](), MAX_NESTED_ROWS
    for number, (block, shape) in enumerate(blocks):
        is_repeat = firsts.setdefault(shape, number) != number
        repeats_left -= len(rows.of(shape)) * is_repeat
        described.append(
            {
                "name": block.name,
                "type": str(block.type),
                "place": block.place,
                "size": shape.size,
                "stride": end[1].stride if (end := open_end(shape)) else None,
                "members": None if is_repeat and repeats_left < 0 else rows.of(shape),
                "same_as": firsts[shape] if is_repeat else None,
            }
        )
    return described


def _text(blocks: list[dict[str, Any]]) -> str:
    return as_sections(_section(each, blocks) for each in blocks) + "\n" if blocks else ""


def _section(block: dict[str, Any], blocks: list[dict[str, Any]]) -> Section:
    more = f", and {block['stride']} for each element" if block["stride"] else ""
    title = f"{_name(block)}: {block['size']} bytes{more}"
    if block["same_as"] is not None:
        return title, [[f"the same members as {_name(blocks[block['same_as']])}"]]
    return (
        table(title, block["members"], _COLUMNS) if block["members"] else (title, [["no members"]])
    )


def _name(block: dict[str, Any]) -> str:
    name = f" {block['name']}" if block["name"] not in (None, block["type"]) else ""
    return f"{block['type']}{name} ({block['place']})"
