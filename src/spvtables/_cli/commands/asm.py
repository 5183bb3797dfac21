"""Assemble text, as spirv-as does."""

from __future__ import annotations

from spvtables._assembler.assembler import Assembly
from spvtables._assembler.targets import TARGET_ENVIRONMENTS
from spvtables._cli import batch, streams
from spvtables._core.errors import SpirvError
from spvtables._core.text import as_text
from spvtables._files.inputs import may_be_text

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    import argparse

_DEFAULT_OUTPUT = "out.spv"
_MOST_WARNINGS = 20


def configure(parser: argparse.ArgumentParser) -> None:
    batch.configure(parser, ".spvasm", _DEFAULT_OUTPUT)
    parser.add_argument(
        "--target-env",
        choices=[*TARGET_ENVIRONMENTS, ""],
        metavar="ENV",
        help=f"sets the version: {', '.join(TARGET_ENVIRONMENTS)}",
    )
    parser.add_argument(
        "--preserve-numeric-ids", action="store_true", help="keep %%12 as 12, and fill the gaps"
    )
    parser.add_argument(
        "--exact", action="store_true", help="restore every byte from the text of `dis --exact`"
    )


def run(options: argparse.Namespace) -> int:
    return batch.run(options, _convert, (".spvasm", ".spv"), _DEFAULT_OUTPUT)


def _convert(path: str, options: argparse.Namespace) -> tuple[bytes, list[str]]:
    assembly = Assembly(
        _read_text(path, options),
        options.target_env or None,
        options.preserve_numeric_ids,
        options.exact,
        options.max_size,
    )
    warnings = assembly.warnings()
    shown = [streams.describe_located(path, "warning", each) for each in warnings[:_MOST_WARNINGS]]
    if hidden := len(warnings) - len(shown):
        shown.append(f"{streams.display_name(path)}: {hidden} more warnings")
    return assembly.binary, shown


def _read_text(path: str, options: argparse.Namespace) -> str:
    data = streams.read(path, options)
    # A string may hold any number of stray bytes, but never a NUL.
    if b"\0" in data and not may_be_text(data, options.encoding):
        raise SpirvError(
            f"the input is not {options.encoding} text; for UTF-16 pass --encoding utf-16, "
            "and to read a binary module use `spvtables dis`"
        )
    return as_text(data, options.encoding)
