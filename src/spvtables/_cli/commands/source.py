"""List or write out the source files that a module holds."""

import argparse
import os
from pathlib import Path

from spvtables._analysis.source.files import SourceFile, source_files
from spvtables._cli import streams
from spvtables._cli.source_paths import safe_paths
from spvtables._cli.streams import STANDARD_STREAM
from spvtables._core.errors import SpirvError, brief, printable, suggestion

_NO_SOURCE = "it holds no source text; glslang embeds that with -g or -gVS"


def configure(parser: argparse.ArgumentParser) -> None:
    streams.add_single_input(parser, "a module")
    parser.add_argument("--file", type=str, metavar="NAME", help="print the text of this file")
    outputs = parser.add_mutually_exclusive_group()
    outputs.add_argument("-o", "--output", metavar="FILE", help="write the text of one file here")
    outputs.add_argument("--out-dir", metavar="FOLDER", help="write the files below this folder")
    parser.add_argument("--force", action="store_true", help="replace other text in --out-dir")


def run(options: argparse.Namespace) -> int:
    files = source_files(streams.read_module(options.input, options))
    if options.file is None and options.output is None and options.out_dir is None:
        if not files:
            streams.say(f"{streams.display_name(options.input)}: note: {_NO_SOURCE}")
        streams.write(STANDARD_STREAM, "".join(_summary(file.name, file) for file in files))
        return 0
    if not files:
        raise SpirvError(_NO_SOURCE)
    if options.file is not None:
        files = _named(files, options.file)
    if options.out_dir is not None:
        _write_below(Path(options.out_dir), files, replace=options.force)
    elif len(files) > 1:
        advice = "--out-dir" if options.file else "--file NAME or --out-dir"
        raise SpirvError(f"there are {len(files)} source files to write; use {advice}")
    else:
        streams.write(options.output or STANDARD_STREAM, files[0].text)
    return 0


def _named(files: list[SourceFile], wanted: str) -> list[SourceFile]:
    """The files of just that name, or else those whose path ends with it."""
    endings = (f"/{wanted}", f"\\{wanted}")
    found = [file for file in files if file.name == wanted]
    found = found or [file for file in files if file.name.endswith(endings)]
    if not found:
        hint = suggestion(wanted, [printable(file.name) for file in files])
        raise SpirvError(f"it holds no source file named {brief(wanted)}{hint}")
    return found


def _write_below(folder: Path, files: list[SourceFile], *, replace: bool) -> None:
    paths = [folder.joinpath(*parts) for parts in safe_paths(file.name for file in files)]
    for path, file in zip(paths, files, strict=True):
        shown = printable(str(path))
        if not Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder)):
            raise SpirvError(f"a link leads {shown} out of the folder, so nothing was written")
        if path.exists() and not path.is_file():
            raise SpirvError(f"{shown} is there already and is not a file")
        # The module chose this name, and the user may keep something else under it.
        if path.exists() and not replace and path.read_bytes() != _bytes_of(file):
            raise SpirvError(f"{shown} is there already with other text; --force replaces it")
    for path, file in zip(paths, files, strict=True):
        path.parent.mkdir(parents=True, exist_ok=True)
        streams.write(str(path), file.text)
        streams.write(STANDARD_STREAM, _summary(str(path), file))


def _summary(name: str, file: SourceFile) -> str:
    data = _bytes_of(file)
    count = len(data.splitlines())
    return (
        f"{printable(name) or '(unnamed)'}: {count} line{'s' * (count != 1)}, {len(data)} bytes\n"
    )


def _bytes_of(file: SourceFile) -> bytes:
    return file.text.encode("utf-8", "surrogateescape")
