"""What a device adds to validation."""

from collections.abc import Iterator
from pathlib import Path

import spvtables as spv
from benchmarks.measuring import Bench, Row, best_pair, timed

_LAVAPIPE = Path(__file__).parents[1] / "tests/data/device/lavapipe.json"


def shaders(bench: Bench) -> Iterator[Row]:
    device = spv.Device.load(_LAVAPIPE)
    binaries = [path.read_bytes() for path in bench.shaders]

    def without(data: bytes) -> spv.ValidationReport:
        return spv.validate(data, target_env="vulkan1.4", scalar_block_layout=True)

    valid = [data for data in binaries if without(data).ok]
    clocks = {
        "ours": timed(lambda: [spv.validate(data, device=device) for data in valid]),
        "theirs": timed(lambda: [without(data) for data in valid]),
    }
    ours, theirs = (each / len(valid) for each in best_pair(bench.rounds, *clocks.values()))
    title = f"`validate` with a device, {len(valid)} shaders"
    yield Row(title, "`validate` for Vulkan alone", ours, theirs, "ms", 1.5, 1.25)


GROUPS = (shaders,)
