"""Assemble text, as spirv-as does."""

import argparse

from spvtables._assembler.assembler import Assembly
from spvtables._assembler.targets import TARGET_ENVIRONMENTS
from spvtables._cli import batch, streams
from spvtables._files.inputs import as_text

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
    text = as_text(streams.read(path, options), options.encoding)
    assembly = Assembly(
        text,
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
