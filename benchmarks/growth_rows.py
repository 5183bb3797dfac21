"""Time and memory on ten times the input."""

from collections.abc import Iterator
from functools import partial

import spvtables as spv
from benchmarks import workloads
from benchmarks.measuring import Bench, Row, best_of, peak_megabytes, timed


def growth(bench: Bench) -> Iterator[Row]:
    """Per instruction, so the large module is held against ten times the small one."""
    small = bench.module.read_bytes()
    large = workloads.repeated(small, 10)
    texts = (spv.disassemble(small), spv.disassemble(large))
    for name, work, (once, tenfold) in (
        ("`disassemble`", spv.disassemble, (small, large)),
        ("`assemble`", spv.assemble, texts),
        ("`decode`", spv.decode, (small, large)),
        ("decode and read operands", workloads.read_operands, (small, large)),
        ("decode, read opcodes and ids, encode", workloads.read_opcodes, (small, large)),
    ):
        # Ten runs in a row last as long as the large one, and so see as much of the machine's noise.
        clock = timed(partial(work, once))
        clocks = {
            "once": lambda clock=clock: sum(clock() for _ in range(10)),
            "tenfold": timed(partial(work, tenfold)),
        }
        ms = best_of(min(bench.rounds, 5), clocks)
        yield Row(f"Tenfold module: {name}", "10 x libclc", ms["tenfold"], ms["once"], "ms", 1.3)
        peaks = peak_megabytes(partial(work, tenfold)), 10 * peak_megabytes(partial(work, once))
        yield Row(f"Tenfold module: {name}, memory", "10 x libclc", *peaks, "MB", 1.3)


GROUPS = (growth,)
