"""Pull every module out of a larger file."""

import argparse
import os

from spvtables._cli import streams
from spvtables._core.errors import SpirvError
from spvtables._files.search import scan


def configure(parser: argparse.ArgumentParser) -> None:
    streams.add_single_input(parser, "an executable, a cache, a header, or modules in a row")
    outputs = parser.add_mutually_exclusive_group()
    outputs.add_argument("-o", "--output", metavar="FILE", help="where there is just one module")
    outputs.add_argument(
        "--out-dir", default=os.curdir, metavar="FOLDER", help="for INPUT.0.spv, INPUT.1.spv, ..."
    )


def run(options: argparse.Namespace) -> int:
    found = list(scan(streams.read(options.input, options), options.encoding))
    whole = [(place, binary) for place, binary in found if binary]
    if not whole:
        reason = f"the module {found[0][0]} is cut short" if found else "it holds no module"
        raise SpirvError(reason)
    if options.output is not None and len(whole) > 1:
        raise SpirvError(f"it holds {len(whole)} modules; use --out-dir in place of -o")
    for place, binary in found:
        if not binary:
            name = streams.display_name(options.input)
            streams.say(f"{name}: warning: the module {place} is cut short")
    if options.output is not None:
        streams.write(options.output, whole[0][1])
        return 0

    os.makedirs(options.out_dir, exist_ok=True)
    is_stdin = options.input == streams.STANDARD_STREAM
    stem = "stdin" if is_stdin else os.path.basename(options.input)
    lines = []
    for number, (place, binary) in enumerate(whole):
        padded = str(number).zfill(len(str(len(whole) - 1)))
        path = os.path.join(options.out_dir, f"{stem}.{padded}.spv")
        streams.write(path, binary)
        lines.append(f"{streams.display_name(path)}: {len(binary)} bytes {place}\n")
    streams.write(streams.STANDARD_STREAM, "".join(lines))
    return 0
