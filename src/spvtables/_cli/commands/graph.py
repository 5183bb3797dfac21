"""Draw the control flow of a module's functions, or their calls."""

import argparse
import os

from spvtables._analysis.control.function_names import find_function
from spvtables._binary.module import Module
from spvtables._cli import streams
from spvtables._core.limits import MAX_DRAWN_LINES
from spvtables._graphs import dot, mermaid
from spvtables._graphs.drawing import draw_calls, draw_flows
from spvtables._graphs.picture import Picture, nodes_in
from spvtables._graphs.reading import all_flows, call_graph, control_flow

_WRITERS = {"dot": dot.write, "mermaid": mermaid.write}
_MANY_NODES = 2000
_IMAGES = ("svg", "png", "pdf")
_FORMAT_OF = {".mmd": "mermaid", ".mermaid": "mermaid"} | {f".{each}": each for each in _IMAGES}


def count(text: str) -> int:
    if int(text) < 0:
        raise ValueError
    return int(text)


def configure(parser: argparse.ArgumentParser) -> None:
    streams.add_single_input(parser, "a module")
    parser.add_argument(
        "-o",
        "--output",
        default=streams.STANDARD_STREAM,
        metavar="FILE",
        help="default: standard output; a name that ends in .svg, .png or .pdf runs dot",
    )
    parser.add_argument(
        "--format",
        choices=(*_WRITERS, *_IMAGES),
        help="default: what the output's name ends in, or else dot",
    )
    parser.add_argument("--function", metavar="NAME", help="draw only this one, by name or id")
    parser.add_argument("--calls", action="store_true", help="draw which function calls which")
    parser.add_argument(
        "--max-lines",
        type=count,
        default=MAX_DRAWN_LINES,
        metavar="N",
        help="show at most this many lines of each block; 0 shows only the shape",
    )


def run(options: argparse.Namespace) -> int:
    suffix = os.path.splitext(options.output)[1].lower()
    format = options.format or _FORMAT_OF.get(suffix, "dot")
    picture = _picture(streams.read_module(options.input, options), options)
    if format in _IMAGES and (nodes := len(list(nodes_in(picture.parts)))) > _MANY_NODES:
        streams.say(
            f"{streams.display_name(options.input)}: note: dot may take minutes over {nodes:,} "
            "nodes; --function NAME draws fewer"
        )
    content = dot.render(picture, format) if format in _IMAGES else _WRITERS[format](picture)
    streams.write(options.output, content)
    return 0


def _picture(module: Module, options: argparse.Namespace) -> Picture:
    name = options.function
    if not options.calls:
        flows = all_flows(module) if name is None else [control_flow(module, name)]
        return draw_flows(flows, options.max_lines)
    graph = call_graph(module)
    if name is None:
        return draw_calls(graph, graph.functions)
    return draw_calls(graph, graph.reachable_from(find_function(module, name).id))
