"""Measures whichever spvtables it finds, for `baseline_rows.py`, which sends it pickles.

The first names the inputs, and is answered with the unit of each row. Each later one is a row's
title, and is answered with one measurement.
"""

import pickle
import sys
import tempfile
from pathlib import Path

from benchmarks import own_work
from benchmarks.measuring import timed


def answer(value: object) -> None:
    pickle.dump(value, sys.stdout.buffer)
    sys.stdout.buffer.flush()


def main(scratch: Path) -> None:
    module, shaders = pickle.load(sys.stdin.buffer)
    data = module.read_bytes()
    clocks = {
        **own_work.text_clocks(data),
        **own_work.codec_clocks(data),
        own_work.SHADERS: own_work.shaders_clock(shaders),
        own_work.FOLDER: own_work.folder_clock(own_work.fill_folder(scratch, shaders)),
        **own_work.import_clocks(),
        own_work.PROCESS: own_work.process_clock(),
        **{title: timed(large) for title, (_, large) in own_work.growth_work(data).items()},
    }
    gauges = own_work.memory_gauges(data)
    answer({**dict.fromkeys(clocks, "ms"), **dict.fromkeys(gauges, "MB")})
    while sys.stdin.buffer.peek(1):
        answer({**clocks, **gauges}[pickle.load(sys.stdin.buffer)]())


with tempfile.TemporaryDirectory() as folder:
    main(Path(folder))
