"""`run` against Oclgrind and lavapipe, from the module's bytes to the result."""

import shutil
import subprocess
from collections.abc import Iterator
from functools import partial
from statistics import geometric_mean

import numpy as np

import spvtables as spv
from benchmarks.measuring import ROOT, Bench, Row, best_of, best_pair, timed
from tests.conformance import lavapipe
from tests.support.timed_kernels import FOLDER, NAMES, kernel

_CHECKS = ("--data-races", "--uninitialized")


def _oclgrind(name: str, *flags: str) -> float:
    """One round, since it takes seconds."""
    if not shutil.which("oclgrind-kernel"):
        raise SystemExit("oclgrind-kernel is missing: install Debian's package oclgrind")
    words = ["oclgrind-kernel", *flags, f"{name}.sim"]
    return timed(partial(subprocess.run, words, cwd=FOLDER, capture_output=True, check=True))()


def kernels(bench: Bench) -> Iterator[Row]:
    ours: dict[bool, list[float]] = {False: [], True: []}
    driver = []
    for name in NAMES:
        data, buffers, groups = kernel(name)
        run = partial(spv.run, data, buffers, groups=groups)
        best = best_of(bench.rounds, {str(each): timed(partial(run, check=each)) for each in ours})
        for check, times in ours.items():
            times.append(best[str(check)])
        driver.append(1000 * lavapipe.dispatch(data, buffers, groups, rounds=bench.rounds).seconds)
    for check, times in ours.items():
        title = "`run`" if check else "`run(check=False)`"
        peer = f"`{' '.join(('oclgrind-kernel', *_CHECKS * check))}`"
        theirs = [_oclgrind(name, *_CHECKS * check) for name in NAMES]
        means = geometric_mean(times), geometric_mean(theirs)
        yield Row(f"{title}, five kernels", peer, *means, "ms", 0.05, 0.01)
        _, name, *worst = max(
            (a / b, name, a, b) for name, a, b in zip(NAMES, times, theirs, strict=True)
        )
        yield Row(f"{title}, the worst of them (`{name}`)", peer, *worst, "ms", 0.1, 0.03)
    means = geometric_mean(ours[False]), geometric_mean(driver)
    yield Row("`run(check=False)`, five kernels", "lavapipe's dispatch", *means, "ms", None, 10)


def one_workgroup(bench: Bench) -> Iterator[Row]:
    small = (ROOT / "examples/shaders/scale.spv").read_bytes()
    for name, data, buffers in (
        ("a shader of one line", small, {(0, 0): np.ones(64, np.float32)}),
        ("the `sum` kernel", kernel("sum")[0], {(0, at): np.ones(128, np.uint32) for at in (0, 1)}),
    ):
        pushed = bytes(4) if spv.reflect(spv.decode(data)).push_constants else None
        ours = timed(partial(spv.run, data, buffers, push_constants=pushed))
        best = best_pair(4 * bench.rounds, ours, timed(partial(spv.validate, data)))
        yield Row(f"`run`, one workgroup of {name}", "`validate`", *best, "ms", 10)


GROUPS = (kernels, one_workgroup)
