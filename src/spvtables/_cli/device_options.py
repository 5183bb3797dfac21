"""The `--device` option, and the table of shaders against devices."""

from __future__ import annotations

import argparse
import os
from collections.abc import Iterable, Sequence, Sized
from typing import TYPE_CHECKING

from spvtables._cli.tables import columns

if TYPE_CHECKING:
    from spvtables._device.device import Device


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--device",
        action="append",
        default=[],
        metavar="FILE[:PROFILE]",
        help="check against a device or a profile, as `vulkaninfo --json` writes it; may be repeated",
    )


def load(options: argparse.Namespace) -> list[Device]:
    """Devices of one name, such as two drivers for one card, get their arguments as names."""
    if not options.device:
        return []
    # Imported here to save start-up time.
    from dataclasses import replace

    from spvtables._device.device import Device

    found = {each: Device.load(*_path_and_profile(each)) for each in options.device}
    names = [each.name for each in found.values()]
    return [
        replace(each, name=argument) if names.count(each.name) > 1 else each
        for argument, each in found.items()
    ]


def _path_and_profile(argument: str) -> tuple[str, str | None]:
    path, _, profile = argument.rpartition(":")
    is_whole = os.path.exists(argument) or not (os.path.exists(path) or path.endswith(".json"))
    return (argument, None) if is_whole else (path, profile)


def table(devices: Sequence[Device], rows: Iterable[tuple[str, Sequence[Sized]]]) -> str:
    """A row is a label, and the problems on each device."""
    cells = [[label, *(_verdict(len(each)) for each in problems)] for label, problems in rows]
    lines = columns([["shader", *(each.name for each in devices)], *cells])
    return "".join(f"{line.removeprefix('  ')}\n" for line in lines)


def _verdict(count: int) -> str:
    return f"{count} problem{'s' * (count > 1)}" if count else "ok"
